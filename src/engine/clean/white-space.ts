import { rawTextsOf } from '../parse/repair.ts'
import type { Element } from '../parse/tree.ts'

const DECLARATION = /white-space(?:-collapse)?\s*:\s*(?:pre-wrap|pre-line|break-spaces|preserve)/g
/** The names that style frameworks give to that one declaration. */
const UTILITY_CLASS = /(?:^|\s)(?:(?:white-?space|text|ws)-)?(?:pre-?wrap|pre-line|break-spaces)(?!\S)/
const MAX_RULE_CHARS = 1000

/** Tells the elements in which a browser shows each newline as a break. */
export class WhiteSpace {
  /** `.class` and `#id`, from the page's own `style` elements. Longer selectors are not followed. */
  private readonly selectors = new Set<string>()

  constructor(root: Element) {
    for (const sheet of rawTextsOf(root).styles) {
      for (const { index } of sheet.matchAll(DECLARATION)) {
        const before = sheet.slice(Math.max(0, index - MAX_RULE_CHARS), index)
        const open = before.lastIndexOf('{')
        const start = Math.max(before.lastIndexOf('}', open), before.lastIndexOf('{', open - 1)) + 1
        for (const selector of open < 0 ? [] : before.slice(start, open).split(',')) {
          const name = /^(?:div|p|span)?([.#][\w-]+)$/.exec(selector.trim())?.[1]
          if (name !== undefined) this.selectors.add(name)
        }
      }
    }
  }

  /** `inherited` is what holds for the element's parent. */
  keepsNewlines(element: Element, names: string, style: string, inherited: boolean): boolean {
    if (style.includes('white-space')) return /white-space[\w-]*\s*:\s*(?:pre|break-spaces)/.test(style)
    if (inherited || (names.includes('pre') && UTILITY_CLASS.test(names))) return true
    if (this.selectors.size === 0) return false
    if (this.selectors.has(`#${element.attribute('id')}`)) return true
    for (const name of names.split(' ')) if (this.selectors.has(`.${name}`)) return true
    return false
  }
}
