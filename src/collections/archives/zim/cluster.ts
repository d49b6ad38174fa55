import { task, type Workers } from '../../../workers/workers.ts'
import { ArchiveFault, type Content, damaged, explodes, type UnpackBudget } from '../archive.ts'
import { offsetAt } from './directory.ts'
import type { Parts } from './parts.ts'
import type { unpackCluster } from './unpack-task.ts'

const unpackTask = task<typeof unpackCluster>(import.meta.url, './unpack-task', 'unpackCluster')

/** A compressed cluster is unpacked in memory. Writers fill 2 MB, or more with one large text. */
export const MAX_CLUSTER_BYTES = 128_000_000
const UNPACK_TIMEOUT_MS = 120_000

const METHODS = [undefined, undefined, 'zlib', 'bzip2', 'xz', 'zstd'] as const
const HAS_LONG_OFFSETS = 0x10

/** Gives a blob by its number. */
export type Cluster = (blob: number) => Promise<Pick<Content, 'size' | 'chunks'>>

/** `end` is where the next cluster starts, or else the checksum. One without compression is read as it is needed. */
export async function openCluster(
  parts: Parts,
  { start, end }: { start: number; end: number },
  workers: Pick<Workers, 'run'>,
  budget: UnpackBudget,
): Promise<Cluster> {
  const name = `the cluster at byte ${start}`
  const flags = (await parts.read(start, 1)).readUInt8()
  const offsetBytes = flags & HAS_LONG_OFFSETS ? 8 : 4
  const method = METHODS[flags & 0xf]
  if ((flags & 0xf) >= METHODS.length || method === 'zlib' || method === 'bzip2')
    throw new ArchiveFault(`is compressed with ${method ?? 'an unknown method'}; xz and zstd can be read`)

  let unpacked: Buffer | undefined
  if (method) {
    const bytes = await parts.read(start + 1, Math.min(end - start - 1, MAX_CLUSTER_BYTES))
    const result = await workers.run(
      unpackTask,
      { method, bytes, offsetBytes, maxBytes: MAX_CLUSTER_BYTES },
      { background: true, spent: bytes, timeoutMs: UNPACK_TIMEOUT_MS },
    )
    if ('isTooLarge' in result) throw explodes(name, MAX_CLUSTER_BYTES)
    if ('fault' in result) throw damaged(`${name} is not valid ${method} data (${result.fault})`)
    unpacked = Buffer.from(result.bytes.buffer, result.bytes.byteOffset, result.bytes.length)
    budget.spend(unpacked.length)
  }

  const size = unpacked?.length ?? end - start - 1
  const offset = async (index: number): Promise<number> => {
    const at = index * offsetBytes
    if (at + offsetBytes > size) throw damaged(`${name} lacks a part`)
    const bytes = unpacked?.subarray(at) ?? (await parts.read(start + 1 + at, offsetBytes))
    return offsetBytes === 4 ? bytes.readUInt32LE() : offsetAt(bytes, 0)
  }
  const blobs = (await offset(0)) / offsetBytes - 1
  return async (blob) => {
    const [from, to] = [await offset(blob), await offset(blob + 1)]
    if (blob >= blobs || from > to || to > size) throw damaged(`${name} lacks a part`)
    const chunks = unpacked ? [unpacked.subarray(from, to)] : parts.stream(start + 1 + from, start + 1 + to)
    return { size: to - from, chunks }
  }
}
