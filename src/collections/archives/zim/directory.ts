// The header and the directory of a ZIM file: https://wiki.openzim.org/wiki/ZIM_file_format

import { createHash } from 'node:crypto'
import { ArchiveFault, cutShort, damaged, type OpenOptions } from '../archive.ts'
import type { Parts } from './parts.ts'

export const ZIM_MAGIC = 'ZIM\x04'
const HEADER_BYTES = 80
const CHECKSUM_BYTES = 16
const REDIRECT = 0xffff
/** This type and the next mark entries without content, which early versions had. */
const DELETED = 0xfffd
const MAX_ENTRY_BYTES = 16 * 1024
const WINDOW_BYTES = 64 * 1024
const POINTERS_AT_ONCE = 1024

export interface Header {
  /** Since version 6.1, all content is in the namespace `C`, and links leave it out. */
  hasOneNamespace: boolean
  entries: number
  clusters: number
  entryPointersAt: number
  clusterPointersAt: number
  mainEntry: number
  checksumAt: number
  mediaTypes: string[]
}

export type Entry = { index: number; namespace: string; path: string } & (
  | { redirect: number }
  | { mediaType: string; cluster: number; blob: number }
)

export const offsetAt = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at))

export async function readHeader(parts: Parts): Promise<Header> {
  if (parts.size < HEADER_BYTES) throw cutShort('it ends within its header')
  const bytes = await parts.read(0, HEADER_BYTES)
  if (bytes.toString('latin1', 0, 4) !== ZIM_MAGIC) throw damaged('it does not start as a ZIM file does')
  const [major, minor] = [bytes.readUInt16LE(4), bytes.readUInt16LE(6)]
  if (major !== 5 && major !== 6) throw new ArchiveFault(`is of ZIM version ${major}; 5 and 6 can be read`)
  const [typesAt, checksumAt] = [offsetAt(bytes, 56), offsetAt(bytes, 72)]
  if (checksumAt + CHECKSUM_BYTES > parts.size) {
    const hint = parts.isSplit ? ', so a part may be missing' : ''
    throw cutShort(`it has ${parts.size} of its ${checksumAt + CHECKSUM_BYTES} bytes${hint}`)
  }
  // Each has a pointer of 8 bytes.
  if (8 * (bytes.readUInt32LE(24) + bytes.readUInt32LE(28)) > parts.size) throw damaged('its header is wrong')
  const types = (await parts.read(typesAt, Math.min(WINDOW_BYTES, checksumAt - typesAt))).toString('latin1')
  return {
    hasOneNamespace: minor >= 1,
    entries: bytes.readUInt32LE(24),
    clusters: bytes.readUInt32LE(28),
    entryPointersAt: offsetAt(bytes, 32),
    clusterPointersAt: offsetAt(bytes, 48),
    mainEntry: bytes.readUInt32LE(64),
    checksumAt,
    mediaTypes: (types.split('\0\0', 1)[0] as string).split('\0'),
  }
}

export async function verifyChecksum(
  parts: Parts,
  { checksumAt }: Header,
  options: OpenOptions,
): Promise<void> {
  const hash = createHash('md5')
  let done = 0
  for await (const chunk of parts.stream(0, checksumAt)) {
    options.signal?.throwIfAborted()
    hash.update(chunk)
    done += chunk.length
    options.onChecked?.(done, checksumAt)
  }
  if (!hash.digest().equals(await parts.read(checksumAt, CHECKSUM_BYTES)))
    throw damaged('it does not match its checksum')
}

/** Entries nearly always lie one after another, so they are read through a window. */
export async function* readEntries(parts: Parts, header: Header): AsyncGenerator<Entry> {
  let window: Buffer = Buffer.alloc(0)
  let windowAt = 0
  for (let first = 0; first < header.entries; first += POINTERS_AT_ONCE) {
    const count = Math.min(POINTERS_AT_ONCE, header.entries - first)
    const pointers = await parts.read(header.entryPointersAt + 8 * first, 8 * count)
    for (let step = 0; step < count; step++) {
      const at = offsetAt(pointers, 8 * step)
      const end = Math.min(at + MAX_ENTRY_BYTES, parts.size)
      if (at < windowAt || at >= end || end > windowAt + window.length) {
        window = await parts.read(at, Math.min(WINDOW_BYTES, parts.size - at))
        windowAt = at
      }
      const entry = parseEntry(window.subarray(at - windowAt, end - windowAt), first + step, header)
      if (entry) yield entry
    }
  }
}

function parseEntry(bytes: Buffer, index: number, header: Header): Entry | undefined {
  const malformed = (): Error => damaged(`entry ${index} of its directory is malformed`)
  if (bytes.length < 16) throw malformed()
  const type = bytes.readUInt16LE(0)
  if (type >= DELETED && type !== REDIRECT) return undefined
  const pathAt = type === REDIRECT ? 12 : 16
  const pathEnd = bytes.indexOf(0, pathAt)
  if (pathEnd < 0) throw malformed()
  const names = {
    index,
    namespace: bytes.toString('latin1', 3, 4),
    path: bytes.toString('utf8', pathAt, pathEnd),
  }
  const [target, mediaType] = [bytes.readUInt32LE(8), header.mediaTypes[type]]
  if (type === REDIRECT) return { ...names, redirect: target }
  if (mediaType === undefined || target >= header.clusters) throw malformed()
  return { ...names, mediaType, cluster: target, blob: bytes.readUInt32LE(12) }
}
