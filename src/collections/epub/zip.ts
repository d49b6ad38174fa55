import { once } from 'node:events'
import { type PassThrough, Readable } from 'node:stream'
import { ZipFile } from 'yazl'

export interface BookFile {
  path: string
  bytes: Uint8Array
  /** For what is compressed already. */
  isStored?: boolean
}

/** Zips files as EPUB wants them, one at a time, as fast as the result is read. */
export function zipBook(files: AsyncIterable<BookFile>, modified: Date): Readable {
  const zip = new ZipFile()
  const output = zip.outputStream as PassThrough
  const options = { mtime: modified, forceDosTimestamp: true }
  // It must come first, uncompressed and with no extra field, so that it can be seen at a fixed place.
  zip.addBuffer(Buffer.from('application/epub+zip'), 'mimetype', { ...options, compress: false })
  const closed = new AbortController()
  output.once('close', () => closed.abort())
  async function addAll(): Promise<void> {
    for await (const { path, bytes, isStored } of files) {
      // The library keeps each source until the end, and one that has been read holds no bytes.
      const source = new Readable()
      source.push(bytes)
      source.push(null)
      zip.addReadStream(source, path, { ...options, compress: !isStored })
      await once(source, 'end', { signal: closed.signal })
    }
    zip.end()
  }
  zip.on('error', (error) => output.destroy(error))
  addAll().catch((error) => output.destroy(error))
  return output
}
