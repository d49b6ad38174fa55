import { MAX_URL_BYTES, type PageUrl } from '../../model/page-url.ts'

/** An address as a crawl sees it. */
export interface CrawlUrl {
  /** What is fetched: the address as written, less its session ID and tracking parameters. */
  url: PageUrl
  /** Equal for all spellings of one address. */
  key: string
  /** The name alone: the unit of politeness, and of sharing between peers. */
  host: string
  /** The name and port, without `www.`: the unit of scope. */
  site: string
}

/** DNS allows no more. */
const MAX_HOST_CHARS = 253

const TRACKING =
  /^(?:utm_\w+|gclid|dclid|gbraid|wbraid|fbclid|msclkid|srsltid|yclid|igshid|mc_[ce]id|_ga|_gl|spm)=/i
const SESSION =
  /^(?:jsessionid|phpsessid|aspsessionid\w*|session[-_]?id|sess[-_]?id|oscsid|zenid|cfid|cftoken)=/i
/** These also name stories, shops and sittings, so the value must look like a token. */
const MAYBE_SESSION = /^(?:sid|sess|session|s)=(?=.*\d)(?=.*[a-z])[a-z\d]{16,}$/i
const PATH_SESSION = /;(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|\/\((?:[A-Z]\([\w-]{16,}\))+\)(?=\/)/gi

/** Normalises an http or https address (RFC 3986, 6.2.2). Gives undefined for any other text. */
export function crawlUrl(text: string, base?: string): CrawlUrl | undefined {
  const parsed = text.length > MAX_URL_BYTES ? null : URL.parse(text, base)
  if (parsed === null || (parsed.protocol !== 'http:' && parsed.protocol !== 'https:')) return undefined
  if (parsed.username !== '' || parsed.password !== '') return undefined
  if (parsed.hostname.endsWith('.')) parsed.hostname = parsed.hostname.replace(/\.+$/, '')
  const bare = parsed.pathname.replace(PATH_SESSION, '')
  // What is left may have dot segments, which the setter resolves.
  if (bare !== parsed.pathname) parsed.pathname = bare
  const { origin, host, hostname, pathname: path, search } = parsed
  if (hostname.endsWith('.') || hostname.length > MAX_HOST_CHARS) return undefined
  const kept = search === '' ? [] : search.slice(1).split('&').filter(namesContent)
  const url = origin + path + queryOf(kept)
  if (url.length > MAX_URL_BYTES) return undefined
  const key = origin + plainEscapes(path) + queryOf(kept.map(plainEscapes).sort(byName))
  return { url: url as PageUrl, key, host: hostname, site: host.replace(/^www\./, '') }
}

/** The `#!/route` or `#/route` of an address, by which scripts choose what to show. Else empty. */
export function routeOf(url: string): string {
  return /^[^#]*(#(?:!\/?|\/)[^/].*)/.exec(url)?.[1] ?? ''
}

/** As `crawlUrl`, for a crawl that runs scripts: there, each route is a page of its own. */
export function routedUrl(text: string): CrawlUrl | undefined {
  const address = crawlUrl(text)
  const route = address && routeOf(new URL(text).href)
  if (!route || address.url.length + route.length > MAX_URL_BYTES) return address
  return { ...address, url: (address.url + route) as PageUrl, key: address.key + plainEscapes(route) }
}

function namesContent(pair: string): boolean {
  return pair !== '' && !TRACKING.test(pair) && !SESSION.test(pair) && !MAYBE_SESSION.test(pair)
}

function queryOf(pairs: string[]): string {
  return pairs.length === 0 ? '' : `?${pairs.join('&')}`
}

/** The sort is stable, since the order of one name's values can matter. */
function byName(a: string, b: string): number {
  const [left = '', right = ''] = [a.split('=', 1)[0], b.split('=', 1)[0]]
  return left < right ? -1 : Number(left > right)
}

function plainEscapes(text: string): string {
  if (!text.includes('%')) return text
  return text.replace(/%([\da-f]{2})/gi, (escaped, hex: string) => {
    const character = String.fromCharCode(Number.parseInt(hex, 16))
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase()
  })
}
