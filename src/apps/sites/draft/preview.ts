import { parsePage } from '../../../engine/parse/parse.ts'
import { findMarker, markerExpression } from '../../../rules/markers.ts'
import type { Fields } from '../../../rules/schema.ts'
import type { Item } from '../../../rules/take.ts'
import { applyRule, type Taken } from '../adapt/apply-rule.ts'
import { textOfHtml } from '../adapt/page-text.ts'
import type { PageJob } from '../adapt/site-page.ts'
import { renderWhole } from '../screen/render-screen.ts'
import { nameOf, ruleFor } from '../site-file/site.ts'

/** What a site's rules take from one page. `site preview --json` prints it, less the page itself, so every key is public. */
export interface Preview {
  version: 1
  url: string
  charset: string
  rule: { number: number; url: string; template?: string | undefined } | null
  /** Who adapts the page. */
  shownBy: 'rule' | 'engine'
  blocks: Record<string, BlockPreview>
  templateFault?: string | undefined
  html: string
}

export interface BlockPreview {
  type: 'content' | 'list'
  description?: string | undefined
  html?: string
  text?: string
  items?: Item[]
  /** Why the block took nothing. */
  missing?: string
  /** By field: why it was found in no item. */
  missingFields?: Record<string, string>
}

export function previewPage(job: PageJob): Preview {
  const { site, url, bytes, contentType } = job
  const page = parsePage(bytes, { url, contentType, keepsSource: true })
  const { source = '', charset } = page
  const rule = ruleFor(site, url)
  const taken = rule ? applyRule(rule, page) : []
  const { html, fault, miss } = renderWhole({
    ...job,
    entrance: { scheme: 'http', domain: nameOf(site), port: '' },
  })
  return {
    version: 1,
    url,
    charset,
    rule: rule ? { number: rule.number, url: rule.url, template: rule.template } : null,
    shownBy: taken.length > 0 && miss === undefined ? 'rule' : 'engine',
    blocks: Object.fromEntries(taken.map((one) => [one.name, previewBlock(one, source)])),
    templateFault: fault,
    html,
  }
}

function previewBlock(taken: Taken, source: string): BlockPreview {
  const { block } = taken
  const about = { type: block.type, description: block.description }
  if ('missing' in taken)
    return { ...about, missing: taken.missing + hintFor([block.before, block.after], source) }
  if ('html' in taken) return { ...about, html: taken.html, text: textOfHtml(taken.html) }
  const fields = block.type === 'list' ? Object.entries(block.fields) : []
  const missing = fields.filter(
    ([name]) => !(name === 'link' && block.keepLinks === false) && !taken.items.some((item) => name in item),
  )
  return {
    ...about,
    items: taken.items,
    missingFields: Object.fromEntries(missing.map(([name, field]) => [name, whyMissing(field, source)])),
  }
}

function whyMissing({ select, before, after, attribute }: Fields[string], source: string): string {
  if (before === undefined || after === undefined) {
    return `${select === undefined ? 'the item' : `"${select}"`} gave no ${attribute ? `"${attribute}"` : 'value'}`
  }
  const lost = Object.entries({ before, after }).find(([, marker]) => !holds(source, marker))
  if (lost === undefined) return 'no item has a value between its markers'
  return `the "${lost[0]}" marker was not found: ${lost[1].trim()}${hintFor([lost[1]], source)}`
}

/** Markers are often copied from a browser's inspector, which shows neither the source's case nor its quotes. */
function hintFor(markers: Array<string | undefined>, source: string): string {
  const lost = markers.find((marker) => marker !== undefined && !holds(source, marker))
  if (lost === undefined) return ''
  const loose = new RegExp(markerExpression(lost).source.replace(/["']/g, `["']?`), 'gi')
  const found = findMarker(loose, source)
  return found && found.end > found.start
    ? ` (the page has: ${source.slice(found.start, found.end).replace(/\s+/g, ' ')})`
    : ''
}

function holds(source: string, marker: string): boolean {
  return findMarker(markerExpression(marker), source) !== undefined
}
