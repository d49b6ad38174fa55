import { MAX_URL_BYTES } from './page-url.ts'

/** Where a `Refresh` header or a `meta` refresh leads, and after how long. */
export interface Refresh {
  seconds: number
  /** As written, so it may be relative. */
  address: string
}

/** No one can read a page in this time, so a refresh that waits no longer is a redirect. */
export const INSTANT_REFRESH_SECONDS = 1

/** Follows the HTML standard's "shared declarative refresh steps". Gives nothing for a mere reload. */
export function parseRefresh(text = ''): Refresh | undefined {
  if (text.length > MAX_URL_BYTES) return undefined
  const [start, seconds] =
    /^\s*(?=[\d.])(\d*)(?:\.[\d.]*)?(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?/i.exec(text) ?? []
  if (start === undefined) return undefined
  const rest = text.slice(start.length)
  const address = (/^["']/.test(rest) ? (rest.split(rest.charAt(0))[1] ?? '') : rest).trim()
  return address === '' ? undefined : { seconds: Number(seconds), address }
}
