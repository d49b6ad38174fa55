import { W2mError } from '../../model/errors.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { formatBytes } from '../../usage/units.ts'
import { MAX_ENTRIES } from '../listing/format.ts'

/** What one or more addresses gave. Its `chunks` can be read only until the next item is asked for. */
export interface Content {
  kind: 'content'
  urls: [PageUrl, ...PageUrl[]]
  contentType: string | undefined
  disposition?: string | undefined
  /** When it was captured, if the archive says. */
  savedAt: number | undefined
  size: number
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>
}

export type Item =
  Content | { kind: 'redirect'; url: PageUrl; to: PageUrl } | { kind: 'failure'; url: string; reason: string }

/** An archive that has been checked and indexed. Each address is among its items once. */
export interface Archive {
  title?: string | undefined
  /** A BCP 47 tag. */
  language?: string | undefined
  /** Of the file, or of all its parts. */
  bytes: number
  /** Of addresses. */
  count: number
  /** Addresses to start reading at, the best first. */
  starts: string[]
  items(): AsyncGenerator<Item>
  close(): Promise<void>
}

export interface OpenOptions {
  signal?: AbortSignal | undefined
  onChecked?: ((bytes: number, total: number) => void) | undefined
}

/** A fault of the archive as a whole. The text goes on from the file's name: "a.zim is cut short…". */
export class ArchiveFault extends W2mError {
  constructor(text: string) {
    super('bad-file', text)
  }
}

export const cutShort = (where: string): ArchiveFault =>
  new ArchiveFault(`is cut short: ${where}. Download or copy it again`)

export const damaged = (how: string): ArchiveFault =>
  new ArchiveFault(`is damaged or was altered: ${how}. Download or copy it again`)

export const explodes = (what: string, limit: number): ArchiveFault =>
  new ArchiveFault(`is refused as a decompression bomb: ${what} unpacks to more than ${formatBytes(limit)}`)

export function checkCount(count: number): void {
  if (count > MAX_ENTRIES)
    throw new ArchiveFault(`has ${count} entries, and a collection can list ${MAX_ENTRIES}`)
}

/** Gzip reaches 1,030 on a run of zeros. Sites shrink to a fifth or a twentieth. */
const MAX_RATIO = 200
const FREE_BYTES = 100_000_000

/** Counts what one reading of an archive unpacks, and stops it once that is out of all proportion. */
export class UnpackBudget {
  readonly #limit: number
  #spent = 0

  constructor(archiveBytes: number) {
    this.#limit = FREE_BYTES + MAX_RATIO * archiveBytes
  }

  spend(bytes: number): void {
    this.#spent += bytes
    if (this.#spent > this.#limit) throw explodes('it', this.#limit)
  }

  async *count(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.spend(chunk.length)
      yield chunk
    }
  }
}
