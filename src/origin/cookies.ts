import type { CookieJar } from 'tough-cookie'
import type { OriginHeaders } from './headers.ts'

/** RFC 6265 section 6.1 asks for room for this many. */
const MAX_COOKIES_OF_AN_ANSWER = 50

/**
 * The cookies that redirects set on the way to one page. Some origins redirect until their cookie comes
 * back. The jar is dropped with the fetch, so no reader and no later fetch gets them.
 */
export class FetchCookies {
  #jar: CookieJar | undefined

  async take(url: string, headers: OriginHeaders): Promise<void> {
    for (const cookie of headers['set-cookie']?.slice(0, MAX_COOKIES_OF_AN_ANSWER) ?? []) {
      this.#jar ??= new (await import('tough-cookie')).CookieJar(undefined, { looseMode: true })
      this.#jar.setCookieSync(cookie, url, { ignoreError: true })
    }
  }

  /** The `Cookie` header for this address, if any cookie belongs to it. */
  headerFor(url: string): string | undefined {
    return this.#jar?.getCookieStringSync(url) || undefined
  }
}
