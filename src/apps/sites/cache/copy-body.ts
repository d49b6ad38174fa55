import { PassThrough, type Readable } from 'node:stream'
import { MAX_BODY_BYTES } from './stored-answer.ts'

/** For all bodies that are being copied, or that wait for a slow visitor. Past it, a body only passes through. */
const MAX_BYTES_UNDER_WAY = 64_000_000

let bytesUnderWay = 0

/**
 * Copies a body while it streams to its visitor. It is read at the origin's pace, so that a slow visitor
 * does not hold up those who wait for the copy. `copy` is nothing if the body is too large or breaks off.
 */
export function copyBody(source: Readable): { body: Readable; copy: Promise<Uint8Array | undefined> } {
  const body = new PassThrough()
  const chunks: Buffer[] = []
  let size = 0
  // Whoever reads the body sees its error. One that nobody reads must not end the process.
  body.on('error', () => {})
  body.once('close', () => {
    bytesUnderWay -= size
    source.destroy()
  })
  const copy = new Promise<Uint8Array | undefined>((resolve) => {
    const end = (): void => {
      resolve(new Uint8Array(Buffer.concat(chunks.splice(0))))
      body.end()
    }
    const take = (chunk: Buffer): void => {
      if (body.destroyed) return
      body.write(chunk)
      chunks.push(chunk)
      size += chunk.length
      bytesUnderWay += chunk.length
      if (size <= MAX_BODY_BYTES && bytesUnderWay <= MAX_BYTES_UNDER_WAY) return
      chunks.length = 0
      resolve(undefined)
      source.off('data', take).off('end', end).pipe(body)
    }
    source.on('data', take).once('end', end)
    source.once('error', (error) => body.destroy(error)).once('close', () => resolve(undefined))
  })
  return { body, copy }
}
