import { setImmediate } from 'node:timers/promises'
import { formatDigest, type SnapshotId } from '../../model/snapshot/ids.ts'
import { OF_SNAPSHOT, rangeOf } from '../bodies/row-ranges.ts'
import type { Database } from '../sqlite.ts'

const BATCH_PINS = 200
const SLICE_MS = 10
const BITS_IN_CHUNK = 1024

export interface HeldBody {
  digest: string
  packedSize: number
}

/** The store may change between two of them. */
export function* pinsOf(db: Database, holder: number, only?: 'broken'): Generator<SnapshotId> {
  const sql = `SELECT group_concat(snapshot) AS ids FROM (
    SELECT snapshot FROM pins WHERE holder = ? AND snapshot > ? ${only ? 'AND NOT is_whole' : ''}
    ORDER BY snapshot LIMIT ${BATCH_PINS})`
  for (let after = ''; ; ) {
    const ids = db.get<{ ids: string | null }>(sql, [holder, after])?.ids?.split(',').sort()
    if (ids === undefined) return
    yield* ids as SnapshotId[]
    after = ids.at(-1) as string
  }
}

/** Each body of a holder's pins that `seen` lacks, after the outlines above it. Other work gets its turns. */
export async function* heldBodies(db: Database, holder: number, seen: NumberSet): AsyncGenerator<HeldBody> {
  // One value costs the driver far less than a row for each.
  const sql = `SELECT json_group_array(json_array(number, packed_size, hex(digest)) ORDER BY id) AS list
    FROM rows JOIN bodies USING (digest) WHERE ${OF_SNAPSHOT}`
  let restedAt = performance.now()
  for (const snapshot of pinsOf(db, holder)) {
    const list = db.get<{ list: string }>(sql, rangeOf(snapshot))?.list ?? '[]'
    for (const [number, packedSize, hex] of JSON.parse(list) as Array<[number, number, string]>) {
      if (seen.add(number)) yield { digest: formatDigest(Buffer.from(hex, 'hex')), packedSize }
      if (performance.now() < restedAt + SLICE_MS) continue
      await setImmediate()
      restedAt = performance.now()
    }
  }
}

/** Bodies' numbers lie close together, so a bit for each is enough: a million take well under a megabyte. */
export class NumberSet {
  readonly #chunks = new Map<number, Uint8Array>()

  /** Gives true if it is new. */
  add(number: number): boolean {
    const key = Math.floor(number / BITS_IN_CHUNK)
    const chunk = this.#chunks.get(key) ?? new Uint8Array(BITS_IN_CHUNK / 8)
    this.#chunks.set(key, chunk)
    const [at, bit] = [(number % BITS_IN_CHUNK) >> 3, 1 << (number % 8)]
    const before = chunk[at] as number
    chunk[at] = before | bit
    return (before & bit) === 0
  }
}
