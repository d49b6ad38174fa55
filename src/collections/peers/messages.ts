import { z } from 'zod'
import { type CollectionRoot, MAX_ROOT_CHARS } from '../../model/collection/root.ts'
import { digestOf } from '../../model/snapshot/digest.ts'
import { type BlockId, isBlockId } from '../../model/snapshot/ids.ts'
import { BODY_ENCODINGS } from '../../model/snapshot/packed-body.ts'
import { contactsSchema } from '../../p2p/peers/profile.ts'
import { defineOperation } from '../../p2p/rpc/operation.ts'
import { MAX_BATCH_IDS, MAX_ROW_BYTES } from '../../replication/messages.ts'
import { HASH_BITS } from '../listing/format.ts'

/** The collections that one node can offer. */
export const MAX_OFFERED = 512
export const MAX_BATCH_ROOTS = 32
export const MAX_EXTRA_BODIES = 64

/** 100 bits, so that no one can make a root that hides another. */
const MARK_CHARS = 20

/** Stands for one signed root, so that a root crosses a link only to a node that lacks it. */
export function markOf({ signed }: Pick<CollectionRoot, 'signed'>): string {
  return digestOf(Buffer.from(signed.text)).slice(0, MARK_CHARS)
}

function bytes(maxBytes: number): z.ZodType<Uint8Array> {
  return z.custom<Uint8Array>(
    (value) => value instanceof Uint8Array && value.length <= maxBytes,
    `not bytes, or more than ${maxBytes}`,
  )
}

const marks = z.array(z.string().length(MARK_CHARS)).max(MAX_OFFERED)
const name = z.string().max(400)

/** Asks for the marks of what a peer offers. */
export const catalogueOp = defineOperation('catalogue', z.null(), marks)

/** Tells a peer that the answer to `catalogue` has changed. It is said once, so no upload limit may swallow it. */
export const catalogueNewsOp = defineOperation('catalogue-news', z.null(), z.null(), { isUpkeep: true })

export const rootsOp = defineOperation(
  'roots',
  marks.max(MAX_BATCH_ROOTS),
  z.array(z.object({ text: z.string().max(MAX_ROOT_CHARS), signature: bytes(64) })).max(MAX_BATCH_ROOTS),
)

/** Asks which of a peer's own peers offer a collection of this name, or else one whose mark is not `known`. */
export const holdersOp = defineOperation(
  'holders',
  z.object({ name: name.optional(), known: marks.default([]) }),
  contactsSchema,
)

const body = z.object({ encoding: z.enum(BODY_ENCODINGS), bytes: bytes(MAX_ROW_BYTES) })
export type SentBody = z.output<typeof body>

/** Asks for the bodies of rows of a collection. */
export const bodiesOp = defineOperation(
  'bodies',
  z.object({
    collection: name,
    ids: z.array(z.custom<BlockId>(isBlockId, 'not a block ID')).min(1).max(MAX_BATCH_IDS),
    /** The hash of the address that a reader is looking up in the listing. */
    toward: z
      .string()
      .regex(/^[01]*$/)
      .length(HASH_BITS)
      .optional(),
  }),
  z.object({
    /** In the order asked, until the reply is full. Null for one that the peer lacks. */
    bodies: z.array(body.nullable()).min(1).max(MAX_BATCH_IDS),
    /** What a reader would ask for next. */
    extra: z.array(body).max(MAX_EXTRA_BODIES).default([]),
  }),
)
