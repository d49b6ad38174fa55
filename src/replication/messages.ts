import { z } from 'zod'
import { type PageUrl, parsePageUrl } from '../model/page-url.ts'
import { isVariant, MAX_RECORD_BYTES } from '../model/record.ts'
import { MAX_SNAPSHOT_ROWS } from '../model/snapshot/contents.ts'
import { type BlockId, isBlockId, isSnapshotId, type SnapshotId } from '../model/snapshot/ids.ts'
import { BODY_ENCODINGS } from '../model/snapshot/packed-body.ts'
import { contactsSchema } from '../p2p/peers/profile.ts'
import { defineOperation } from '../p2p/rpc/operation.ts'
import { PART_BITS, widthOf } from '../storage/keys/key-index.ts'

/** The largest image, with room to spare. */
export const MAX_ROW_BYTES = 1_500_000

/** The packed bytes after which a `put`, or the reply to a `get`, is full: two seconds at 256 kbit/s, and all that a cut loses. */
export const BATCH_BYTES = 64 * 1024
/** The same, unpacked. A receiver takes more, since the last row and its outlines may pass it. */
export const BATCH_UNPACKED_BYTES = 1_000_000
export const MAX_BATCH_UNPACKED_BYTES = 8_000_000
/** An unshared page comes whole. */
export const MAX_PAGE_UNPACKED_BYTES = 48_000_000
export const MAX_SHARED_RANGES = 2048
export const MAX_BATCH_RANGES = 128
/** No range is cut finer. */
export const MAX_RANGE_BITS = 44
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

/** Without an `encoding`, the body is as it is. */
const row = z.object({ id: blockId, body: bytes(MAX_ROW_BYTES), encoding: z.enum(BODY_ENCODINGS).optional() })

/** Each row comes after the outlines above it. */
const rows = z.array(row).max(MAX_SNAPSHOT_ROWS)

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
  /** In reply to `fetch`: the origin would let the answer be stored, were its address no secret. */
  storable: z.boolean().optional(),
  /** In place of a record: peers that would be the better home. */
  closer: contactsSchema.default([]),
})
export type PageReply = z.input<typeof pageReply>

/** Asks for a page's record, and all that its first screen needs. A reader also gets the next few blocks. */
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

const bundle = z.object({
  record,
  /** The receiver owns the record's key, and not only some rows. */
  ownsRecord: z.boolean(),
  leaseMs: z.number().min(0),
  /** The receiver gets the bodies that it lacks and that are not here. It does not own a `spare` row, but needs it. */
  rows: z.array(row.partial({ body: true }).extend({ spare: z.boolean().optional() })).max(MAX_BATCH_IDS),
})
export type Bundle = z.output<typeof bundle>

const positions = (count: number) => z.array(z.int().min(0)).max(count).default([])

const keptReply = z.object({
  /** The bundles that are not wholly on disk, and never will be. */
  refused: positions(MAX_BATCH_BUNDLES),
  /** The hosts among those that the receiver denies. */
  denied: z.array(z.string().max(256)).max(MAX_BATCH_BUNDLES).default([]),
  /** How many rows and records were new to it. */
  added: z.int().min(0).default(0),
})
export type KeptReply = z.input<typeof keptReply>

/** Hands new records and rows to one of their owners. */
export const putOp = defineOperation(
  'put',
  z.object({ bundles: z.array(bundle).max(MAX_BATCH_BUNDLES) }),
  keptReply,
)

/** Like `put`, for repair: the records may be old, and nothing that was read lately is dropped to make room. */
export const offerOp = defineOperation('offer', putOp.request, keptReply)

/** Tells a holder that a snapshot has been read. */
export const renewOp = defineOperation('renew', snapshotId, z.null())

const place = z
  .int()
  .min(0)
  .max(widthOf(0) - 1)
const range = z
  .tuple([place, z.int().min(0).max(MAX_RANGE_BITS)])
  .readonly()
  .refine(([start, bits]) => start % widthOf(bits) === 0, 'not the start of such a range')
const sharedRanges = z.array(range).max(MAX_SHARED_RANGES)

/** Each side names the ranges that, as far as it knows, both own. */
export const sharedOp = defineOperation('shared', sharedRanges, sharedRanges)

/** Asks for the count and the sum of each sixteenth of some ranges. */
export const digestsOp = defineOperation(
  'digests',
  z.array(range).max(MAX_BATCH_RANGES),
  z
    .array(z.array(z.tuple([z.int().min(0), z.uint32()]).readonly()).length(2 ** PART_BITS))
    .max(MAX_BATCH_RANGES),
)

/** Asks which of these keys the peer lacks. `coming` are those that another holder is about to offer it. */
export const lacksOp = defineOperation(
  'lacks',
  z.array(z.tuple([place, z.uint32()]).readonly()).max(MAX_BATCH_IDS),
  z.object({ lacks: positions(MAX_BATCH_IDS), coming: positions(MAX_BATCH_IDS) }),
)

function isPageUrl(value: unknown): boolean {
  try {
    return typeof value === 'string' && parsePageUrl(value) === value
  } catch {
    return false
  }
}
