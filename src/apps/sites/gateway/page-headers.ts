import type { PageNotes } from '../adapt/page-notes.ts'
import type { Exchange } from './exchange.ts'
import type { ResponseHeaders } from './headers.ts'

/** No script runs. A template may use the site's styles, fonts and pictures, and forms go where they went. */
const PAGE_POLICY =
  "default-src 'none';img-src * data:;style-src * 'unsafe-inline';font-src * data:;base-uri 'none'"

/** They describe the origin's bytes, or what those may load. */
const NOT_OF_ADAPTED_PAGE =
  /^(?:content-(?:type|length|encoding|range|md5|digest|security-policy.*)|(?:repr-)?digest|etag|last-modified|accept-ranges|x-content-type-options|cross-origin-embedder-policy)$/

/** These would have the browser fetch styles and scripts that the adapted page does not use. */
const LOADING_LINK = /;\s*rel="?[^;"]*(?:preload|prefetch|preconnect|stylesheet)/i

/** Of the headers that a visitor would get with the origin's page, those that hold for the adapted one. */
export function pageHeaders(passed: ResponseHeaders): ResponseHeaders {
  const { link, ...kept } = passed
  for (const name of Object.keys(kept)) if (NOT_OF_ADAPTED_PAGE.test(name)) delete kept[name]
  const links = String(link ?? '')
    .split(/,\s*(?=<)/)
    .filter((one) => one !== '' && !LOADING_LINK.test(one))
  // Browsers heed `frame-ancestors` before `X-Frame-Options`, so the default must not undo a stricter wish.
  const isUnframed = /deny/i.test(String(passed['x-frame-options']))
  const ancestors =
    /frame-ancestors[^;,]*/i.exec(String(passed['content-security-policy']))?.[0] ??
    `frame-ancestors ${isUnframed ? "'none'" : "'self'"}`
  return {
    // Origins check `Referer` and `Origin` on a log-in, so the browser must send them.
    'referrer-policy': 'strict-origin-when-cross-origin',
    ...kept,
    ...(links.length > 0 && { link: links.join(', ') }),
    'content-security-policy': `${PAGE_POLICY};${ancestors}`,
  }
}

interface PageHead {
  status: number
  headers: ResponseHeaders
}

/** A page may redirect by a frame or a refresh. One that does so after a wait has something to say, such as "wrong password". */
export function leadOnward(
  page: PageHead,
  { location, waitSeconds }: PageNotes,
  exchange: Exchange,
): PageHead {
  if (location === undefined || page.status !== 200) return page
  const onward = exchange.addresses.toMobile(location) ?? location
  return waitSeconds
    ? { status: 200, headers: { ...page.headers, refresh: `${waitSeconds}; url=${onward}` } }
    : { status: 303, headers: { ...page.headers, location: onward } }
}
