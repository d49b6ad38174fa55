import type { Element } from '../parse/tree.ts'

const HIDING_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i
const FOLDED_NAME =
  /accordi|collaps|tab-?(?:pane|content|panel|con)|tabs?[-_ ]|panel|answer|faq|spoiler|read-?more|more-?text|toggle-?content/i
const OVERLAY_NAME =
  /modal|dialog|popup|overlay|menu|nav|drawer|cookie|consent|dropdown|tooltip|search|cart|filter/i
/** A hidden part with this share of all the text is the page itself, waiting for a script to show it. */
const WHOLE_PAGE_SHARE = 0.4
const MIN_FOLDED_CHARS = 40

export function isHiddenByMarkup(element: Element): boolean {
  for (const { name, value } of element.attributes) {
    if (name === 'hidden' || (name === 'style' && HIDING_STYLE.test(value))) return true
    // What is hidden only from screen readers is seen, but as text it nearly always repeats something.
    if (name === 'aria-hidden' && value === 'true' && element.chars > 0 && element.tag !== 'a') return true
  }
  return element.tag === 'dialog' && element.attribute('open') === undefined
}

/** Whether a reader would never see an element. A closed tab or answer is one tap away, so it counts as seen. */
export function isUnseen(element: Element, pageChars: number): boolean {
  if (!isHiddenByMarkup(element)) return false
  if (element.tag === 'body' || element.tag === 'html' || element.attribute('hidden') === 'until-found')
    return false
  // MathML is often hidden behind a picture of itself.
  if (
    element.children.some(
      (child) => typeof child !== 'string' && child.tag === 'math' && child.chars === element.chars,
    )
  )
    return false
  if (element.chars < MIN_FOLDED_CHARS) return true
  const role = element.attribute('role') ?? ''
  const id = element.attribute('id') ?? ''
  const names = `${element.tag} ${role} ${id} ${element.attribute('class') ?? ''}`
  if (OVERLAY_NAME.test(names)) return true
  // React streams a page's parts as hidden elements named S:0, S:1 and so on.
  if (role === 'region' || /^S:\w+$/.test(id) || FOLDED_NAME.test(names)) return false
  return element.chars < 10 * MIN_FOLDED_CHARS || element.chars < pageChars * WHOLE_PAGE_SHARE
}
