import type { ParsedPage } from '../../../engine/parse/parse.ts'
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
import { findProducts } from './find-products.ts'

type Taken = Pick<Findings, 'records' | 'details' | 'missing' | 'next'>

/** Takes a page's records, by its source's rules where it has any. For rules, the page must keep its source. */
export async function pageRecords(page: ParsedPage, kind: Kind, source: Source): Promise<Taken> {
  const listRule = kind === 'item' ? undefined : source.records
  const itemRule = kind === 'list' ? undefined : source.itemPage?.fields
  const nextRule = (kind === 'list' && source.next) || undefined
  const taken: Taken = {}
  if (kind === 'item' ? itemRule === undefined : listRule === undefined || source.itemPage) {
    const { own, others } = findProducts(page, kind)
    taken.details = own
    if (kind !== 'item' && listRule === undefined) taken.records = own ? [own, ...others] : others
  }
  if (listRule ?? itemRule ?? nextRule) {
    const [{ sourcePageOf }, { takeFields, takeList }] = await Promise.all([
      import('../../../rules/source-page.ts'),
      import('../../../rules/take.ts'),
    ])
    const sourcePage = sourcePageOf(page)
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
