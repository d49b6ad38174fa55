import { Readability } from '@mozilla/readability'
import { parseHTML } from 'linkedom'

/** Readability on linkedom. Give it repaired HTML, as linkedom adds no missing tags. */
export function readability(html: string): string {
  try {
    const article = new Readability(parseHTML(html).document).parse()
    return article?.content ?? ''
  } catch {
    return ''
  }
}

/** With a break between block-level elements. */
export function readabilityText(html: string): string {
  const spaced = html.replace(
    /<\/?(?:p|div|li|t[dhr]|h[1-6]|br|pre|blockquote|d[dt]|section|figcaption)\b/gi,
    '\n$&',
  )
  return parseHTML(`<html><body>${spaced}</body></html>`).document.body.textContent ?? ''
}
