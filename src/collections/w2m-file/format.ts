import { createHash } from 'node:crypto'
import type { FileHandle } from 'node:fs/promises'
import { z } from 'zod'
import { type CollectionRoot, MAX_ROOT_CHARS } from '../../model/collection/root.ts'
import { messageOf } from '../../model/errors.ts'
import { digestBytes, formatDigest, isSnapshotId } from '../../model/snapshot/ids.ts'
import { BODY_ENCODINGS, type PackedBody } from '../../model/snapshot/packed-body.ts'
import { MAX_ROW_BYTES } from '../../replication/messages.ts'
import { ArchiveFault, cutShort } from '../archives/archive.ts'
import { ByteReader } from '../archives/byte-reader.ts'
import { verifyRoot } from '../signed-root.ts'

// docs/protocol.md has the layout.

/** As in PNG, these bytes show a transfer that took the file for text. */
const MAGIC = Buffer.from('\x89W2M\r\n\x1a\n', 'latin1')
const END = Buffer.from('\x89W2M-END', 'latin1')
const FILE_FORMAT = 1
const PREAMBLE_BYTES = MAGIC.length + 2 + 4
const MAX_HEADER_BYTES = 8 * MAX_ROOT_CHARS
const BODY_HEAD_BYTES = 1 + 4 + 20
const TRAILER_BYTES = 32 + END.length
const CHUNK_BYTES = 256 * 1024

/** The version that a partial file builds on. */
export interface Base {
  version: string
  sequence: number
}

export interface Header {
  root: CollectionRoot
  since?: Base | undefined
}

const headerSchema = z.object({
  root: z.object({ text: z.string(), signature: z.base64() }),
  since: z.object({ version: z.string().refine(isSnapshotId), sequence: z.int() }).optional(),
})

/** `start` is a file's first bytes as Latin-1. A mangled file counts, so that its error can say what happened. */
export function isW2mFile(start: string): boolean {
  return /^[^ -~]{1,3}W2M/.test(start)
}

export const altered = (cause: string): ArchiveFault =>
  new ArchiveFault(`is damaged or altered: ${cause}. Download or copy it again`)

export async function* encodeFile(
  { root, since }: Header,
  bodies: AsyncIterable<PackedBody>,
): AsyncGenerator<Buffer> {
  const signed = { text: root.signed.text, signature: Buffer.from(root.signed.signature).toString('base64') }
  const header = Buffer.from(JSON.stringify({ root: signed, since }))
  const preamble = Buffer.concat([MAGIC], PREAMBLE_BYTES)
  preamble.writeUInt16BE(FILE_FORMAT, MAGIC.length)
  preamble.writeUInt32BE(header.length, MAGIC.length + 2)
  const sum = createHash('sha256')
  let parts: Uint8Array[] = [preamble, header]
  let size = 0
  const flush = (): Buffer => {
    const chunk = Buffer.concat(parts)
    sum.update(chunk)
    parts = []
    size = 0
    return chunk
  }
  for await (const { digest, encoding, bytes } of bodies) {
    const head = Buffer.alloc(BODY_HEAD_BYTES)
    head.writeUInt8(BODY_ENCODINGS.indexOf(encoding))
    head.writeUInt32BE(bytes.length, 1)
    head.set(digestBytes(digest), 5)
    parts.push(head, bytes)
    size += head.length + bytes.length
    if (size >= CHUNK_BYTES) yield flush()
  }
  yield flush()
  yield Buffer.concat([sum.digest(), END])
}

/** An open `.w2m` file whose two ends and signature are sound. */
export class W2mFile {
  private constructor(
    private readonly file: FileHandle,
    readonly size: number,
    readonly header: Header,
    private readonly head: Buffer,
    private readonly sum: Buffer,
  ) {}

  static async open(file: FileHandle): Promise<W2mFile> {
    const { size } = await file.stat()
    const read = async (at: number, count: number): Promise<Buffer> =>
      (await file.read(Buffer.alloc(count), 0, count, at)).buffer
    if (size < PREAMBLE_BYTES + TRAILER_BYTES) throw cutShort('it ends in its header')
    const preamble = await read(0, PREAMBLE_BYTES)
    if (!preamble.subarray(0, MAGIC.length).equals(MAGIC))
      throw altered('its first bytes are changed, as by a transfer that took it for text')
    const format = preamble.readUInt16BE(MAGIC.length)
    if (format !== FILE_FORMAT)
      throw new ArchiveFault(
        `has format ${format}, and this w2m reads format ${FILE_FORMAT}: it needs a newer w2m, or is damaged`,
      )
    const trailer = await read(size - TRAILER_BYTES, TRAILER_BYTES)
    if (!trailer.subarray(-END.length).equals(END)) throw cutShort('its last bytes are not its end mark')
    const headerBytes = preamble.readUInt32BE(MAGIC.length + 2)
    if (headerBytes > Math.min(MAX_HEADER_BYTES, size - PREAMBLE_BYTES - TRAILER_BYTES))
      throw altered('its header is too long')
    const head = await read(0, PREAMBLE_BYTES + headerBytes)
    const header = decodeHeader(head.subarray(PREAMBLE_BYTES))
    return new W2mFile(file, size, header, head, trailer.subarray(0, -END.length))
  }

  /** Each with the place where it ends. Their digests are not checked; the file's own sum is, after the last. */
  async *bodies(): AsyncGenerator<{ body: PackedBody; end: number }> {
    const sum = createHash('sha256').update(this.head)
    const last = this.size - TRAILER_BYTES
    const reader = new ByteReader(this.#chunks(this.head.length, last))
    const take = async (count: number): Promise<Buffer> => {
      if ((await reader.peek(count)).length < count) throw altered('its last body runs past its end')
      const bytes = count > 0 ? await reader.read(count) : Buffer.alloc(0)
      sum.update(bytes)
      return bytes
    }
    for (let at = this.head.length; at < last; ) {
      const head = await take(BODY_HEAD_BYTES)
      const [encoding, length] = [BODY_ENCODINGS[head.readUInt8()], head.readUInt32BE(1)]
      if (encoding === undefined || length > MAX_ROW_BYTES) throw altered(`there is no body at byte ${at}`)
      at += BODY_HEAD_BYTES + length
      yield { body: { digest: formatDigest(head.subarray(5)), encoding, bytes: await take(length) }, end: at }
    }
    if (!sum.digest().equals(this.sum)) throw altered('it does not match its checksum')
  }

  async *#chunks(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end; ) {
      const count = Math.min(CHUNK_BYTES, end - at)
      const { buffer, bytesRead } = await this.file.read(Buffer.allocUnsafe(count), 0, count, at)
      if (bytesRead === 0) throw cutShort('it shrank while it was read')
      at += bytesRead
      yield buffer.subarray(0, bytesRead)
    }
  }
}

function decodeHeader(bytes: Buffer): Header {
  let fields: z.infer<typeof headerSchema>
  try {
    fields = headerSchema.parse(JSON.parse(bytes.toString()))
  } catch {
    throw altered('its header cannot be read')
  }
  try {
    const signature = Uint8Array.from(Buffer.from(fields.root.signature, 'base64'))
    return { root: verifyRoot({ text: fields.root.text, signature }), since: fields.since }
  } catch (error) {
    throw altered(messageOf(error))
  }
}
