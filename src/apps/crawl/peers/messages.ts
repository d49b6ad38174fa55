import { z } from 'zod'
import { MAX_URL_BYTES } from '../../../model/page-url.ts'
import { defineOperation } from '../../../p2p/rpc/operation.ts'
import { KINDS } from '../database/database.ts'
import { MAX_DELAY_MS, MAX_SOURCES } from '../job.ts'
import { sourceSchema } from '../source.ts'

// The messages between the node that starts a crawl (the starter) and the nodes that fetch for it (its members).
// The starter leases batches of one host's addresses to a member, and polls it for results (news).
// docs/protocol.md has the sequence.

export const CRAWL_VERSION = 1

/** A peer fetches for this long after the starter last asked for news, and no longer. */
export const LEASE_MS = 10_000
/** A request for news is answered after this long, even with none. */
export const POLL_MS = 1000
/** The longest pause that a host's `Crawl-delay` or `Retry-After` can ask for. */
export const MAX_REST_MS = 86_400_000

export const MAX_BATCH_VISITS = 32
export const MAX_LEASED_HOSTS = 1024
/** As many as a sitemap may hold. */
export const MAX_LINKS = 50_000
export const MAX_RECORDS = 5000
export const MAX_FIELDS = 100
export const MAX_FIELD_CHARS = 20_000
export const MAX_TEXT_CHARS = 500
export const MAX_PICTURE_BYTES = 5_000_000
/** Of all the links, or all the records, of one page. */
const MAX_FINDINGS_CHARS = 5_000_000

const count = z.int().min(0)
const text = z.string().max(MAX_TEXT_CHARS)
const url = z.string().max(MAX_URL_BYTES)
const urls = z.array(url).max(MAX_LINKS)
const restMs = z.number().min(0).max(MAX_REST_MS)
const fields = z
  .record(z.string().max(64), z.string().max(MAX_FIELD_CHARS))
  .refine((record) => Object.keys(record).length <= MAX_FIELDS)

/** All that a fetcher needs of a job. */
export const planSchema = z.object({
  sources: z.array(sourceSchema).max(MAX_SOURCES),
  adapt: z.boolean(),
  delay: count.max(MAX_DELAY_MS),
})
export type Plan = z.output<typeof planSchema>

const visitSchema = z.object({ id: count, url, kind: z.enum(KINDS), source: count })
export type Visit = z.output<typeof visitSchema>

/** Addresses of one host, which no other fetcher is given until this batch has ended. */
const batchSchema = z.object({ host: text, visits: z.array(visitSchema).min(1).max(MAX_BATCH_VISITS) })
export type Batch = z.output<typeof batchSchema>

const findingsSchema = z.object({
  title: text.optional(),
  language: text.optional(),
  links: urls.optional(),
  frames: urls.optional(),
  /** The page asks robots not to follow its links. */
  noFollow: z.boolean().optional(),
  /** Where it redirects to, by its status or by a `refresh` that waits a few seconds at most. */
  redirect: url.optional(),
  next: url.optional(),
  marks: z.object({ copy: text, words: text }).optional(),
  /** The pages that a sitemap lists, and the sitemaps that an index does. */
  listed: urls.optional(),
  sitemaps: urls.optional(),
  records: z.array(fields).max(MAX_RECORDS).optional(),
  /** Fields of the one item that the page is about. */
  details: fields.optional(),
  /** Why the source's rules took nothing. */
  missing: text.optional(),
})
export type Findings = z.output<typeof findingsSchema>
export type Fields = z.output<typeof fields>

const status = z.int().min(100).max(999)

const outcomeSchema = z.discriminatedUnion('type', [
  findingsSchema.extend({
    type: z.literal('fetched'),
    status,
    mediaType: text,
    bytes: count,
    picture: z
      .instanceof(Uint8Array)
      .refine(({ length }) => length <= MAX_PICTURE_BYTES)
      .optional(),
    /** Its adapted page was stored for readers, in the Blocks Table. */
    saved: z.boolean().optional(),
  }),
  z.object({
    type: z.literal('failed'),
    reason: text,
    status: status.optional(),
    /** Whether another try may succeed, and if so whether the fault is the page's or its whole host's. */
    retry: z.enum(['never', 'page', 'host']),
  }),
  z.object({ type: z.literal('forbidden') }),
  /** This node's settings or limits rule it out. Another's may not. */
  z.object({ type: z.literal('refused'), reason: text }),
])
export type Outcome = z.output<typeof outcomeSchema>

const resultSchema = z.object({ id: count, outcome: outcomeSchema })

export const newsSchema = z.object({
  results: z.array(resultSchema),
  /** What a robots.txt says besides its rules, once for each origin. */
  robots: z.array(z.object({ host: text, gapMs: restMs, sitemaps: urls })),
  /** Batches that have ended, each after all its results. Visits with no result were not made. */
  ended: z.array(z.object({ host: text, restMs })),
})
export type News = z.output<typeof newsSchema>

/** The plan is parsed apart, after the version: one that a later release wrote is declined, and is no fault. */
export const crawlOpen = defineOperation(
  'crawl-open',
  z.object({ version: z.int(), plan: z.unknown() }),
  z.object({ session: text, now: z.number(), maxHosts: z.int().min(1).max(MAX_LEASED_HOSTS) }),
)

/** `until` is the end of the lease, on the clock whose readings the peer sends as `now`. */
const renewalSchema = z.object({ session: text, until: z.number() })
export type Renewal = z.output<typeof renewalSchema>

export const crawlLease = defineOperation(
  'crawl-lease',
  renewalSchema.extend({ batches: z.array(batchSchema).max(MAX_LEASED_HOSTS) }),
  z.null(),
)
export const crawlCollect = defineOperation(
  'crawl-collect',
  renewalSchema.extend({ drain: z.boolean() }),
  newsSchema.extend({ now: z.number() }),
)
export const crawlClose = defineOperation('crawl-close', z.object({ session: text }), z.null())

/** Cuts text from a page to what a message may hold. */
export function clip(whole: string, maxChars = MAX_TEXT_CHARS): string {
  return whole.slice(0, maxChars).toWellFormed()
}

/** The first items of a list that fit a message. */
export function fitting<Item>(items: Item[], maxItems: number, charsOf: (item: Item) => number): Item[] {
  let chars = 0
  return items.slice(0, maxItems).filter((item) => {
    chars += charsOf(item)
    return chars <= MAX_FINDINGS_CHARS
  })
}

export function fittingUrls(found: Iterable<string>): string[] {
  return fitting(
    [...new Set(found)].filter(({ length }) => length <= MAX_URL_BYTES),
    MAX_LINKS,
    ({ length }) => length,
  )
}
