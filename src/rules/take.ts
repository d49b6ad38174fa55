import { type Cut, cutBetween, cutElement } from './context.ts'
import { FieldReader } from './fields.ts'
import { findBetween, markerExpression, type Span } from './markers.ts'
import { compileReplacements } from './replace.ts'
import type { ContentRule, Fields, ListRule } from './schema.ts'
import { Selector } from './selectors.ts'
import type { Excerpt, SourcePage } from './source-page.ts'
import { parsePart, spanOf } from './tree.ts'

/** A list's item: text by field name. A field that was not found is absent. */
export type Item = Record<string, string>

/** Why a block took nothing, such as `the "after" marker was not found: </ul>`. */
export interface Missing {
  missing: string
}

/** Gives the source of each part that a content block picks, mended but not yet cleaned, and where it lay. */
export function takeContent(
  page: SourcePage,
  rule: ContentRule,
): { parts: string[]; spans: Span[] } | Missing {
  const cuts = pickCuts(page, rule)
  return 'missing' in cuts ? cuts : { parts: cuts.map(mender(rule)), spans: cuts.map(({ span }) => span) }
}

export function takeList(page: SourcePage, rule: ListRule): { items: Item[] } | Missing {
  const holders = pickHolders(page, rule)
  if ('missing' in holders) return holders
  const readers = readersOf(page, rule.fields)
  let items: Item[]
  if (rule.item === undefined) items = holders.flatMap((holder) => itemsByFirstField(holder, readers))
  else {
    const selector = new Selector(rule.item)
    const elements = holders.flatMap(({ source, root }) =>
      selector.within(root).map((root) => ({ source, root })),
    )
    if (elements.length === 0) return { missing: `"item" matched nothing: ${rule.item}` }
    items = elements.map((element) => readItem(readers, (reader) => reader.inItem(element)))
  }
  items = items.filter((item) => Object.keys(item).length > 0)
  if (items.length === 0) return { missing: 'no field was found in any item' }
  if (rule.keepLinks === false) for (const item of items) delete item.link
  return { items }
}

/** Reads fields from a whole page, as if it were one item. */
export function takeFields(page: SourcePage, fields: Fields): Item {
  return readItem(readersOf(page, fields), (reader) => reader.inItem(page))
}

function pickCuts(page: SourcePage, { select, before, after }: ContentRule | ListRule): Cut[] | Missing {
  if (before === undefined || after === undefined) {
    const holders = pickElements(page, select ?? 'html')
    return 'missing' in holders ? holders : holders.map((element) => cutElement(page, element))
  }
  const found = findBetween(markerExpression(before), markerExpression(after), page.source)
  if (found === 'before') return { missing: `the "before" marker was not found: ${before.trim()}` }
  if (found === 'after') return { missing: `the "after" marker was not found past "before": ${after.trim()}` }
  return [cutBetween(page, found)]
}

function pickElements(page: SourcePage, select: string) {
  const elements = new Selector(select).within(page.root)
  return elements.length > 0 ? elements : { missing: `"select" matched nothing: ${select}` }
}

/** The parts that hold a list's items. One that needs no mending is read where it stands. */
function pickHolders(page: SourcePage, rule: ListRule): Excerpt[] | Missing {
  if ((rule.before ?? rule.replace ?? rule.remove) === undefined) {
    const elements = pickElements(page, rule.select ?? 'html')
    return 'missing' in elements ? elements : elements.map((root) => ({ source: page.source, root }))
  }
  const cuts = pickCuts(page, rule)
  return 'missing' in cuts
    ? cuts
    : cuts.map(mender(rule)).map((source) => ({ source, root: parsePart(source) }))
}

function mender({ replace, remove }: ContentRule | ListRule): (cut: Cut) => string {
  const replaceIn = compileReplacements(replace)
  const unwanted = remove === undefined ? undefined : new Selector(remove)
  return ({ opening, text }) => {
    const source = opening + replaceIn(text)
    return unwanted ? without(unwanted, source) : source
  }
}

function without(unwanted: Selector, source: string): string {
  const spans = unwanted.within(parsePart(source)).flatMap((element) => spanOf(element) ?? [])
  let kept = ''
  let from = 0
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    kept += source.slice(from, Math.max(from, start))
    from = Math.max(from, end)
  }
  return kept + source.slice(from)
}

/** An item starts at each match of the field that comes first in the source, and runs to the next. */
function itemsByFirstField(holder: Excerpt, readers: FieldReader[]): Item[] {
  const matches = new Map(readers.map((reader) => [reader, reader.matches(holder)]))
  const firstAt = (reader: FieldReader): number => matches.get(reader)?.[0]?.at ?? Number.MAX_SAFE_INTEGER
  const leader = readers.reduce((first, reader) => (firstAt(reader) < firstAt(first) ? reader : first))
  const starts = matches.get(leader) ?? []
  const holderEnd = spanOf(holder.root)?.end ?? holder.source.length
  const cursors = new Map(readers.map((reader) => [reader, 0]))

  return starts.map((opening, index) => {
    const end = starts[index + 1]?.at ?? holderEnd
    return readItem(readers, (reader) => {
      if (reader === leader) return opening.value
      if (reader.hasMarkers) return reader.inSpan(holder.source, { start: opening.at, end })
      const own = matches.get(reader) ?? []
      let cursor = cursors.get(reader) ?? 0
      let value: string | undefined
      for (; (own[cursor]?.at ?? end) < end; cursor++) value ??= own[cursor]?.value
      cursors.set(reader, cursor)
      return value
    })
  })
}

function readersOf(page: SourcePage, fields: Fields): FieldReader[] {
  return Object.entries(fields).map(([name, field]) => new FieldReader(page, name, field))
}

function readItem(readers: FieldReader[], read: (reader: FieldReader) => string | undefined): Item {
  const item: Item = {}
  for (const reader of readers) {
    const value = read(reader)
    if (value !== undefined) item[reader.name] = value
  }
  return item
}
