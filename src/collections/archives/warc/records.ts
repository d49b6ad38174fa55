// The records of a WARC file: https://iipc.github.io/warc-specifications/

import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { ArchiveFault, cutShort, damaged, type UnpackBudget } from '../archive.ts'
import { ByteReader, type Fields, readFields } from '../byte-reader.ts'
import { DigestCheck } from './digest.ts'

export const GZIP_MAGIC = '\x1f\x8b'
const MAX_STRAY_BYTES = 100
const CHUNK_BYTES = 128 * 1024

export interface WarcRecord {
  /** For messages. */
  name: string
  fields: Fields
  /** What is left unread of it is skipped, and checked all the same. */
  block: ByteReader
}

export async function* readRecords(
  file: AsyncIterable<Buffer>,
  budget: UnpackBudget,
): AsyncGenerator<WarcRecord> {
  const raw = new ByteReader(file)
  const isPacked = (await raw.peek(2)).toString('latin1') === GZIP_MAGIC
  const reader = isPacked ? new ByteReader(budget.count(gunzip(raw))) : raw
  try {
    for (let number = 1; await skipLineEnds(reader); number++) {
      const fields = await readHeader(reader, number)
      const url = targetOf(fields)
      const name = `record ${number}${url && ` (${url.slice(0, 200)})`}`
      const block = new ByteReader(readBlock(reader, fields, name))
      yield { name, fields, block }
      for await (const _ of block.rest());
      // Some writers miscount a request, of which nothing is kept.
      if (fields.get('warc-type') === 'request' && !/^(?:[\r\n]|WARC\/)/.test(String(await reader.peek(5))))
        await reader.line(MAX_STRAY_BYTES)
    }
  } finally {
    await reader.close()
    await raw.close()
  }
}

/** Version 1.0 of the standard had addresses in angle brackets, and wget writes them so. */
export function targetOf(fields: Fields, name = 'warc-target-uri'): string {
  return (fields.get(name) ?? '').replace(/^<(.*)>$/, '$1')
}

/** Two line ends close a record, but writers put more or fewer. Tells whether anything follows. */
async function skipLineEnds(reader: ByteReader): Promise<boolean> {
  for (;;) {
    const next = await reader.peek(4096)
    const count = next.findIndex((byte) => byte !== 10 && byte !== 13)
    if (count === 0 || next.length === 0) return count === 0
    await reader.read(count < 0 ? next.length : count)
  }
}

async function readHeader(reader: ByteReader, number: number): Promise<Fields> {
  const version = (await reader.line(32)).toString('latin1')
  if (!'WARC/'.startsWith(version.slice(0, 5))) {
    if (number === 1) throw new ArchiveFault('is not a WARC file, nor any other archive that can be imported')
    throw damaged(`record ${number - 1} does not end where it says`)
  }
  const fields = await readFields(reader)
  if (fields === undefined && (await reader.peek(1)).length === 0)
    throw cutShort(`it ends within the header of record ${number}`)
  if (fields === undefined || !/^\d{1,15}$/.test(fields.get('content-length') ?? ''))
    throw damaged(`the header of record ${number} is malformed`)
  return fields
}

async function* readBlock(reader: ByteReader, fields: Fields, name: string): AsyncGenerator<Buffer> {
  // wget gives a revisit the block digest of nothing, though the block holds the HTTP headers.
  const check =
    fields.get('warc-type') === 'revisit' ? undefined : DigestCheck.of(fields.get('warc-block-digest'))
  for (let left = Number(fields.get('content-length')); left > 0; ) {
    const chunk = await reader.read(left)
    if (chunk.length === 0) throw cutShort(`it ends within ${name}`)
    left -= chunk.length
    check?.update(chunk)
    yield chunk
  }
  if (check && !check.matches()) throw damaged(`${name} does not match its digest`)
}

async function* gunzip(raw: ByteReader): AsyncGenerator<Buffer> {
  const unpacker = createGunzip({ chunkSize: CHUNK_BYTES })
  let given = 0
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of raw.rest()) {
      given += chunk.length
      yield chunk
    }
  }
  try {
    yield* pipeline(counted, unpacker, () => {})
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    if (code === 'Z_BUF_ERROR') throw cutShort('its gzip data ends early')
    throw code.startsWith('Z_') ? damaged(`its gzip data is wrong (${message})`) : error
  }
  // zlib stops without a word at a zero after a member, and an unfinished download is often filled with them.
  if (unpacker.bytesWritten < given)
    throw damaged(`it has zeros at byte ${unpacker.bytesWritten}, where a record should start`)
}
