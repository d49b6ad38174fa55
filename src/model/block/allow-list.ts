/**
 * What a block may hold. The engine writes nothing else, and whoever shows a block checks it again.
 *
 * Blocks are in one canonical form, so `/<[^>]*>/` finds exactly their tags: names are in lower case, every
 * attribute is written ` name="value"`, every element but the void ones has its end tag, and there are no
 * comments. Text escapes `&`, `<` and `>`; a value also escapes `"`; there are no other entities.
 */

const MATH_ELEMENTS = `menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms
  mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover`
const MATH_ATTRIBUTES = 'mathvariant displaystyle stretchy accent linethickness columnalign notation'

const PLAIN_ELEMENTS = `p h1 h2 h3 h4 h5 h6 pre blockquote hr br div li dl dt dd figure figcaption summary
  table caption thead tbody tfoot tr fieldset legend
  b strong i em u s del ins mark small sub sup kbd samp var q cite abbr time span bdi bdo ruby rt rp`

const CONTROL_ATTRIBUTES = 'name form disabled hidden aria-label'
const TEXT_ATTRIBUTES = 'placeholder required readonly maxlength dirname autocomplete inputmode'
const SUBMIT_ATTRIBUTES = 'formaction formmethod formenctype formnovalidate'

const OWN_ATTRIBUTES: Record<string, string> = {
  a: 'href',
  img: 'src alt width height',
  ul: 'class',
  code: 'class',
  ol: 'start reversed type',
  td: 'colspan rowspan',
  th: 'colspan rowspan',
  details: 'open',
  form: 'action method enctype accept-charset novalidate',
  label: 'for',
  input: `type value checked multiple min max step accept alt ${CONTROL_ATTRIBUTES} ${TEXT_ATTRIBUTES} ${SUBMIT_ATTRIBUTES}`,
  button: `type value ${CONTROL_ATTRIBUTES} ${SUBMIT_ATTRIBUTES}`,
  select: `multiple size required ${CONTROL_ATTRIBUTES}`,
  optgroup: 'label',
  option: 'value selected disabled',
  textarea: `rows cols wrap ${CONTROL_ATTRIBUTES} ${TEXT_ATTRIBUTES}`,
  math: 'display',
}

const words = (text: string): string[] => text.split(/\s+/).filter(Boolean)
const entry = (tag: string, attributes = ''): [string, ReadonlySet<string>] => [
  tag,
  new Set(words(`id lang dir ${attributes}`)),
]

/** Each element, with all the attributes that it may have. */
export const ALLOWED_ELEMENTS: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  ...words(PLAIN_ELEMENTS).map((tag) => entry(tag)),
  ...words(MATH_ELEMENTS).map((tag) => entry(tag, MATH_ATTRIBUTES)),
  ...Object.entries(OWN_ATTRIBUTES).map(([tag, attributes]) => entry(tag, attributes)),
])

export const VOID_ELEMENTS: ReadonlySet<string> = new Set(['br', 'hr', 'img', 'input'])

/** `<ul class="items">` is a title list. The only other class is `language-NAME` on `code`; TeX is `language-math`. */
export const ITEMS_CLASS = 'items'

export const INPUT_TYPES: ReadonlySet<string> = new Set(
  words(`text search email url tel number date time month week datetime-local range color
    checkbox radio hidden password file submit image reset`),
)

/** A control that lies outside its form names it by an ID that starts so. The form then follows in the same block. */
export const FORM_ID_PREFIX = 'w-form-'

/** The attributes that hold a URL, always an absolute one, and the schemes that each may have. */
export const URL_SCHEMES: ReadonlyMap<string, readonly string[]> = new Map([
  ['href', ['http:', 'https:', 'mailto:', 'tel:', 'sms:', 'ftp:']],
  ['src', ['http:', 'https:']],
  ['action', ['http:', 'https:']],
  ['formaction', ['http:', 'https:']],
])

/** Whether an element may have this attribute with this value, which is given unescaped. */
export function allowsAttribute(tag: string, name: string, value: string): boolean {
  if (!ALLOWED_ELEMENTS.get(tag)?.has(name)) return false
  if (name === 'class') return tag === 'ul' ? value === ITEMS_CLASS : /^language-[\w+#.-]{1,24}$/.test(value)
  if (name === 'type' && tag === 'input') return INPUT_TYPES.has(value)
  if (name === 'form') return value.startsWith(FORM_ID_PREFIX)
  return URL_SCHEMES.get(name)?.some((scheme) => value.startsWith(scheme)) ?? true
}

/** The allowed attributes in what follows a start tag's name, unescaped. Of one name, the first counts. */
export function readAttributes(tag: string, source: string): Map<string, string> {
  const attributes = new Map<string, string>()
  if (source === '') return attributes
  for (const [, name = '', escaped = ''] of source.matchAll(/\s([a-z-]+)="([^"]*)"/g)) {
    const value = unescapeCanonical(escaped)
    if (!attributes.has(name) && allowsAttribute(tag, name, value)) attributes.set(name, value)
  }
  return attributes
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }
const UNESCAPES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"' }

export function escapeText(text: string): string {
  return /[&<>]/.test(text) ? text.replace(/[&<>]/g, (sign) => ESCAPES[sign] as string) : text
}

export function escapeValue(value: string): string {
  return /[&<>"]/.test(value) ? value.replace(/[&<>"]/g, (sign) => ESCAPES[sign] as string) : value
}

/** Undoes `escapeText` and `escapeValue`. */
export function unescapeCanonical(text: string): string {
  return text.replace(/&(?:amp|lt|gt|quot);/g, (entity) => UNESCAPES[entity] as string)
}
