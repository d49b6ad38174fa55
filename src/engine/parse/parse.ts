import { mediaTypeOf } from '../../model/media-type.ts'
import { type PageUrl, parsePageUrl, percentDecoded } from '../../model/page-url.ts'
import { decodePage, isPlainlyUtf8 } from './decode.ts'
import { plainTextInParts, plainTextTree } from './plain-text.ts'
import { repairInParts, repairPage } from './repair.ts'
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
  /** Of a very heavy page, parses only the first part, and leaves the others in `rest`. Not with `keepsSource`. */
  inParts?: boolean | undefined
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
  /** Of a page in parts: the later ones, which can be read once. */
  rest?: Iterable<ParsedPage>
  /** Of a page in parts: the fragments that links in any of them name. */
  targets?: Set<string>
}

/** Links to more places than this lead to their part of the page only if the place is of a usual kind. */
const MAX_TARGETS = 100_000

/** Stands in for the address of a page whose caller has none. The name is reserved, so it leads nowhere. */
const UNKNOWN_URL = 'http://unknown.invalid/'

const INDEXED_TAGS =
  'html body base title meta link script a area frame iframe time input select textarea button' as const
type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text
type IndexedTag = Words<typeof INDEXED_TAGS>

export function parsePage(input: Uint8Array | string, options: PageOptions): ParsedPage {
  const { contentType = '', keepsSource, inParts } = options
  if (typeof input !== 'string' && !keepsSource && mediaTypeOf(contentType) === 'text/html') {
    const bytes = Buffer.from(input.buffer, input.byteOffset, input.length)
    if (isPlainlyUtf8(bytes, contentType)) {
      const place = { url: options.url }
      return inParts ? firstPart(repairInParts(bytes), bytes, place) : indexPage(repairPage(bytes), place)
    }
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
  if (inParts) {
    const trees = isPlain ? plainTextInParts(text) : repairInParts(text, isXhtml)
    return firstPart(trees, isPlain ? '' : text, { url: options.url, charset })
  }
  const root = isPlain ? plainTextTree(text) : repairPage(source, { locates: keepsSource, isXhtml })
  const page = indexPage(root, { url: options.url, charset })
  return keepsSource ? { ...page, source } : page
}

function firstPart(
  trees: Generator<{ root: Element; isLast: boolean }>,
  source: Buffer | string,
  options: PageOptions,
): ParsedPage {
  const { root, isLast } = trees.next().value
  const page = indexPage(root, options)
  if (isLast) return page
  const { urls } = page
  const targets = fragmentsIn(source)
  function* rest(): Generator<ParsedPage> {
    for (const tree of trees) yield { ...indexPage(tree.root, options), urls, targets }
  }
  return { ...page, targets, rest: rest() }
}

function fragmentsIn(source: Buffer | string): Set<string> {
  const fragments = new Set<string>()
  for (
    let at = source.indexOf('#');
    at >= 0 && fragments.size < MAX_TARGETS;
    at = source.indexOf('#', at + 1)
  ) {
    const after =
      typeof source === 'string' ? source.slice(at, at + 300) : source.toString('utf8', at, at + 300)
    const [, fragment] = /^#([^\s"'#<>]+)["'>]/.exec(after) ?? []
    if (fragment !== undefined) fragments.add(percentDecoded(fragment))
  }
  return fragments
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
