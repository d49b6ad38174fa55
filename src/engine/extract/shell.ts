import { type Box, type Flow, isHeading, type Line, namesOf } from '../clean/flow.ts'
import { type Element, tagSet } from '../parse/tree.ts'

const FRAME_NAME =
  /(?:^|[\s_-])(?:header|masthead|banner|nav|navbar|navigation|menu|footer|contentinfo|cookies?|consent)(?![a-z])/i
const FRAME_TAGS = tagSet('head header nav footer')
/** Where frameworks put their pages. */
const MOUNT_NAME =
  /^(?:main|app-root|router-(?:view|outlet)|#_*(?:root|app|next|nuxt|gatsby|svelte|main|(?:main-?|page-?)?content))$/i
const WAITING =
  /^(?:loading|please wait|one moment|加载中|wird geladen|chargement|cargando|загрузка|skip to)|java ?script|©/i
const MAX_MENU_LINK_CHARS = 30
/** More links than this, with no mark of a menu around them, are a directory. */
const MAX_LOOSE_LINKS = 12
const MAX_WAITING_CHARS = 200
/** Of text that is not links. A page with more has something to read, wherever it stands. */
const MAX_FRAME_CHARS = 1000

/** Whether a page holds only its menus and footer, around an empty place that a script would fill. */
export function isShell(root: Element, { lines }: Flow): boolean {
  // Nearly every page has a paragraph, which is quicker to find than the end of its menus.
  if (lines.some(isContent) || lines.reduce(addPlainChars, 0) > MAX_FRAME_CHARS) return false
  let looseLinks = 0
  let waits = false
  for (const line of lines) {
    if (line.tag === 'hr' || line.tag === 'h1' || isInFrame(line)) continue
    if (line.text.length < MAX_WAITING_CHARS && WAITING.test(line.text)) {
      waits ||= /^(?!skip).*(?:\.\.\.|…)$|^loading$/i.test(line.text)
      continue
    }
    looseLinks += line.links.length
    if (!isMenuEntry(line) || looseLinks > MAX_LOOSE_LINKS) return false
  }
  return waits || holdsEmpty(root, looseLinks > 0 ? isMount : mayBeMount)
}

const addPlainChars = (sum: number, { text, linkChars }: Line): number => sum + text.length - linkChars

const isContent = (line: Line): boolean =>
  line.text.length >= MAX_WAITING_CHARS && line.linkChars === 0 && !isInFrame(line)

const isMenuEntry = (line: Line): boolean =>
  !isHeading(line) &&
  line.linkChars > 0 &&
  line.linkChars >= line.text.length * 0.6 &&
  line.linkChars <= MAX_MENU_LINK_CHARS * line.links.length

function isInFrame({ parent, width }: Line): boolean {
  let isFrame = false
  for (let box: Box | undefined = parent; box?.parent !== undefined; box = box.parent) {
    const { tag } = box.source
    // The content has headers and footers of its own.
    if (tag === 'main' || tag === 'article') return false
    // A wrapper of the whole page may be named for its header, as in `has-header`.
    const isWrapper = box.from === 0 && box.to === box.parent.to
    isFrame ||=
      FRAME_TAGS.has(tag) || (!isWrapper && width < MAX_WAITING_CHARS && FRAME_NAME.test(namesOf(box)))
  }
  return isFrame
}

const isMount = (element: Element): boolean =>
  MOUNT_NAME.test(element.tag) || MOUNT_NAME.test(`#${element.attribute('id')}`)

const mayBeMount = (element: Element): boolean =>
  isMount(element) || element.tag.includes('-') || (element.tag === 'div' && element.attributes.length > 0)

function holdsEmpty(element: Element, test: (element: Element) => boolean): boolean {
  if (FRAME_TAGS.has(element.tag)) return false
  if (element.chars === 0 && test(element)) return true
  return element.children.some((child) => typeof child !== 'string' && holdsEmpty(child, test))
}
