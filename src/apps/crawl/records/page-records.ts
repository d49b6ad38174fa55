import type { ParsedPage } from '../../../engine/parse/parse.ts'
import { crawlUrl } from '../crawl-url.ts'
import type { Kind } from '../database/database.ts'
import {
  clip,
  type Fields,
  type Findings,
  fitting,
  MAX_FIELD_CHARS,
  MAX_FIELDS,
  MAX_RECORDS,
} from '../peers/messages.ts'
import type { Source } from '../source.ts'
import { cardProducts } from './cards.ts'
import { declaredProducts } from './structured-data.ts'

type Taken = Pick<Findings, 'records' | 'details' | 'missing' | 'next'>

/** Takes a page's records, by its source's rules where it has any. `text` is the decoded page. */
export async function pageRecords(
  page: ParsedPage,
  text: string,
  kind: Kind,
  source: Source,
): Promise<Taken> {
  const listRule = kind === 'item' ? undefined : source.records
  const itemRule = kind === 'list' ? undefined : source.itemPage?.fields
  const nextRule = (kind === 'list' && source.next) || undefined
  const taken: Taken = {}
  if (kind === 'item' ? itemRule === undefined : listRule === undefined || source.itemPage) {
    const declared = declaredProducts(page)
    const own = ownProduct(declared, page.url, kind)
    taken.details = own
    if (own !== undefined && own.link === undefined) own.link = page.url
    if (kind !== 'item' && listRule === undefined)
      taken.records = withCards(declared, page, kind === 'list' && own === undefined)
  }
  if (listRule ?? itemRule ?? nextRule) {
    // Markers need offsets into the source, which the engine's tree does not keep, so rules parse again.
    const [{ readSourcePage }, { takeFields, takeList }] = await Promise.all([
      import('../../../rules/source-page.ts'),
      import('../../../rules/take.ts'),
    ])
    const sourcePage = readSourcePage(text, page)
    const list = listRule && takeList(sourcePage, listRule)
    if (list !== undefined && 'missing' in list) taken.missing = clip(list.missing)
    else if (list !== undefined) taken.records = list.items
    if (itemRule) taken.details = takeFields(sourcePage, itemRule)
    if (nextRule) taken.next = takeFields(sourcePage, { link: nextRule }).link
  }
  return {
    ...taken,
    records: fittingRecords(taken.records ?? []),
    details: taken.details && fittingRecords([taken.details])[0],
  }
}

/** The product that the page is about, as against those that it lists. */
function ownProduct(declared: Fields[], url: string, kind: Kind): Fields | undefined {
  const key = crawlUrl(url)?.key
  const here = declared.filter(({ link }) => link === undefined || crawlUrl(link)?.key === key)
  if (kind === 'item') return here[0] ?? declared[0]
  return here.length === 1 ? here[0] : undefined
}

/** What a page declares wins. Its cards fill the gaps, and add the products that it leaves out. */
function withCards(declared: Fields[], page: ParsedPage, isList: boolean): Fields[] {
  const keyOf = ({ link }: Fields): string | undefined => crawlUrl(link ?? '')?.key
  const byName = new Map(declared.map((fields) => [keyOf(fields) ?? fields.title, fields]))
  const others = cardProducts(page, isList).filter((card) => {
    const same = byName.get(keyOf(card)) ?? byName.get(card.title)
    if (same !== undefined) Object.assign(same, { ...card, ...same })
    return same === undefined
  })
  // Products that all give the list's own address have no address.
  const here = declared.filter((fields) => keyOf(fields) === keyOf({ link: page.url }))
  if (here.length > 1) for (const fields of here) delete fields.link
  return [...declared, ...others]
}

/** Cuts records to what a message may hold. */
export function fittingRecords(records: Fields[]): Fields[] {
  const clipped = records.slice(0, MAX_RECORDS).map((fields) =>
    Object.fromEntries(
      Object.entries(fields)
        .slice(0, MAX_FIELDS)
        .map(([name, text]) => [name, clip(text, MAX_FIELD_CHARS)]),
    ),
  )
  return fitting(clipped, MAX_RECORDS, (fields) => JSON.stringify(fields).length)
}
