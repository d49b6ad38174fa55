/** `text/html` of `Text/HTML; charset=gbk`. Empty where no type is named. */
export function mediaTypeOf(contentType: string | undefined): string {
  return (contentType ?? '')
    .replace(/[;,].*/s, '')
    .trim()
    .toLowerCase()
}

export const PDF_TYPE = 'application/pdf'

/** What a snapshot's head calls each kind of feed, whatever its origin called it. */
export const FEED_TYPES = {
  rss: 'application/rss+xml',
  rdf: 'application/rdf+xml',
  atom: 'application/atom+xml',
  json: 'application/feed+json',
} as const
