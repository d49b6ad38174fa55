import { isUtf8 } from 'node:buffer'
import type { Value } from '../sqlite.ts'
import type { PageFile } from './page-file.ts'

// The layout is in sections 1.6 and 2.1 of https://sqlite.org/fileformat2.html.
const INDEX_INTERIOR = 2
const TABLE_INTERIOR = 5
const INDEX_LEAF = 10
const TABLE_LEAF = 13
const FILE_HEADER_BYTES = 100
/** The sizes of the serial types 1 to 6. */
const INTEGER_BYTES = [1, 2, 3, 4, 6, 8]

export interface StoredRow {
  /** A table `WITHOUT ROWID` has none. */
  rowid: number | undefined
  values: Value[]
}

/** Gives every row that can be read in these pages and below them, and `undefined` for each page or row that cannot. */
export function* rowsBelow(file: PageFile, pages: number[]): Generator<StoredRow | undefined> {
  // A set visits what is added meanwhile, and nothing twice, so a damaged pointer cannot make a loop.
  const queue = new Set(pages)
  for (const number of queue) {
    const node = unlessDamaged(() => readNode(file, number))
    if (node === undefined) {
      yield undefined
      continue
    }
    const { page, type, cells, rightChild } = node
    for (const at of cells) {
      if (rightChild !== undefined && at + 4 <= page.length) queue.add(page.readUInt32BE(at))
      if (type !== TABLE_INTERIOR) yield unlessDamaged(() => readCell(file, page, type, at))
    }
    if (rightChild !== undefined) queue.add(rightChild)
  }
}

/** Buffers check their bounds, so any length or offset that damage made up ends here. */
function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

function readNode(
  file: PageFile,
  number: number,
): { page: Buffer; type: number; cells: number[]; rightChild: number | undefined } {
  const page = file.page(number)
  const start = number === 1 ? FILE_HEADER_BYTES : 0
  const type = page.readUInt8(start)
  const isInterior = type === INDEX_INTERIOR || type === TABLE_INTERIOR
  if (!isInterior && type !== INDEX_LEAF && type !== TABLE_LEAF) throw new RangeError('not a tree page')
  const cells = Array.from({ length: page.readUInt16BE(start + 3) }, (_, index) =>
    page.readUInt16BE(start + (isInterior ? 12 : 8) + 2 * index),
  )
  return { page, type, cells, rightChild: isInterior ? page.readUInt32BE(start + 8) : undefined }
}

function readCell(file: PageFile, page: Buffer, type: number, at: number): StoredRow {
  const cell = new Cursor(page, type === INDEX_INTERIOR ? at + 4 : at)
  const size = cell.varint()
  const rowid = type === TABLE_LEAF ? cell.varint() : undefined
  const parts = [cell.take(bytesInPage(size, type, page.length))]
  let missing = size - (parts[0] as Buffer).length
  const seen = new Set<number>()
  for (let link = missing > 0 ? cell.take(4) : page; missing > 0; ) {
    const next = link.readUInt32BE(0)
    if (seen.has(next)) throw new RangeError('the overflow pages form a loop')
    seen.add(next)
    link = file.page(next)
    parts.push(link.subarray(4))
    missing -= link.length - 4
  }
  return { rowid, values: decodeRecord(Buffer.concat(parts, size)) }
}

/** How much of a row is in its own page. The rest is in a chain of overflow pages. */
function bytesInPage(size: number, type: number, pageBytes: number): number {
  const share = (part: number): number => Math.floor(((pageBytes - 12) * part) / 255) - 23
  const most = type === TABLE_LEAF ? pageBytes - 35 : share(64)
  if (size <= most) return size
  const filling = share(32) + ((size - share(32)) % (pageBytes - 4))
  return filling <= most ? filling : share(32)
}

function decodeRecord(record: Buffer): Value[] {
  const header = new Cursor(record, 0)
  const headerBytes = header.varint()
  const body = new Cursor(record, headerBytes)
  const values: Value[] = []
  while (header.at < headerBytes) values.push(decodeValue(header.varint(), body))
  if (body.at !== record.length) throw new RangeError('the values do not fill the record')
  return values
}

function decodeValue(serialType: number, body: Cursor): Value {
  if (serialType === 0) return null
  if (serialType === 6) return Number(body.take(8).readBigInt64BE())
  if (serialType === 7) return body.take(8).readDoubleBE()
  if (serialType === 8 || serialType === 9) return serialType - 8
  const integerBytes = INTEGER_BYTES[serialType - 1]
  if (integerBytes !== undefined) return body.take(integerBytes).readIntBE(0, integerBytes)
  const bytes = body.take(Math.floor((serialType - 12) / 2))
  if (serialType % 2 === 0) return bytes
  if (!isUtf8(bytes)) throw new RangeError('the text is not UTF-8')
  return bytes.toString()
}

class Cursor {
  readonly #bytes: Buffer
  at: number

  constructor(bytes: Buffer, at: number) {
    this.#bytes = bytes
    this.at = at
  }

  take(count: number): Buffer {
    if (count < 0 || this.at + count > this.#bytes.length) throw new RangeError('a value is cut off')
    this.at += count
    return this.#bytes.subarray(this.at - count, this.at)
  }

  varint(): number {
    let value = 0
    for (let index = 0; index < 8; index++) {
      const byte = this.#bytes.readUInt8(this.at++)
      value = value * 128 + (byte & 127)
      if (byte < 128) return value
    }
    return value * 256 + this.#bytes.readUInt8(this.at++)
  }
}
