import { pipeline, Readable, type Transform } from 'node:stream'
import {
  brotliDecompressSync,
  constants,
  createBrotliDecompress,
  createGunzip,
  createInflate,
  createInflateRaw,
  inflateRawSync,
} from 'node:zlib'
import { hasCode, W2mError } from '../../../model/errors.ts'
import { damaged, type UnpackBudget } from '../archive.ts'
import { ByteReader, type Fields, readFields } from '../byte-reader.ts'
import { DigestCheck, through } from './digest.ts'
import { GZIP_MAGIC, type WarcRecord } from './records.ts'

const MAX_LINE_BYTES = 8192
const MAX_ENCODINGS = 3
const TRIAL_BYTES = 256
const ZSTD_MAGIC = '\x28\xb5\x2f\xfd'

export interface Answer {
  status: number
  headers: Fields
}

/** Reads the HTTP status and headers that a block starts with. A `resource` record is a bare body. */
export async function readAnswer({ fields, block }: WarcRecord): Promise<Answer | undefined> {
  if (fields.get('warc-type') === 'resource')
    return { status: 200, headers: new Map([['content-type', fields.get('content-type') ?? '']]) }
  for (;;) {
    const [, status] =
      /^HTTP\/[\d.]+ +(\d{3})/.exec((await block.line(MAX_LINE_BYTES)).toString('latin1')) ?? []
    if (status === undefined) return undefined
    const headers = (await readFields(block)) ?? new Map()
    if (Number(status) >= 200) return { status: Number(status), headers }
  }
}

/**
 * The body as a browser would have it. Throws `bad-encoding` if the origin sent it broken, which spoils this
 * answer alone, and an `ArchiveFault` if it does not match its digest.
 */
export async function* readPayload(
  record: WarcRecord,
  { headers }: Answer,
  budget: UnpackBudget,
): AsyncGenerator<Buffer> {
  // The standard has the digest taken without the chunks' framing, but most writers include it.
  const label = record.fields.get('warc-payload-digest')
  const framedCheck = DigestCheck.of(label)
  const framed = new ByteReader(through(record.block.rest(), framedCheck))
  // Some writers store a body decoded and leave its headers as they were, so the bytes decide.
  const isChunked =
    /chunked/i.test(headers.get('transfer-encoding') ?? '') &&
    /^[\da-f]{1,12} *(?:;.*)?\r?\n/i.test((await framed.peek(TRIAL_BYTES)).toString('latin1'))
  const plainCheck = isChunked ? DigestCheck.of(label) : undefined
  const plain = isChunked ? new ByteReader(through(unchunk(framed), plainCheck)) : framed

  let broken: unknown
  try {
    let body = plain
    for (const encoding of (headers.get('content-encoding') ?? '').split(',', MAX_ENCODINGS).reverse()) {
      const decoder = decoderFor(encoding.trim().toLowerCase(), await body.peek(TRIAL_BYTES))
      if (decoder) body = new ByteReader(budget.count(decode(body, decoder)))
    }
    yield* body.rest()
    for await (const _ of plain.rest());
  } catch (error) {
    if (!hasCode(error, 'bad-encoding')) throw error
    broken = error
  }
  for await (const _ of framed.rest());
  // A block digest covers the same bytes, and writers agree on how to take it.
  const isCovered =
    DigestCheck.of(record.fields.get('warc-block-digest')) || record.fields.has('warc-truncated')
  if (!isCovered && framedCheck?.matches() === false && !plainCheck?.matches())
    throw damaged(`${record.name} does not match its digest`)
  if (broken) throw broken
}

async function* unchunk(reader: ByteReader): AsyncGenerator<Buffer> {
  const broken = (): Error => new W2mError('bad-encoding', 'its chunks are broken or incomplete')
  for (;;) {
    const [size] = /^[\da-f]{1,12}\b/i.exec((await reader.line(MAX_LINE_BYTES)).toString('latin1')) ?? []
    if (size === undefined) throw broken()
    let left = Number.parseInt(size, 16)
    if (left === 0) return
    while (left > 0) {
      const chunk = await reader.read(left)
      if (chunk.length === 0) throw broken()
      left -= chunk.length
      yield chunk
    }
    await reader.line(2)
  }
}

function decoderFor(encoding: string, start: Buffer): Transform | undefined {
  const text = start.toString('latin1')
  if (start.length === 0) return undefined
  if (/^(?:x-)?gzip$/.test(encoding) && text.startsWith(GZIP_MAGIC)) return createGunzip()
  if (encoding === 'br' && unpacks(brotliDecompressSync, start, constants.BROTLI_OPERATION_FLUSH))
    return createBrotliDecompress()
  if (encoding === 'deflate' && text.startsWith('x')) return createInflate()
  if (encoding === 'deflate' && unpacks(inflateRawSync, start, constants.Z_SYNC_FLUSH))
    return createInflateRaw()
  if (encoding === 'zstd' && text.startsWith(ZSTD_MAGIC))
    throw new W2mError('bad-encoding', 'it is encoded as zstd, which cannot be read')
  return undefined
}

/** For the encodings that have no signature. */
function unpacks(unpack: typeof inflateRawSync, start: Buffer, finishFlush: number): boolean {
  try {
    unpack(start, { finishFlush, maxOutputLength: 1 })
    return true
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE'
  }
}

/** When this ends, `input` is no longer being read, so that the caller can read the rest for its digest. */
async function* decode(input: ByteReader, decoder: Transform): AsyncGenerator<Buffer> {
  let inputFault: unknown
  let reading: Promise<unknown> = Promise.resolve()
  const source = new Readable({
    read() {
      reading = input.read().then(
        (chunk) => this.push(chunk.length > 0 ? chunk : null),
        (error) => {
          inputFault = error
          this.destroy(error)
        },
      )
    },
  })
  let isBroken = false
  try {
    yield* pipeline(source, decoder, () => {})
  } catch {
    isBroken = true
  } finally {
    source.destroy()
    await reading
  }
  if (inputFault) throw inputFault
  if (isBroken) throw new W2mError('bad-encoding', 'its compressed body is broken or incomplete')
}
