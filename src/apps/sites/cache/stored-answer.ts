import { z } from 'zod'
import { contentsOf } from '../../../model/snapshot/contents.ts'
import { type BlockId, isBlockId, type SnapshotId } from '../../../model/snapshot/ids.ts'
import type { Snapshot } from '../../../model/snapshot/snapshot.ts'
import type { OriginHeaders } from '../../../origin/headers.ts'
import type { Policy } from './policy.ts'

/** A larger body passes through, and is not stored. */
export const MAX_BODY_BYTES = 8_000_000

/** What was made of an answer's body. */
export type Content =
  | { kind: 'page'; snapshot: Snapshot }
  /** Decoded, and scaled if it was wide. */
  | { kind: 'picture'; body: Uint8Array; mediaType: string }
  /** As the origin sent it, in its content coding. */
  | { kind: 'file'; body: Uint8Array }

/** All of a stored answer but its content. */
export interface Description extends Policy {
  status: number
  /** The origin's, without its cookies. */
  headers: OriginHeaders
  /** The names in `Vary`, and the digest of what the request had for them. */
  vary: string[]
  variant: string
  /** The digest of what the content was made from, by which an unchanged answer is known. */
  source: string
  /** The size of the origin's body on the wire. */
  sourceBytes: number
  /** When the request that last confirmed it was sent, by this node's clock. */
  requestedAt: number
}

export interface StoredAnswer extends Description {
  content: Content
}

/** RFC 9111 section 4.2.3. After the clock was set back, the age is unknown, and so taken as great. */
export function ageOf({ initialAgeMs, requestedAt }: Description, now: number): number {
  return initialAgeMs + (now < requestedAt ? 2 ** 31 * 1000 : now - requestedAt)
}

export function snapshotIdOf({ content }: StoredAnswer): SnapshotId | undefined {
  return content.kind === 'page' ? content.snapshot.id : undefined
}

/** About what it takes in memory. */
export function sizeOf({ content, headers }: StoredAnswer): number {
  const parts = content.kind === 'page' ? content.snapshot.rows : [content]
  return parts.reduce((sum, { body }) => sum + body.length + 500, 1000 + 2 * JSON.stringify(headers).length)
}

const count = z.number().min(0)
/** A copy, since a view would hold on to the whole message. */
const bytes = z.instanceof(Uint8Array).transform((view) => new Uint8Array(view))
const fieldValue = z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/)
const id = z.custom<BlockId>((value) => typeof value === 'string' && isBlockId(value))

const snapshotSchema = z
  .object({ id: id.transform((root) => root as SnapshotId), rows: z.array(z.object({ id, body: bytes })) })
  .refine((snapshot) => {
    const ids = new Set(snapshot.rows.map((row) => row.id))
    return contentsOf(snapshot).leaves.every((leaf) => ids.has(leaf.id))
  })

export const descriptionSchema = z.object({
  status: z.int().min(200).max(999),
  headers: z.record(z.string().regex(/^(?!set-cookie$)[\w!#$%&'*+.^`|~-]+$/), fieldValue),
  vary: z.array(z.string()),
  variant: z.string(),
  source: z.string(),
  sourceBytes: count,
  requestedAt: z.number(),
  lifetimeMs: count,
  initialAgeMs: count,
  isPublic: z.boolean(),
  staleWhileRevalidateMs: count,
  staleIfErrorMs: count,
})

export const storedAnswerSchema = descriptionSchema.extend({
  content: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('page'), snapshot: snapshotSchema }),
    z.object({ kind: z.literal('picture'), body: bytes, mediaType: fieldValue }),
    z.object({ kind: z.literal('file'), body: bytes }),
  ]),
})
