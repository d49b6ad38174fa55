import { mediaTypeOf } from '../../model/media-type.ts'
import { type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import { decodePage, isPlainlyUtf8 } from './decode.ts'
import { plainTextTree } from './plain-text.ts'
import { repairPage } from './repair.ts'
import { type Element, HTML_NAMESPACE, type Node } from './tree.ts'
import { UrlResolver } from './urls.ts'

export interface PageOptions {
  /** Where the page was found, after redirects. */
  url: string
  contentType?: string | undefined
  /** For text that is already decoded: the charset that its forms must submit in. Default `utf-8`. */
  charset?: string | undefined
  /** Keeps the page's `source` and each element's place in it, which rules need. */
  keepsSource?: boolean | undefined
}

/** A page that is decoded and repaired, but not cleaned. Later stages only read it. */
export interface ParsedPage {
  url: PageUrl
  charset: string
  root: Element
  /** The decoded text, if it was asked for. */
  source?: string
  /** Resolves against the page's `base`. */
  urls: UrlResolver
  /** The elements that say something of the whole page, by tag, in the page's order. Templates are left out. */
  elements: Record<IndexedTag, Element[]>
}

/** Stands in for the address of a page whose caller has none. The name is reserved, so it leads nowhere. */
const UNKNOWN_URL = 'http://unknown.invalid/'

const INDEXED_TAGS =
  'html body base title meta link script a area frame iframe time input select textarea button' as const
type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text
type IndexedTag = Words<typeof INDEXED_TAGS>

export function parsePage(input: Uint8Array | string, options: PageOptions): ParsedPage {
  const { contentType = '', keepsSource } = options
  if (typeof input !== 'string' && !keepsSource && mediaTypeOf(contentType) === 'text/html') {
    const bytes = Buffer.from(input.buffer, input.byteOffset, input.length)
    if (isPlainlyUtf8(bytes, contentType)) return indexPage(repairPage(bytes), { url: options.url })
  }
  const { text, charset } =
    typeof input === 'string'
      ? { text: input.replace(/^\ufeff/, '').toWellFormed(), charset: options.charset ?? 'utf-8' }
      : decodePage(input, contentType)
  const mediaType = mediaTypeOf(contentType)
  const isPlain =
    mediaType === '' ? !/<[a-z!/]|&#?\w+;/i.test(text) : /^text\/(?:plain|(?:x-)?markdown)$/.test(mediaType)
  const source = keepsSource ? text.replaceAll('\0', '') : text
  const isXhtml = mediaType === 'application/xhtml+xml'
  const root = isPlain ? plainTextTree(text) : repairPage(source, { locates: keepsSource, isXhtml })
  const page = indexPage(root, { url: options.url, charset })
  return keepsSource ? { ...page, source } : page
}

/** Makes a page of a repaired tree, or of any element in one. */
export function indexPage(root: Element, options: PageOptions): ParsedPage {
  const url = parsePageUrl(options.url || UNKNOWN_URL)
  const lists = new Map(INDEXED_TAGS.split(' ').map((tag): [string, Element[]] => [tag, []]))
  addByTag(root, lists)
  const elements = Object.fromEntries(lists) as ParsedPage['elements']
  const base = elements.base.map((element) => element.attribute('href')).find((href) => href !== undefined)
  const urls = new UrlResolver(new UrlResolver(url).resolve(base, 'src') ?? url, options.charset)
  return { url, charset: options.charset ?? 'utf-8', root, urls, elements }
}

function addByTag(element: Element, lists: Map<string, Element[]>): void {
  const { tag, children } = element
  if (element.namespace !== HTML_NAMESPACE || (tag === 'template' && !isShadowRoot(element))) return
  if (tag !== 'div') lists.get(tag)?.push(element)
  for (let index = 0; index < children.length; index++) {
    const child = children[index] as Node
    if (typeof child !== 'string') addByTag(child, lists)
  }
}

/** Such a template is shown in place, with no script. */
export function isShadowRoot(template: Element): boolean {
  return template.attribute('shadowrootmode') !== undefined
}
