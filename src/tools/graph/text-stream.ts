import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { TextDecoder } from '@exodus/bytes/encoding.js'
import { decodeUserText, fileError, userTextEncoding } from '../../files/user-text.ts'
import { W2mError } from '../../model/errors.ts'

const CHUNK_BYTES = 1 << 20

/** The text of a file of any size, piece by piece. A name that ends in `.gz` is decompressed. */
export async function* streamText(path: string): AsyncGenerator<string> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES })
  const chunks = /\.gz$/i.test(path)
    ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : file
  let decoder: InstanceType<typeof TextDecoder> | undefined
  try {
    for await (const chunk of chunks) {
      decoder ??= decoderFor(chunk, path)
      yield decoder.decode(chunk, { stream: true })
    }
    yield decoder?.decode() ?? ''
  } catch (error) {
    if (error instanceof W2mError) throw error
    if (error instanceof TypeError)
      throw new W2mError('bad-file', `${path}: its charset changes midway; save the file as UTF-8`)
    throw fileError(path, error)
  }
}

function decoderFor(first: Buffer, path: string): InstanceType<typeof TextDecoder> {
  // This refuses, with the line, what is no text at all. The chunk may end inside a character.
  decodeUserText(first.subarray(0, first.lastIndexOf('\n') + 1 || undefined), path)
  return new TextDecoder(userTextEncoding(first), { fatal: true })
}
