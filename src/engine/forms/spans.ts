import { FORM_ID_PREFIX } from '../../model/block/allow-list.ts'

export interface Span {
  start: number
  end: number
}

/** With the text around it, a form of this size still fits a row of the Blocks Table. */
const MAX_FORM_BYTES = 1_400_000

const TOO_LARGE = '<span lang="en" dir="ltr">This form is too large to show. Use the original page.</span>'
const FORM_ID = new RegExp(`<[^<>]* (?:form|id)="(${FORM_ID_PREFIX}[\\d-]+)"`, 'g')
const FORM_MARKUP = /<\/?form\b[^>]*>|<input [^>]*>|<(select|textarea|button)\b[^>]*>.*?<\/\1>/gs

/** The IDs of the forms that controls in some canonical HTML name. */
export function namedForms(html: string): string[] {
  if (!html.includes(FORM_ID_PREFIX)) return []
  return Array.from(html.matchAll(FORM_ID), (match) => match[1] as string)
}

/** The stretches of canonical HTML that must stay in one block: each form, from the first control that names it. */
export function formSpans(html: string): Span[] {
  const firsts = new Map<string | undefined, number>()
  if (html.includes(FORM_ID_PREFIX))
    for (const { 1: id, index } of html.matchAll(FORM_ID)) if (!firsts.has(id)) firsts.set(id, index)
  const spans: Span[] = []
  for (let at = html.indexOf('<form '); at >= 0; ) {
    const close = html.indexOf('</form>', at)
    const end = close < 0 ? html.length : close + '</form>'.length
    const [id] = namedForms(html.slice(at, html.indexOf('>', at)))
    let start = firsts.get(id) ?? at
    while ((spans.at(-1)?.end ?? 0) > start) start = Math.min(start, (spans.pop() as Span).start)
    spans.push({ start, end })
    at = html.indexOf('<form ', end)
  }
  return spans
}

/** A form that no block can hold loses all its controls, since sending a part of it could wipe the rest. */
export function withoutHugeForms(html: string): string {
  if (html.length < MAX_FORM_BYTES / 3) return html
  let kept = ''
  let from = 0
  for (const { start, end } of formSpans(html)) {
    const form = html.slice(start, end)
    if (Buffer.byteLength(form) <= MAX_FORM_BYTES) continue
    kept += html.slice(from, start) + TOO_LARGE + form.replace(FORM_MARKUP, '')
    from = end
  }
  return kept + html.slice(from)
}
