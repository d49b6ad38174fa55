/** Reads a stream by lines and by counts of bytes. */
export class ByteReader {
  readonly #source: AsyncIterator<Buffer>
  #held: Buffer = Buffer.alloc(0)

  constructor(source: AsyncIterable<Buffer>) {
    this.#source = source[Symbol.asyncIterator]()
  }

  /** Up to `count` of the next bytes, which stay unread. Fewer mean that the stream ends there. */
  async peek(count: number): Promise<Buffer> {
    while (this.#held.length < count && (await this.#fill()));
    return this.#held.subarray(0, count)
  }

  /** The next line with its end. It has none if the stream ends first, or if `maxBytes` do. */
  async line(maxBytes: number): Promise<Buffer> {
    let end = this.#held.indexOf(10)
    while (end < 0 && this.#held.length < maxBytes && (await this.#fill())) end = this.#held.indexOf(10)
    return this.#cut(end < 0 ? maxBytes : Math.min(end + 1, maxBytes))
  }

  /** The next bytes, at most `maxBytes`. Empty only at the end. */
  async read(maxBytes = Number.POSITIVE_INFINITY): Promise<Buffer> {
    await this.peek(1)
    return this.#cut(maxBytes)
  }

  async *rest(): AsyncGenerator<Buffer> {
    for (let chunk = await this.read(); chunk.length > 0; chunk = await this.read()) yield chunk
  }

  async close(): Promise<void> {
    await this.#source.return?.()
  }

  #cut(count: number): Buffer {
    const bytes = this.#held.subarray(0, count)
    this.#held = this.#held.subarray(bytes.length)
    return bytes
  }

  async #fill(): Promise<boolean> {
    const { done, value } = await this.#source.next()
    if (!done) this.#held = this.#held.length > 0 ? Buffer.concat([this.#held, value]) : value
    return !done
  }
}

const MAX_FIELDS_BYTES = 256 * 1024

/** Names are in lower case. Of one name, the first counts. */
export type Fields = Map<string, string>

/** Reads `Name: value` lines up to an empty one, as WARC and HTTP have them. Undefined if none comes, unless it may be left out. */
export async function readFields(reader: ByteReader, mayJustEnd = false): Promise<Fields | undefined> {
  let text = ''
  for (let left = MAX_FIELDS_BYTES; ; ) {
    const line = await reader.line(left)
    if (line.length === 0 && mayJustEnd) break
    if (line.at(-1) !== 10) return undefined
    if (line.length === 1 || (line.length === 2 && line[0] === 13)) break
    text += line.toString()
    left -= line.length
  }
  const fields: Fields = new Map()
  for (const line of text.replace(/\r?\n[ \t]/g, ' ').split('\n')) {
    const colon = line.indexOf(':')
    const name = line.slice(0, colon).trim().toLowerCase()
    if (colon > 0 && !fields.has(name)) fields.set(name, line.slice(colon + 1).trim())
  }
  return fields
}

export async function bytesOf(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<Buffer> {
  const all: Uint8Array[] = []
  for await (const chunk of chunks) all.push(chunk)
  return Buffer.concat(all)
}
