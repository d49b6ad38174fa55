import { z } from 'zod'
import { type PageUrl, parsePageUrl } from '../model/page-url.ts'
import { isVariant, MAX_RECORD_BYTES } from '../model/record.ts'
import { MAX_SNAPSHOT_ROWS } from '../model/snapshot/contents.ts'
import { type BlockId, isBlockId, isSnapshotId, type SnapshotId } from '../model/snapshot/ids.ts'
import { contactsSchema } from '../p2p/peers/profile.ts'
import { defineOperation } from '../p2p/rpc/operation.ts'

/** The largest image, with room to spare. */
export const MAX_ROW_BYTES = 1_500_000

/** What one `put`, or the reply to one `get`, carries before the rest waits for the next. */
export const BATCH_BYTES = 1_000_000
export const MAX_BATCH_IDS = 512
export const MAX_BATCH_BUNDLES = 64
export const MAX_NAMED_PEERS = 256

const blockId = z.custom<BlockId>(isBlockId, 'not a block ID')
const snapshotId = z.custom<SnapshotId>(isSnapshotId, 'not a snapshot ID')
const pageUrl = z.custom<PageUrl>(isPageUrl, 'not a web address in its normal form')
const peers = z.array(z.string().max(64)).max(MAX_NAMED_PEERS)

function bytes(maxBytes: number): z.ZodType<Uint8Array> {
  return z.custom<Uint8Array>(
    (value) => value instanceof Uint8Array && value.length <= maxBytes,
    `not bytes, or more than ${maxBytes}`,
  )
}

const record = z.object({ text: z.string().max(MAX_RECORD_BYTES), signature: bytes(64) })

/** Each row comes after the outlines above it. */
const rows = z.array(z.object({ id: blockId, body: bytes(MAX_ROW_BYTES) })).max(MAX_SNAPSHOT_ROWS)

const pageRequest = z.object({
  url: pageUrl,
  variant: z.custom<string>(isVariant, 'not a variant'),
  /**
   * `held` takes what the peer has. `await` also waits for a fetch that is under way there. `read` makes
   * the peer the home. `prefetch` does too, but no reader waits, and no rows come back.
   */
  mode: z.enum(['held', 'await', 'read', 'prefetch']),
  /** The signers that the caller believes. Without it, all. */
  signers: peers.optional(),
  /** Peers that the caller knows to be closer, and has passed over. */
  skip: peers.optional(),
  /** A snapshot of this page whose rows the caller could not find. */
  lost: snapshotId.optional(),
})

const pageReply = z.object({
  record: record.optional(),
  rows: rows.default([]),
  /** The origin was asked, for this request. */
  fetched: z.boolean().optional(),
  /** The origin could not give a newer one. */
  stale: z.boolean().optional(),
  /** `rows` is the whole snapshot, and must reach no disk. */
  unshared: z.boolean().optional(),
  /** In place of a record: peers that would be the better home. */
  closer: contactsSchema.default([]),
})
export type PageReply = z.input<typeof pageReply>

/** Asks for a page's record, and all that its first screen needs. */
export const pageOp = defineOperation('page', pageRequest, pageReply)

/** Asks a peer to fetch a secret address, and to keep nothing. */
export const fetchOp = defineOperation('fetch', pageRequest.pick({ url: true, variant: true }), pageReply)

/** Asks for any record under the key that has this digest. */
export const knownOp = defineOperation(
  'known',
  z.object({ digest: z.string().max(64) }),
  z.object({ record: record.optional() }),
)

/** Asks whether the peer can connect to an origin. */
export const reachOp = defineOperation('reach', z.object({ origin: pageUrl }), z.boolean())

/** Tells a peer that an origin which it could not reach has answered another node. */
export const reachedOp = defineOperation('reached', reachOp.request, z.null())

/** Asks for rows by their IDs. */
export const getOp = defineOperation(
  'get',
  z.object({
    ids: z.array(blockId).max(MAX_BATCH_IDS),
    /** The caller has the record and the outlines above these rows. */
    bare: z.boolean().optional(),
    /** Not a read, so it renews no lease. */
    repair: z.boolean().optional(),
  }),
  z.object({
    bundles: z.array(z.object({ record: record.optional(), rows })).max(MAX_BATCH_IDS),
    /** The reply is full: rows that it lacks may still be there. */
    more: z.boolean().optional(),
    /** Owners of the rows that the peer does not hold. */
    closer: contactsSchema.default([]),
  }),
)
export type GetReply = z.input<typeof getOp.reply>

const assignment = z.object({
  record,
  /** The receiver owns the record's key, and not only some rows. */
  ownsRecord: z.boolean(),
  leaseMs: z.number().min(0),
})

/** Everything is on disk, except for the `refused` bundles, which are of denied hosts. */
const keptReply = z.object({
  refused: z.int().min(0),
  /** Other owners of what was put. */
  closer: contactsSchema.default([]),
})
export type KeptReply = z.input<typeof keptReply>

/** Hands new records and rows to one of their owners. */
export const putOp = defineOperation(
  'put',
  z.object({ bundles: z.array(assignment.extend({ rows })).max(MAX_BATCH_BUNDLES) }),
  keptReply,
)

/** Like `put`, with IDs alone. The receiver gets the rows that it lacks, and then replies. */
export const offerOp = defineOperation(
  'offer',
  z.object({
    bundles: z.array(assignment.extend({ ids: z.array(blockId).max(MAX_BATCH_IDS) })).max(MAX_BATCH_BUNDLES),
  }),
  keptReply,
)

function isPageUrl(value: unknown): boolean {
  try {
    return typeof value === 'string' && parsePageUrl(value) === value
  } catch {
    return false
  }
}
