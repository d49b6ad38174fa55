import { escapeText, escapeValue } from '../../model/block/allow-list.ts'

const MAX_DEPTH = 40
const CHILD_KEYS = [
  'children',
  'content',
  'blocks',
  'content_elements',
  'items',
  'nodes',
  'root',
  'json',
  'data',
]
const TEXT_KEYS = ['html', 'rendered', 'processed', 'text', 'value', 'code']

/** The names that editors give to their kinds of node, and the tag of each. */
const TAGS: Array<[RegExp, string]> = [
  [/^(?:h[1-6]|head(?:ing|er))/i, 'h2'],
  [/^(?:li|list[-_]?item)$/i, 'li'],
  [/^(?:ol|ordered[-_]?list)$/i, 'ol'],
  [/^ul$|list$/i, 'ul'],
  [/quote$/i, 'blockquote'],
  [/^(?:pre|code[-_]?block)$/i, 'pre'],
  [/^(?:p|paragraph|block|normal)$/i, 'p'],
]

export const isHtml = (text: string): boolean => /<\/(?:p|div|h[1-6]|li)>|<(?:p|br ?\/?)>/i.test(text)

/** Not yet cleaned: HTML for a story's body, which may be HTML, plain text, or the tree of an editor or of React. */
export function bodyHtml(body: unknown): string {
  if (typeof body === 'string') return isHtml(body) ? body : paragraphsOf(body)
  if (Array.isArray(body) && body[0] !== '$' && body.every((part) => typeof part === 'string'))
    return body.map(bodyHtml).join('')
  return nodeHtml(body, 0, false)
}

function paragraphsOf(text: string): string {
  // Structured data often has entities in its plain text.
  const paragraphs = text.replaceAll('<', '&lt;').split(/[\r\n]+/)
  return paragraphs
    .map((line) => (/^#{1,6} /.test(line) ? `<h2>${line.replace(/^#+/, '')}</h2>` : `<p>${line}</p>`))
    .join('')
}

function nodeHtml(node: unknown, depth: number, isInLine: boolean): string {
  if (typeof node === 'string') return isInLine ? inlineHtml(node) : bodyHtml(node)
  if (typeof node !== 'object' || node === null || depth > MAX_DEPTH) return ''
  if (Array.isArray(node))
    return node[0] === '$'
      ? elementHtml(node, depth)
      : node.map((part) => nodeHtml(part, depth + 1, isInLine)).join('')
  const fields = node as Record<string, unknown>
  const kind = String(
    [fields.nodeType, fields.style, fields.type, fields._type].find((name) => typeof name === 'string'),
  )
  const tag = TAGS.find(([name]) => name.test(kind))?.[1]
  const key = [...TEXT_KEYS, ...CHILD_KEYS].find((name) => fields[name])
  const inner = nodeHtml(
    key && fields[key],
    depth + 1,
    isInLine || (tag !== undefined && !/^[ou]l$/.test(tag)),
  )
  const url = fields.url ?? fields.href ?? Object(fields.data).uri
  if (/link$/i.test(kind) && typeof url === 'string') return `<a href="${escapeValue(url)}">${inner}</a>`
  return tag === undefined ? inner : `<${tag}>${inner}</${tag}>`
}

const inlineHtml = (text: string): string => (/<\/\w+>/.test(text) ? text : escapeText(text))

/** React writes an element as `["$", tag, key, props]`, and a reference to another row as a string with a `$`. */
function elementHtml([, tag, , props]: unknown[], depth: number): string {
  const { children, href, dangerouslySetInnerHTML } = Object(props)
  const parts = children?.[0] === '$' && Array.isArray(children) ? [children] : [children].flat()
  const inner =
    dangerouslySetInnerHTML?.__html ??
    parts
      .map((part) =>
        /^\$[\w@]/.test(typeof part === 'string' ? part : '') ? '' : nodeHtml(part, depth + 1, true),
      )
      .join('')
  if (typeof inner !== 'string') return ''
  if (typeof href === 'string') return `<a href="${escapeValue(href)}">${inner}</a>`
  return typeof tag === 'string' && /^[a-z\d]+$/.test(tag) ? `<${tag}>${inner}</${tag}>` : inner
}
