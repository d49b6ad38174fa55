/** Some sites send tens of kilobytes of cookies and policies; Node's own limit is 16 KB. */
export const MAX_HEADER_BYTES = 128 * 1024

const LF = 0x0a
const CR = 0x0d
const NOTHING = Buffer.alloc(0)

/** Any 1xx but 101, after which the bytes are no longer HTTP. */
const INTERIM = /^\s*HTTP\/\d\.\d 1(?!01)\d\d/

/**
 * Mends the status line and headers of one answer, where browsers are lenient and undici's parser is
 * not. The body, and whatever is not HTTP, passes untouched.
 */
export class AnswerHead {
  /** Whether the origin has sent any byte of this answer. */
  hasBegun = false
  #isOver = false
  #held: Buffer[] = []
  #heldBytes = 0
  #isLineEmpty = false
  readonly #ending: string

  /**
   * With `isLast`, the head tells the parser to close the socket after this answer. The request does not say
   * `Connection: close`, since an origin that refuses an upload early would close at once, and its answer be lost.
   */
  constructor(isLast = false) {
    this.#ending = isLast ? 'Connection: close\r\n\r\n' : '\r\n'
  }

  /** Takes the next bytes from the origin, and gives those that are ready for the parser. */
  take(chunk: Buffer): Buffer {
    this.hasBegun = true
    let rest = chunk
    while (!this.#isOver && rest.length > 0) {
      const end = this.#endIn(rest)
      const part = rest.subarray(0, end)
      this.#held.push(part)
      this.#heldBytes += part.length
      if (end === undefined) return this.#isHopeless() ? this.flush() : NOTHING
      const head = Buffer.concat(this.#held.splice(0)).toString('latin1')
      rest = rest.subarray(end)
      this.#isLineEmpty = false
      if (INTERIM.test(head) && this.#heldBytes <= MAX_HEADER_BYTES) continue
      this.#isOver = true
      return Buffer.concat([Buffer.from(mended(head).slice(0, -2) + this.#ending, 'latin1'), rest])
    }
    return rest
  }

  /** Gives up, and leaves the parser to name the fault in what was held back. */
  flush(): Buffer {
    this.#isOver = true
    return Buffer.concat(this.#held.splice(0))
  }

  /** The place just past the empty line that ends the head. */
  #endIn(bytes: Buffer): number | undefined {
    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index]
      if (byte === LF && this.#isLineEmpty) return index + 1
      if (byte !== CR) this.#isLineEmpty = byte === LF
    }
    return undefined
  }

  /** Another protocol's greeting may never have an empty line, and must not wait for the time limit. */
  #isHopeless(): boolean {
    const start = this.#held[0]?.toString('latin1', 0, 5).trimStart() ?? ''
    return this.#heldBytes > MAX_HEADER_BYTES || !'HTTP/'.startsWith(start)
  }
}

/** RFC 9112 sections 2.2 and 5.2 allow a bare LF and folded lines, and RFC 9110 section 8.6 a repeated length. */
function mended(head: string): string {
  const lines = head.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/)
  const isLength = (line: string): boolean => /^content-length:/i.test(line)
  const lengths = lines.filter(isLength).flatMap((line) => line.slice(line.indexOf(':') + 1).split(','))
  const distinct = new Set(lengths.map((length) => length.trim()))
  // Lengths that differ stay, and are refused: no one can tell where such a body ends.
  if (lengths.length < 2 || distinct.size > 1) return lines.join('\r\n')
  const others = lines.filter((line) => !isLength(line))
  return others.toSpliced(lines.findIndex(isLength), 0, `Content-Length: ${[...distinct][0]}`).join('\r\n')
}
