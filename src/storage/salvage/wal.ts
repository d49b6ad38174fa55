import { existsSync, readFileSync } from 'node:fs'
import { endianness } from 'node:os'

// The layout is in section 4 of https://sqlite.org/fileformat2.html.
const HEADER_BYTES = 32
const FRAME_HEADER_BYTES = 24
const MAGIC_LITTLE_ENDIAN = 0x377f0682

export interface Wal {
  /** The last committed version of each page in the log. */
  pages: Map<number, Buffer>
  /** The size of the database after the last commit, or 0 without one. */
  pageCount: number
  /** Frames that fail their checksum, and have commits behind them. */
  lostFrames: number
  /** SQLite would stop at a damaged header or frame, and silently drop sound commits behind it. */
  isDamaged: boolean
}

/** Reads a database's write-ahead log, past any damage. A torn end is what a crash leaves, and is no damage. */
export function readWal(databasePath: string, pageBytes: number): Wal {
  const wal: Wal = { pages: new Map(), pageCount: 0, lostFrames: 0, isDamaged: false }
  const log = existsSync(`${databasePath}-wal`) ? readFileSync(`${databasePath}-wal`) : Buffer.alloc(0)
  if (log.length < HEADER_BYTES) return wal
  const view = new DataView(log.buffer, log.byteOffset, log.length)
  const magic = view.getUint32(0)
  const isLittleEndian = magic >>> 1 === MAGIC_LITTLE_ENDIAN >>> 1 ? magic % 2 === 0 : endianness() === 'LE'
  const sumAt = (at: number): Checksum => [view.getUint32(at), view.getUint32(at + 4)]
  const add = (sum: Checksum, from: number, bytes: number): Checksum =>
    checksum(view, sum, from, from + bytes, isLittleEndian)

  const hasHeader = magic !== 0 && String(add([0, 0], 0, 24)) === String(sumAt(24))
  // A log is written over from its start, so frames with another salt are left from earlier rounds.
  let salt = hasHeader ? view.getBigUint64(16) : undefined
  let previous = sumAt(24)
  let badFrames = 0
  const uncommitted = new Map<number, Buffer>()
  const frameBytes = FRAME_HEADER_BYTES + pageBytes
  for (let at = HEADER_BYTES; at + frameBytes <= log.length; at += frameBytes) {
    const [page, pageCount, stated] = [view.getUint32(at), view.getUint32(at + 4), sumAt(at + 16)]
    const sum = add(add(previous, at, 8), at + FRAME_HEADER_BYTES, pageBytes)
    // Each checksum goes on from the last one as stated, so damage spoils one more frame at most.
    previous = stated
    const isSound = page !== 0 && String(sum) === String(stated)
    if (isSound) salt ??= view.getBigUint64(at + 8)
    if (!isSound || view.getBigUint64(at + 8) !== salt) {
      badFrames++
      continue
    }
    uncommitted.set(page, log.subarray(at + FRAME_HEADER_BYTES, at + frameBytes))
    if (pageCount === 0) continue
    for (const [number, bytes] of uncommitted) wal.pages.set(number, bytes)
    uncommitted.clear()
    Object.assign(wal, { pageCount, lostFrames: badFrames, isDamaged: badFrames > 0 || !hasHeader })
  }
  return wal
}

type Checksum = [number, number]

function checksum(view: DataView, [a, b]: Checksum, from: number, to: number, little: boolean): Checksum {
  for (let at = from; at < to; at += 8) {
    a = (a + view.getUint32(at, little) + b) >>> 0
    b = (b + view.getUint32(at + 4, little) + a) >>> 0
  }
  return [a, b]
}
