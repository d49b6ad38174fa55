// Writes small archives from the formats' specifications, with no code of the readers.

import { createHash, randomUUID } from 'node:crypto'
import { buffer } from 'node:stream/consumers'
import { crc32, gzipSync } from 'node:zlib'
import { toString as textOf } from 'uint8arrays/to-string'
import { ZipFile } from 'yazl'

const join = (...parts) => Buffer.concat(parts.flat().map((part) => Buffer.from(part)))
const hash = (algorithm, bytes) => createHash(algorithm).update(bytes).digest()

function uint(bytes, value) {
  const result = Buffer.alloc(8)
  result.writeBigUInt64LE(BigInt(value))
  return result.subarray(0, bytes)
}

const slices = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  )

/** A zstd frame of raw blocks, then `zeroBlocks` runs of 128 kB. It claims a window of 1 GB. */
export function zstd(bytes, zeroBlocks = 0) {
  const raw = slices(bytes, 100_000).map((block) => join(uint(3, block.length << 3), block))
  const zeros = Buffer.alloc(4 * zeroBlocks, join(uint(3, (131_072 << 3) | 2), [[0]]))
  return join([[0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3]], raw, zeros, uint(3, 1))
}

/** An xz stream of stored chunks. */
export function xz(bytes) {
  const sealed = (part) => join(part, uint(4, crc32(part)))
  const padded = (part) => join(part, Buffer.alloc(-part.length & 3))
  const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)])
  const flags = Buffer.from([0, 1])
  const chunks = slices(bytes, 65_536).map((chunk) => join([[1]], uint(2, chunk.length - 1).reverse(), chunk))
  const block = join(sealed(Buffer.from([2, 0, 0x21, 1, 0, 0, 0, 0])), chunks, [[0]])
  const index = sealed(padded(Buffer.from([0, 1, ...varint(block.length + 4), ...varint(bytes.length)])))
  const footer = join(uint(4, index.length / 4 - 1), flags)
  const start = join([[0xfd]], '7zXZ\0', sealed(flags))
  return join(start, padded(block), uint(4, crc32(bytes)), index, uint(4, crc32(footer)), footer, 'YZ')
}

function startsOf(parts, first) {
  const starts = [first]
  for (const { length } of parts.slice(0, -1)) starts.push(starts.at(-1) + length)
  return starts
}

const METHODS = { none: [1, (bytes) => bytes], xz: [4, xz], zstd: [5, zstd] }

/**
 * `entries` are `{ path, type, body }`, `{ path, to }` for a redirect, or `{ path, type, same }` for another's blob.
 * Paths start with their namespace.
 */
export function zim(
  entries,
  { main, method = 'zstd', isOld = false, isLong = false, perCluster = 3, pack } = {},
) {
  const sorted = entries.toSorted((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)))
  const indexOf = (path) => sorted.findIndex((entry) => entry.path === path) >>> 0
  const blobs = entries.filter(({ body }) => body !== undefined)
  const types = [...new Set(entries.flatMap(({ type }) => type ?? []))]
  const [code, packer] = METHODS[method]
  const width = isLong ? 8 : 4
  const clusters = Array.from({ length: Math.ceil(blobs.length / perCluster) }, (_, index) => {
    const bodies = blobs
      .slice(index * perCluster, (index + 1) * perCluster)
      .map(({ body }) => Buffer.from(body))
    const offsets = startsOf([...bodies, ''], width * (bodies.length + 1)).map((at) => uint(width, at))
    return join([[code | (isLong ? 16 : 0)]], (pack ?? packer)(join(offsets, bodies)))
  })
  const blobNumbers = new Map(blobs.map(({ path }, index) => [path, index]))
  const directory = sorted.map(({ path, type, to, same }) => {
    const blob = blobNumbers.get(same ?? path)
    const place = to
      ? [uint(4, indexOf(to))]
      : [uint(4, Math.floor(blob / perCluster)), uint(4, blob % perCluster)]
    return join(
      uint(2, to ? 0xffff : types.indexOf(type)),
      '\0',
      path[0],
      uint(4, 0),
      place,
      path.slice(2),
      '\0\0',
    )
  })
  const typeList = join(
    types.map((type) => `${type}\0`),
    '\0',
  )
  const starts = startsOf([...clusters, ...directory, ''], 80 + typeList.length)
  const at = starts.pop()
  const entryPointers = starts.map((start) => uint(8, start))
  const clusterPointers = entryPointers.splice(0, clusters.length)
  const clustersAt = at + 8 * sorted.length
  const header = join(
    ['ZIM\x04', uint(2, isOld ? 5 : 6), uint(2, isOld ? 0 : 1), Buffer.alloc(16, 7)],
    [
      uint(4, sorted.length),
      uint(4, clusters.length),
      uint(8, at),
      uint(8, at),
      uint(8, clustersAt),
      uint(8, 80),
    ],
    [uint(4, indexOf(main)), uint(4, 0xffffffff), uint(8, clustersAt + 8 * clusters.length)],
  )
  return sealZim(join(header, typeList, clusters, directory, entryPointers, clusterPointers))
}

