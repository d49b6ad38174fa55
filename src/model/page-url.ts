import { W2mError } from './errors.ts'

/** An absolute http or https URL in WHATWG form, with no credentials and no fragment. */
export type PageUrl = string & { readonly brand: 'PageUrl' }

export const MAX_URL_BYTES = 8192

/** Parses an absolute URL, or a relative one against `base`. The fragment is left out. */
export function parsePageUrl(text: string, base?: string): PageUrl {
  if (text.length > MAX_URL_BYTES) throw tooLong()
  let url: URL
  try {
    url = new URL(text, base)
  } catch {
    throw new W2mError('bad-url', `"${text.slice(0, 200)}" is not a web address`)
  }
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new W2mError('bad-url', `only http and https addresses can be read, not ${url.protocol}`)
  }
  if (url.username !== '' || url.password !== '') {
    throw new W2mError('bad-url', 'the address holds a user name or password, which peers would see')
  }
  url.hash = ''
  if (url.href.length > MAX_URL_BYTES) throw tooLong()
  return url.href as PageUrl
}

export function hostOf(url: PageUrl): string {
  return new URL(url).hostname
}

/** The last part of the path, as it is written, or else the host. */
export function lastPartOf(url: string): string {
  const { pathname, hostname } = new URL(url)
  return pathname.split('/').findLast((part) => part !== '') ?? hostname
}

/** The last part of the path, decoded, or else the host. */
export function fileNameOf(url: string): string {
  return percentDecoded(lastPartOf(url))
}

/** Text whose escapes are not UTF-8 stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return text.includes('%') ? decodeURIComponent(text) : text
  } catch {
    return text
  }
}

function tooLong(): W2mError {
  return new W2mError('url-too-long', `the address is longer than the limit of ${MAX_URL_BYTES} bytes`)
}

export function withoutQuery(url: string): PageUrl {
  return url.replace(/\?.*/s, '') as PageUrl
}
