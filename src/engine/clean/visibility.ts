import { type Element, UNREAD_TAGS } from '../parse/tree.ts'
import { opensText } from './buttons.ts'

const HIDING_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i
const FOLDED_NAME =
  /accordi|collaps|tab-?(?:pane|content|panel|con)|tabs?[-_ ]|panel|answer|faq|spoiler|read-?more|more-?text|toggle-?content/i
const OVERLAY_NAME =
  /modal|dialog|popup|overlay|menu|nav|drawer|cookie|consent|dropdown|tooltip|search|cart|filter/i
/** A hidden part with this share of all the text is the page itself, waiting for a script to show it. */
const WHOLE_PAGE_SHARE = 0.4
const MIN_FOLDED_CHARS = 40
/** Shorter texts that are hidden from screen readers are letters of an animation, or the faces of controls. */
const MIN_PASSAGE_CHARS = 30
const HIDING_CLASS =
  /hid(?:e|den)|invisible|d-none|clone|duplicate|slide|swiper|marquee|sr-only|popover|flyout|off-?canvas/i

/** Tells, while a page is walked from its start, what a reader could get to see. */
export class Visibility {
  private readonly root: Element
  /** The IDs of the panels that the controls so far open. */
  private readonly panels = new Set<string>()
  /** The last control that is closed and names no panel. It opens what follows it. */
  private opener: Element | undefined
  private passages: Set<string> | undefined

  constructor(root: Element) {
    this.root = root
  }

  /** Notes an attribute by which an element may open another. */
  addControl(control: Element, name: string, value: string): void {
    if (!opensText(control)) return
    if (name === 'aria-expanded') this.opener = control
    else for (const id of value.split(' ')) this.panels.add(id.replace(/^#/, ''))
  }

  isUnseen(element: Element): boolean {
    if (!isUnseen(element, this.root.chars)) return false
    if (element.chars === 0 || element.tag === 'dialog') return true
    const role = element.attribute('role') ?? ''
    const names = `${element.tag} ${role} ${element.attribute('id') ?? ''} ${element.attribute('class') ?? ''}`
    if (role === 'tabpanel') return false
    if (OVERLAY_NAME.test(names) || role === 'listbox' || role === 'alert') return true
    if (this.panels.has(element.attribute('id') ?? '') || this.followsOpener(element)) return false
    return isHiddenFromEyes(element) || HIDING_CLASS.test(names) || !this.addsPassage(element)
  }

  private followsOpener(element: Element): boolean {
    const { opener } = this
    if (opener === undefined || opener.attribute('aria-controls') !== undefined) return false
    this.opener = undefined
    const title = opener.parent === element.parent ? opener : opener.parent
    const siblings = element.parent?.children ?? []
    if (title === undefined || title.parent !== element.parent || siblings.length > MAX_SIBLINGS) return false
    const between = siblings.slice(siblings.indexOf(title) + 1, siblings.indexOf(element))
    return between.every((node) => typeof node === 'string')
  }

  /** What is hidden only from screen readers is on the screen, but it often repeats something. */
  private addsPassage(element: Element): boolean {
    const own = passagesIn(element, [])
    if (own.length === 0) return false
    this.passages ??= new Set(passagesIn(this.root, []))
    const { passages } = this
    if (own.filter((text) => passages.has(text)).length * 2 >= own.length) return false
    for (const text of own) passages.add(text)
    return true
  }
}

const MAX_SIBLINGS = 2000

const isHiddenFromEyes = (element: Element): boolean =>
  element.attribute('hidden') !== undefined || HIDING_STYLE.test(element.attribute('style') ?? '')

/** The start of each long text in an element, but for those in hidden ones. A shortened copy starts alike. */
function passagesIn({ children }: Element, found: string[]): string[] {
  for (const child of children) {
    if (typeof child === 'string') {
      const text = child.length < MIN_PASSAGE_CHARS ? '' : child.trim()
      if (text.length >= MIN_PASSAGE_CHARS) found.push(text.slice(0, MIN_PASSAGE_CHARS))
    } else if (child.chars >= MIN_PASSAGE_CHARS && !UNREAD_TAGS.has(child.tag) && !isHiddenByMarkup(child))
      passagesIn(child, found)
  }
  return found
}

export function isHiddenByMarkup(element: Element): boolean {
  for (const { name, value } of element.attributes) {
    if (name === 'hidden' || (name === 'style' && HIDING_STYLE.test(value))) return true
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
  // A part that React streamed, and whose place we could not find.
  if (role === 'region' || /^S:\w+$/.test(id) || FOLDED_NAME.test(names)) return false
  return element.chars < 10 * MIN_FOLDED_CHARS || element.chars < pageChars * WHOLE_PAGE_SHARE
}
