import { type Element, textOf } from '../parse/tree.ts'

const MAX_SIBLINGS = 200
const COMMAND =
  /menu|search|close|share|more|less|toggle|filter|sort|log ?in|sign|cart|expand|collapse|open|show/i

/** Whether a button, such as a term that opens its definition, stands for words of a sentence. */
export function isInSentence(button: Element, followsText: boolean): boolean {
  let at = button
  while (at.parent?.chars === button.chars && (at.parent.tag === 'span' || at.parent.tag.includes('-')))
    at = at.parent
  const siblings = at.parent?.children ?? []
  if (siblings.length > MAX_SIBLINGS) return followsText
  const index = siblings.indexOf(at)
  const [before, after] = [siblings[index - 1], siblings[index + 1]]
  if (typeof after === 'string' && (followsText ? /[\p{L}.,;:?!)。，]/u : /^\s*\p{Ll}/u).test(after))
    return true
  // At the end of a line, only where the sentence is plainly unfinished.
  return at.parent?.tag === 'p' && typeof before === 'string' && /\p{L} \p{Ll}+\s$/u.test(before.slice(-40))
}

/** Whether a button is the title of a part of the text that it opens. */
export function isAccordionTitle(button: Element): boolean {
  if (button.attribute('aria-controls') === undefined || button.attribute('aria-expanded') === undefined)
    return false
  return opensText(button) && !COMMAND.test(textOf(button))
}

/** Whether a control opens more of the page's text, rather than a menu or a dialog. */
export function opensText(control: Element): boolean {
  if ((control.attribute('aria-haspopup') ?? 'false') !== 'false') return false
  if (/menu|nav|dropdown|modal|search|burger|cart|filter/i.test(control.attribute('class') ?? ''))
    return false
  let at = control.parent
  for (let level = 0; at !== undefined && level < 12; level++, at = at.parent) {
    if (at.tag === 'main' || at.tag === 'article' || at.tag === 'section') break
    if (at.tag === 'nav' || at.tag === 'header' || at.tag === 'footer') return false
  }
  return true
}
