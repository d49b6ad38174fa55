import type { Pipeline } from '../../ingest/pipeline.ts'
import { PIECE_BYTES } from '../../model/snapshot/file.ts'
import { packQuickly } from '../../model/snapshot/packed-body.ts'
import { indexBytesFor } from '../../storage/search-tables.ts'
import { type Archive, UnpackBudget } from './archive.ts'
import { bytesOf } from './byte-reader.ts'
import { convert, sort } from './intake.ts'

/** The first of each kind are all tried, and later ones ever more rarely: about 200 of 100,000. */
const ALL_TRIED = 25
/** An entry of the listing, and the root outline's rows. */
const ENTRY_BYTES = 200

export interface Need {
  /** Packed quickly, as they are stored until the import ends. */
  bytes: number
  bodies: number
}

/** Estimates the room that an archive needs from a sample of its pages, pictures and files. It stores nothing. */
export async function measure(
  archive: Archive,
  pipeline: Pipeline,
  signal: AbortSignal,
  onProgress: (done: number) => void,
): Promise<Need> {
  const tally = () => ({ count: 0, size: 0, triedSize: 0, bytes: 0, bodies: 0 })
  const tallies = { page: tally(), picture: tally(), file: tally() }
  const seen = new Set<string>()
  const budget = new UnpackBudget(archive.bytes)
  let done = 0
  for await (const item of archive.items()) {
    signal.throwIfAborted()
    onProgress(++done)
    if (item.kind !== 'content') continue
    budget.spend(item.size)
    const sorted = await sort(item)
    if (!('chunks' in sorted)) continue
    const { kind, chunks } = sorted
    const sums = tallies[kind]
    sums.size += item.size
    if (kind === 'file') {
      // Files differ too much for a sample, so each is judged by its start.
      const { value: start = Buffer.alloc(0) } = await chunks[Symbol.asyncIterator]().next()
      const piece = start.subarray(0, PIECE_BYTES)
      sums.triedSize += item.size
      const packed = packQuickly(piece)
      if (item.size > PIECE_BYTES) {
        // One film under several addresses is stored once.
        if (seen.has(packed.digest + item.size)) continue
        seen.add(packed.digest + item.size)
      }
      sums.bytes += (item.size * packed.bytes.length) / (piece.length || 1)
      sums.bodies += 1 + Math.ceil(item.size / PIECE_BYTES)
    } else if (++sums.count % Math.ceil(sums.count / ALL_TRIED) === 0) {
      const bytes = await bytesOf(chunks)
      const { snapshot, isFile } = await convert(
        pipeline,
        kind,
        { ...item, url: item.urls[0], bytes },
        signal,
      )
      sums.triedSize += item.size
      sums.bytes += isFile ? item.size : 0
      for (const { body } of snapshot?.rows ?? []) {
        const packed = packQuickly(body)
        sums.bodies++
        if (!seen.has(packed.digest)) sums.bytes += packed.bytes.length
        seen.add(packed.digest)
      }
    }
  }
  const total = (name: keyof Need): number =>
    Object.values(tallies).reduce((sum, sums) => sum + (sums[name] * sums.size) / (sums.triedSize || 1), 0)
  const { count, bytes, size, triedSize } = tallies.page
  const indexBytes = indexBytesFor({ pages: count, bytes: (bytes * size) / (triedSize || 1) })
  return {
    bytes: Math.ceil(total('bytes') + done * ENTRY_BYTES + indexBytes),
    bodies: Math.ceil(total('bodies')),
  }
}
