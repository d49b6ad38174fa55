import { constants, createBrotliDecompress, createUnzip } from 'node:zlib'
import { SNIFF_BYTES } from './limits.ts'
import type { BodyTest } from './request.ts'

/** Reads just enough of a body to test its first bytes. If they pass, gives the whole body, still encoded. */
export async function sniff(
  chunks: AsyncGenerator<Buffer>,
  contentEncoding: string | undefined,
  test: BodyTest,
): Promise<AsyncIterable<Buffer> | undefined> {
  let start = Buffer.alloc(0)
  while (start.length < SNIFF_BYTES) {
    const { done, value } = await chunks.next()
    if (done) break
    start = Buffer.concat([start, value])
  }
  if (!test(await decodeStart(start, contentEncoding))) return undefined
  return (async function* () {
    yield start
    yield* chunks
  })()
}

/** Takes one chunk from the decoder, so that a few bytes cannot inflate without limit. */
async function decodeStart(start: Buffer, contentEncoding = ''): Promise<Buffer> {
  if (!/br|gzip|deflate/i.test(contentEncoding)) return start
  const decoder = /br/i.test(contentEncoding)
    ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
    : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH })
  try {
    for await (const chunk of decoder.end(start)) return chunk
  } catch {
    // Bytes that cannot be decoded are of no known format.
  }
  return Buffer.alloc(0)
}
