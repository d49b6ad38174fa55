// Runs in a worker, since a cluster takes a tenth of a second.

import { createRequire } from 'node:module'
import { crc32 } from 'node:zlib'
import { decompress } from 'fzstd'
import { messageOf } from '../../../model/errors.ts'

// It is a UMD bundle, whose names `import` cannot see.
const { XzReadableStream }: typeof import('xz-decompress') = createRequire(import.meta.url)('xz-decompress')

export interface PackedCluster {
  method: 'xz' | 'zstd'
  /** Other data may follow the stream, since a ZIM file does not say where a cluster ends. */
  bytes: Uint8Array
  offsetBytes: 4 | 8
  maxBytes: number
}

export type Unpacked = { bytes: Uint8Array } | { isTooLarge: true } | { fault: string }

const ZSTD_BLOCK_BYTES = 128 * 1024
/** Encoders cut a full block into a few smaller ones at most. */
const ZSTD_SLACK = 16

export async function unpackCluster(cluster: PackedCluster): Promise<Unpacked> {
  try {
    const bytes = cluster.method === 'xz' ? await unpackXz(cluster) : unpackZstd(cluster)
    return bytes ? { bytes } : { isTooLarge: true }
  } catch (error) {
    return { fault: messageOf(error) }
  }
}

async function unpackXz({ bytes, maxBytes }: PackedCluster): Promise<Uint8Array | undefined> {
  const input = new ReadableStream<Uint8Array>({
    start(controller) {
      controller.enqueue(
        bytes.subarray(0, endOfXz(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))),
      )
      controller.close()
    },
  })
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of new XzReadableStream(input)) {
    size += chunk.length
    if (size > maxBytes) return undefined
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** The library refuses data after a stream. A stream ends with a CRC, a size, its header's flags and `YZ`. */
function endOfXz(bytes: Buffer): number {
  const ending = Buffer.concat([bytes.subarray(6, 8), Buffer.from('YZ')])
  for (let at = bytes.lastIndexOf(ending); at >= 8; at = bytes.lastIndexOf(ending, at - 1))
    if (crc32(bytes.subarray(at - 4, at + 2)) === bytes.readUInt32LE(at - 8)) return at + ending.length
  throw new Error('it has no end')
}

/** Into a buffer of our own: the library would otherwise set up, and shift at each block, a window of up to 2 GB. */
function unpackZstd({ bytes, offsetBytes, maxBytes }: PackedCluster): Uint8Array | undefined {
  const { end, mostBytes } = measureFrame(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
  if (mostBytes > ZSTD_SLACK * maxBytes) return undefined
  const output = Buffer.alloc(Math.min(mostBytes, maxBytes))
  try {
    decompress(bytes.subarray(0, end), output)
  } catch (error) {
    if (error instanceof RangeError && mostBytes > maxBytes) return undefined
    throw error
  }
  // The first offset points just past the last one, which is the cluster's size.
  const offsetAt = (at: number) =>
    offsetBytes === 4 ? output.readUInt32LE(at) : Number(output.readBigUInt64LE(at))
  const size = offsetAt(offsetAt(0) - offsetBytes)
  return size > maxBytes ? undefined : new Uint8Array(output.subarray(0, size))
}

/** Walks the headers of a frame's blocks: RFC 8878, section 3.1.1. */
function measureFrame(frame: Buffer): { end: number; mostBytes: number } {
  const flags = frame.readUInt8(4)
  const isOneSegment = (flags >> 5) & 1
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : isOneSegment
  let end = 6 - isOneSegment + ((1 << (flags & 3)) >> 1) + sizeBytes
  let mostBytes = 0
  for (let isLast = false; !isLast; ) {
    const header = frame.readUIntLE(end, 3)
    const [type, size] = [(header >> 1) & 3, header >> 3]
    isLast = (header & 1) === 1
    end += 3 + (type === 1 ? 1 : size)
    mostBytes += type === 2 ? ZSTD_BLOCK_BYTES : size
  }
  return { end: end + (flags & 4), mostBytes }
}
