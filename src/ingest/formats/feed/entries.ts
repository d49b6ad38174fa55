// How an entry begins in a feed's list, and the way back from a snapshot to its entries.

import { escapeText, escapeValue, unescapeCanonical } from '../../../model/block/allow-list.ts'
import { FEED_TYPES } from '../../../model/media-type.ts'
import { contentsOf } from '../../../model/snapshot/contents.ts'
import type { Head } from '../../../model/snapshot/outline.ts'
import type { Snapshot } from '../../../model/snapshot/snapshot.ts'

export interface FeedEntry {
  title: string
  /** A web address, which may have a fragment. */
  url: string | undefined
  /** ISO 8601 in UTC: a day, or a time to the minute. */
  date: string | undefined
}

const HEADING =
  /<a id="entry-\d+"><\/a><b>(?:<a href="([^"]*)">)?([^<]*)(?:<\/a>)?<\/b>(?:<br><time>([^<]*))?/g

export function isFeed({ kind, mediaType = '' }: Head): boolean {
  return kind === 'page' && Object.values<string>(FEED_TYPES).includes(mediaType)
}

export function entryHeading(
  number: number,
  { title, url, date }: FeedEntry,
  author: string | undefined,
): string {
  const name =
    url === undefined ? escapeText(title) : `<a href="${escapeValue(url)}">${escapeText(title)}</a>`
  const time = date && `<time>${date.replace('T', ' ').replace('Z', ' UTC')}</time>`
  const byline = [time, author && `<small>${escapeText(author.toWellFormed())}</small>`]
    .filter(Boolean)
    .join(' · ')
  return `<a id="entry-${number}"></a><b>${name}</b>${byline && `<br>${byline}`}`
}

/** In the feed's own order. */
export function entriesOf(snapshot: Snapshot): FeedEntry[] {
  const { head, leaves } = contentsOf(snapshot)
  const list = new Set(leaves.filter(({ role }) => isFeed(head) && role === 'main').map(({ id }) => id))
  const html = Buffer.concat(
    snapshot.rows.filter(({ id }) => list.has(id)).map(({ body }) => body),
  ).toString()
  return Array.from(html.matchAll(HEADING), ([, url, title = '', date]) => ({
    title: unescapeCanonical(title),
    url: url && unescapeCanonical(url),
    date: date?.replace(' UTC', 'Z').replace(' ', 'T'),
  }))
}
