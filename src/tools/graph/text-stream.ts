import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { textFileError, userTextDecoder } from '../../files/user-text.ts'

const CHUNK_BYTES = 1 << 20

/** The text of a file of any size, piece by piece. A name that ends in `.gz` is decompressed. */
export async function* streamText(path: string): AsyncGenerator<string> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES })
  const chunks = /\.gz$/i.test(path)
    ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : file
  let decoder: ReturnType<typeof userTextDecoder> | undefined
  try {
    for await (const chunk of chunks) {
      decoder ??= userTextDecoder(chunk)
      yield decoder.decode(chunk, { stream: true })
    }
    yield decoder?.decode() ?? ''
  } catch (error) {
    throw textFileError(path, error)
  }
}
