import { createHash, type Hash } from 'node:crypto'
import { toString as textOf } from 'uint8arrays/to-string'

/** Checks bytes against a digest such as `sha1:B2LT…`. Writers use base 32, hex and base 64. */
export class DigestCheck {
  readonly #hash: Hash
  readonly #stated: string

  private constructor(algorithm: string, stated: string) {
    this.#hash = createHash(algorithm)
    this.#stated = stated.replaceAll('=', '')
  }

  /** Undefined where there is no digest, or its algorithm is unknown. */
  static of(label = ''): DigestCheck | undefined {
    const [, algorithm, stated] = /^(md5|sha-?(?:1|256|384|512)):\s*(\S+)$/i.exec(label) ?? []
    return algorithm && stated ? new DigestCheck(algorithm.replace('-', ''), stated) : undefined
  }

  update(bytes: Uint8Array): void {
    this.#hash.update(bytes)
  }

  matches(): boolean {
    const digest = this.#hash.digest()
    return (
      [textOf(digest, 'base32'), digest.toString('hex')].includes(this.#stated.toLowerCase()) ||
      [textOf(digest, 'base64'), digest.toString('base64url')].includes(this.#stated)
    )
  }
}

export async function* through(
  chunks: AsyncIterable<Buffer>,
  check: DigestCheck | undefined,
): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    check?.update(chunk)
    yield chunk
  }
}
