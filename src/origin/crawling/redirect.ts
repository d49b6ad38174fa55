import { type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import { onwardAddressOf } from '../redirects.ts'
import type { Opened } from '../request.ts'
import { crawlUrl } from './crawl-url.ts'

/** Where an answer leads, for a crawler that takes each hop by itself. */
export function redirectOf(answer: Omit<Opened, 'body'>): PageUrl | undefined {
  const { status, url } = answer
  const location = onwardAddressOf(answer)
  if (location === undefined || crawlUrl(location, url) === undefined) return undefined
  const target = parsePageUrl(location, url)
  // A page that only reloads itself has something to show.
  return status < 300 && isSamePage(target, url) ? undefined : target
}

export function isSamePage(a: string, b: string): boolean {
  return crawlUrl(a)?.key === crawlUrl(b)?.key
}
