import {
  type AtomFeed,
  parseAtomFeed,
  parseJsonFeed,
  parseRdfFeed,
  parseRssFeed,
  type RssFeed,
} from 'feedsmith'
import { decodePage } from '../../../engine/parse/decode.ts'
import { escapeText } from '../../../model/block/allow-list.ts'
import { type Dialect, rootIndexOf } from './dialect.ts'

const MAX_ENTRIES = 2000

/** Titles and bodies are HTML that is not yet clean, and addresses are as the feed wrote them. */
export interface Entry {
  title: string | undefined
  url: string | undefined
  date: string | undefined
  author: string | undefined
  summary: string | undefined
  content: string | undefined
  /** `xml:base`. */
  base?: string | undefined
  picture?: string | undefined
  attachments: Array<{ url?: string | undefined; type?: string | undefined; bytes?: number | undefined }>
}

export interface Feed {
  title: string | undefined
  description: string | undefined
  language: string | undefined
  base?: string | undefined
  entries: Entry[]
  /** It broke off, or has more entries than are read. */
  isPartial?: boolean
}

/** A feed's own declaration goes before the header, which is mostly a server's default. */
export function decodeFeed(bytes: Uint8Array, contentType: string): string {
  const start = Buffer.from(bytes.subarray(0, 200)).toString('latin1')
  const declared = /^\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?8)([\w:.-]+)/i.exec(start)?.[1]
  const parameters = declared ? `charset=${declared}` : contentType.replace(/^[^;]*;?/, '')
  return decodePage(bytes, `text/plain; ${parameters}`).text.replace(/^\ufeff+/, '')
}

/** Gives nothing for a feed that is broken beyond use. Of one that breaks off, the whole entries are kept. */
export function parseFeed(text: string, dialect: Dialect): Feed | undefined {
  // The doctype is left out, so no entity that it declares is ever expanded or fetched.
  const root = text.slice(rootIndexOf(text))
  const isCut = dialect !== 'json' && !/<\/(?:\w+:)?(?:rss|feed|rdf)\s*>/i.test(root)
  const source = isCut
    ? root.slice(0, Math.max(root.lastIndexOf('</item>'), root.lastIndexOf('</entry>'), 0))
    : root
  try {
    const { entries, ...feed } = READERS[dialect](isCut ? source + ENDINGS[dialect] : source)
    return {
      ...feed,
      entries: entries.slice(0, MAX_ENTRIES),
      isPartial: isCut || entries.length > MAX_ENTRIES,
    }
  } catch {
    return undefined
  }
}

const ENDINGS = { rss: '</item></channel></rss>', rdf: '</item></rdf:RDF>', atom: '</entry></feed>' }

const READERS: Record<Dialect, (text: string) => Feed> = {
  rss: (text) => fromRss(parseRssFeed(text)),
  rdf: (text) => fromRss(parseRdfFeed(text)),
  atom(text) {
    const { title, subtitle, xml, entries = [] } = parseAtomFeed(text)
    return {
      ...{ title: htmlOf(title), description: htmlOf(subtitle), language: xml?.lang, base: xml?.base },
      entries: entries.map(fromAtom),
    }
  },
  json(text) {
    const { title, description, language, items = [] } = parseJsonFeed(text)
    const entries = items.map((item) => ({
      title: plain(item.title),
      url: item.url ?? item.external_url ?? webAddress(item.id),
      date: item.date_published ?? item.date_modified,
      author: item.authors?.[0]?.name,
      summary: plain(item.summary),
      content: item.content_html ?? plain(item.content_text),
      picture: item.image,
      attachments: (item.attachments ?? []).map((each) => ({
        url: each.url,
        type: each.mime_type,
        bytes: each.size_in_bytes,
      })),
    }))
    return { title: plain(title), description: plain(description), language, entries }
  },
}

function fromRss({ title, description, language, dc, xml, items = [] }: RssFeed.Feed<string>): Feed {
  const entries = items.map((item) => ({
    title: titleHtml(item.title ?? item.dc?.titles?.[0]),
    url: item.link ?? (item.guid?.isPermaLink === false ? undefined : webAddress(item.guid?.value)),
    date: item.pubDate ?? item.dc?.dates?.[0] ?? item.atom?.updated,
    author: item.dc?.creators?.[0] ?? item.authors?.[0]?.name,
    summary: item.description ?? item.itunes?.summary,
    content: item.content?.encoded,
    base: item.xml?.base,
    picture: item.media?.thumbnails?.[0]?.url,
    attachments: (item.enclosures ?? []).map(({ url, type, length }) => ({ url, type, bytes: length })),
  }))
  return {
    title: titleHtml(title),
    description,
    language: language ?? dc?.languages?.[0],
    base: xml?.base,
    entries,
  }
}

function fromAtom(entry: AtomFeed.Entry<string>): Entry {
  const { links = [], media } = entry
  const pages = links.filter(({ rel = 'alternate' }) => rel === 'alternate')
  const group = media?.groups?.[0] ?? media
  return {
    title: htmlOf(entry.title),
    url:
      (pages.find(({ type = 'text/html' }) => type.includes('html')) ?? pages[0])?.href ?? entry.content?.src,
    date: entry.published ?? entry.updated,
    author: entry.authors?.[0]?.name,
    summary: htmlOf(entry.summary) ?? plain(group?.description?.value),
    content: htmlOf(entry.content),
    base: entry.xml?.base,
    picture: group?.thumbnails?.[0]?.url,
    attachments: links
      .filter(({ rel }) => rel === 'enclosure')
      .map(({ href, type, length }) => ({ url: href, type, bytes: length })),
  }
}

function htmlOf(text: AtomFeed.Content | undefined): string | undefined {
  return text?.type?.includes('html') ? text.value : plain(text?.value)
}

function plain(text: string | undefined): string | undefined {
  return text && escapeText(text).replace(/\n\s*\n/g, '<p>')
}

/** RSS does not say whether a title is HTML. Without an end tag, `<` is taken as itself, as in `vector<int>`. */
function titleHtml(title: string | undefined): string | undefined {
  return title?.includes('</') ? title : title?.replaceAll('<', '&lt;')
}

const webAddress = (id: string | undefined): string | undefined =>
  /^https?:\/\//.test(id ?? '') ? id : undefined
