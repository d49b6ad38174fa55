import type { PageUrl } from '../../model/page-url.ts'
import { crawlUrl } from '../../origin/crawling/crawl-url.ts'

const ENDING = /\.([a-z\d]{0,7}[a-z][a-z\d]{0,7})$/i
const PAGE_ENDING = /^(?:[sxp]?html?|php\d?|aspx?|jspx?|cfm|cgi|pl|do|action)$/i

/** The folder of a collection's start and all below it, whatever the scheme, and with or without `www.`. */
export class Scope {
  readonly #folders: string[]

  /**
   * `found` is where `typed` led. `/docs` may lead to `/docs/`, so only an address that ends in a slash is sure to
   * name a folder that its user wants.
   */
  constructor(typed: PageUrl, found: PageUrl) {
    const starts = new URL(typed).pathname.endsWith('/') ? [typed, found] : [found]
    this.#folders = starts.map((url) => placeOf(url).replace(/[^/]*$/, ''))
  }

  get isWholeSite(): boolean {
    return this.#folders.some((folder) => folder.indexOf('/') === folder.length - 1)
  }

  holds(url: string): boolean {
    const place = `${placeOf(url)}/`
    return this.#folders.some((folder) => place.startsWith(folder))
  }
}

/** The site and the path, in one spelling. */
function placeOf(url: string): string {
  const address = crawlUrl(url)
  if (address === undefined) return ''
  return address.site + address.key.slice(address.key.indexOf('/', 8)).replace(/\?.*/s, '')
}

/** A guess from the name alone, for a link that is not worth a request if it is a page. */
export function looksLikeFile(url: string): boolean {
  const ending = ENDING.exec(new URL(url).pathname)?.[1]
  return ending !== undefined && !PAGE_ENDING.test(ending) && !/\.html?\.[\w-]+$/i.test(url)
}

/** `/guide/` for `/guide/index.html`, and the other way round. */
export function twinsOf(url: PageUrl): PageUrl[] {
  if (url.endsWith('/'))
    return url.includes('?') ? [] : ([`${url}index.html`, `${url}index.htm`] as PageUrl[])
  return /^[^?]*\/index\.html?$/.test(url) ? [url.replace(/[^/]*$/, '') as PageUrl] : []
}
