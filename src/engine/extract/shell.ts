import { type Box, type Flow, isHeading, type Line, namesOf } from '../clean/flow.ts'
import type { Element } from '../parse/tree.ts'

const FRAME_NAME =
  /(?:^|[\s_-])(?:header|masthead|banner|nav|navbar|navigation|menu|footer|contentinfo|cookies?|consent)(?![a-z])/i
const MOUNT_NAME =
  /^(?:#?main|#(?:_*(?:root|app|next|nuxt|gatsby|svelte)|(?:main-?|page-?)?content|[\w-]*-(?:root|app))|app-root|router-(?:view|outlet))$/i
const WAITING =
  /^(?:loading|please wait|one moment|加载中|wird geladen|chargement|cargando|загрузка)|java ?script|©|^skip to/i
const MAX_MENU_LINK_CHARS = 30
const MAX_WAITING_CHARS = 200

/** Whether a page holds only its menus and footer, around an empty place that a script would fill. */
export function isShell(root: Element, { lines }: Flow): boolean {
  const filled = new Set<Element>()
  for (const line of lines) {
    const isWaiting = line.text.length < MAX_WAITING_CHARS && WAITING.test(line.text)
    if (isWaiting || line.tag === 'hr' || line.tag === 'h1' || isInFrame(line)) continue
    if (!isMenuEntry(line)) return false
    for (let at: Element | undefined = line.parent.source; at && !filled.has(at); at = at.parent)
      filled.add(at)
  }
  return hasEmptyMount(root, filled)
}

const isMenuEntry = (line: Line): boolean =>
  !isHeading(line) &&
  line.links.length > 0 &&
  line.linkChars >= line.text.length * 0.6 &&
  line.linkChars <= MAX_MENU_LINK_CHARS * line.links.length

function isInFrame({ parent, width }: Line): boolean {
  for (let box: Box | undefined = parent; box?.parent !== undefined; box = box.parent) {
    const { tag } = box.source
    if (tag === 'main' || tag === 'article' || tag === 'body') return false
    // A wrapper of the whole page may be named for its header.
    if (tag === 'footer' || tag === 'nav' || (width < MAX_WAITING_CHARS && FRAME_NAME.test(namesOf(box))))
      return true
  }
  return false
}

function hasEmptyMount(element: Element, filled: Set<Element>): boolean {
  const isMount = MOUNT_NAME.test(element.tag) || MOUNT_NAME.test(`#${element.attribute('id')}`)
  if (isMount && !filled.has(element) && element.chars < MAX_WAITING_CHARS) return true
  if (element.tag === 'nav' || element.tag === 'header' || element.tag === 'footer') return false
  return element.children.some((child) => typeof child !== 'string' && hasEmptyMount(child, filled))
}
