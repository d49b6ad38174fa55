import { type PageUrl, parsePageUrl } from '../../../model/page-url.ts'

/** A ZIM file has paths, not addresses. They get a host that no one can own (RFC 2606). */
export function zimOriginOf(name: string): string {
  const label = name
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join('-')
    .slice(0, 63)
  return `https://${label ?? 'archive'}.zim.invalid`
}

export function isMadeUp(url: string): boolean {
  return /^https:\/\/[^/]*\.zim\.invalid\//.test(url)
}

/** Paths are stored decoded, so every sign that means something in an address is escaped. */
export function zimUrlOf(origin: string, path: string): PageUrl {
  return parsePageUrl(`${origin}/${path.replace(/[%?#\\\p{Cc} ]/gu, encodeURIComponent)}`)
}
