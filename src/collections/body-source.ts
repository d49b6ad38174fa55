import { LRUCache } from 'lru-cache'
import type { CollectionRoot } from '../model/collection/root.ts'
import { W2mError } from '../model/errors.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import type { Bodies } from '../storage/bodies/bodies.ts'

const REMOTE_CACHE_BYTES = 4_000_000

/** The ID lets a holder check that the body is a part of the collection. */
export interface WantedBody {
  id: BlockId
  digest: string
  /** The hash that a look-up in a listing follows, so that a holder can send the rest of the way at once. */
  toward?: string | undefined
}

/** Gives checked, unpacked bodies in the order asked, or throws. */
export type BodySource = (wanted: WantedBody[], signal?: AbortSignal) => Promise<Uint8Array[]>

/** The collections that peers offer, for reading on demand. */
export interface RemoteCollections {
  /** Their signatures are checked. It asks no one. */
  roots(): CollectionRoot[]
  /** The believed, connected peers that offer this version, the best first. */
  holders?(root: CollectionRoot): string[]
  /** Brings `roots` up to date, within a short time. */
  refresh?(signal?: AbortSignal): Promise<void>
  /** Unpacked, in the order asked. The caller checks their digests. */
  bodies(root: CollectionRoot, wanted: WantedBody[], signal?: AbortSignal): Promise<Uint8Array[]>
}

export function heldBodies(bodies: Bodies, { name }: CollectionRoot): BodySource {
  return async (wanted) =>
    wanted.map(({ id, digest }) => {
      const body = bodies.get(digest)
      if (body) return body
      throw new W2mError(
        'not-found',
        `collection "${name}" no longer has ${id} here: it was refreshed or removed just now, or the disk lost that part and a refresh will mend it`,
      )
    })
}

/** What was read lately is remembered, so that the next block of a page costs one round trip. */
export function remoteBodies(remote: RemoteCollections): (root: CollectionRoot) => BodySource {
  const cache = new LRUCache<string, Uint8Array>({
    maxSize: REMOTE_CACHE_BYTES,
    sizeCalculation: (body) => body.length + 200,
  })
  return (root) => async (wanted, signal) => {
    const found = new Map(wanted.map(({ digest }) => [digest, cache.get(digest)]))
    const lacking = wanted.filter(({ digest }) => found.get(digest) === undefined)
    const fetched = lacking.length > 0 ? await remote.bodies(root, lacking, signal) : []
    for (const [index, { id, digest }] of lacking.entries()) {
      const body = fetched[index]
      if (body === undefined || digestOf(body) !== digest)
        throw new W2mError(
          'bad-message',
          `a peer's copy of ${id} in "${root.name}" does not match its digest`,
        )
      cache.set(digest, body)
      found.set(digest, body)
    }
    return wanted.map(({ digest }) => found.get(digest) as Uint8Array)
  }
}
