import { normalizeEncoding } from '@exodus/bytes/encoding.js'
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js'
import { escapeValue, URL_SCHEMES } from '../../model/block/allow-list.ts'
import { MAX_URL_WEIGHT, rewritingBytes, type UrlAttribute } from '../../model/block/budget.ts'

/** URLs that the parser would give back unchanged: no port, no dot segment, nothing to encode. */
const PLAIN_URL =
  /^(?:https?:\/\/(?:[a-z\d]+(?:-[a-z\d]+)*\.)+[a-z]+)?\/(?![/.])(?:[\w~=,+:-]|\/(?!\.)|\.)*(?:\?[\w~=&,+:/.%-]*)?(?:#[\w-]+)?$/

/** Makes a page's URLs absolute. Parsing is slow, so plain ones skip it. */
export class UrlResolver {
  readonly base: string
  private readonly origin: string

  private readonly charset: string

  constructor(base: string, charset = 'utf-8') {
    this.base = base
    this.charset = normalizeEncoding(charset) ?? 'utf-8'
    this.origin = new URL(base).origin
  }

  /** Gives nothing for a URL that is malformed, too long for a block, or of a scheme that the attribute may not have. */
  resolve(text: string | undefined, attribute: UrlAttribute = 'href'): string | undefined {
    if (text === undefined || text.length > 4 * MAX_URL_WEIGHT) return undefined
    const url = !PLAIN_URL.test(text)
      ? this.parse(text, attribute)
      : text.startsWith('/')
        ? this.origin + text
        : text
    // A form may pass the budget of its block.
    if (url === undefined || url.length < MAX_URL_WEIGHT / 8 || attribute === 'action') return url
    const escaped = escapeValue(url)
    return escaped.length + rewritingBytes(attribute, escaped) <= MAX_URL_WEIGHT ? url : undefined
  }

  /** Browsers write a link's query, unlike its path, in the page's charset. */
  private encodeQuery(text: string): string {
    if (/^(?:utf-|replacement)/.test(this.charset) || !/[^\0-\x7f]/.test(text)) return text
    return text.replace(
      /^([^?#]*\?)([^#]*)/,
      (_, path, query) => path + percentEncodeAfterEncoding(this.charset, query, ''),
    )
  }

  private parse(text: string, attribute: UrlAttribute): string | undefined {
    if (text.startsWith('javascript:') || text.startsWith('data:')) return undefined
    try {
      const url = new URL(this.encodeQuery(text), this.base)
      if (url.username !== '' || url.password !== '') [url.username, url.password] = ['', '']
      return URL_SCHEMES.get(attribute)?.includes(url.protocol) ? url.href : undefined
    } catch {
      return undefined
    }
  }
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf('#')
  return hash < 0 ? url : url.slice(0, hash)
}

/** Of a resolved URL; empty for `mailto:` and the like. */
export function hostIn(url: string): string {
  return /^\w+:\/\/(?:www\.)?([^/:]*)/.exec(url)?.[1] ?? ''
}