export const sealZim = (bytes) => join(bytes, hash('md5', bytes))

export const sha1 = (bytes) => `sha1:${textOf(hash('sha1', bytes), 'base32').toUpperCase()}`

const lines = (fields) =>
  Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}\r\n`))

export function record(type, url, block, fields = {}) {
  const all = {
    'WARC-Type': type,
    'WARC-Record-ID': `<urn:uuid:${randomUUID()}>`,
    'WARC-Target-URI': url,
    'WARC-Date': '2024-03-01T08:00:00Z',
    'WARC-Block-Digest': sha1(block),
    'Content-Length': Buffer.byteLength(block),
    ...fields,
  }
  return join('WARC/1.1\r\n', lines(all), '\r\n', block, '\r\n\r\n')
}

export function response(
  url,
  body,
  { status = 200, type = 'text/html', headers, fields, kind = 'response' } = {},
) {
  const block = join(
    `HTTP/1.1 ${status} Status\r\n`,
    lines({ 'Content-Type': type, ...headers }),
    '\r\n',
    body,
  )
  return record(kind, url, block, { 'WARC-Payload-Digest': sha1(body), ...fields })
}

export const redirect = (url, to, fields) =>
  response(url, '', { status: 301, headers: { Location: to }, fields })

export const revisit = (url, body, fields) =>
  response(url, '', { kind: 'revisit', fields: { 'WARC-Payload-Digest': sha1(body), ...fields } })

export const chunked = (body, size = 7) =>
  join(
    slices(Buffer.from(body), size).map((chunk) => join(`${chunk.length.toString(16)}\r\n`, chunk, '\r\n')),
    '0\r\n\r\n',
  )

export const warc = (records) => Buffer.concat(records)
export const warcGz = (records) => Buffer.concat(records.map((each) => gzipSync(each)))

/** `altered` are files that the zip holds in place of those that the manifest lists. */
export function wacz(files, manifest = {}, altered = {}) {
  const hashOf = (bytes) => `sha256:${hash('sha256', bytes).toString('hex')}`
  const resources = Object.entries(files).map(([path, bytes]) => ({ path, hash: hashOf(bytes) }))
  const text = JSON.stringify({ resources, ...manifest })
  const digest = JSON.stringify({ path: 'datapackage.json', hash: hashOf(text) })
  const zip = new ZipFile()
  const all = { ...files, 'datapackage.json': text, 'datapackage-digest.json': digest, ...altered }
  for (const [path, bytes] of Object.entries(all))
    if (bytes !== undefined) zip.addBuffer(Buffer.from(bytes), path)
  zip.end()
  return buffer(zip.outputStream)
}
