// SHA-256 and SHA-512 (FIPS 180-4), for origins without WebCrypto. They are written here because
// @noble/hashes takes the bundle to 12 KB. Only public bytes are hashed, so timing does not matter.

type Eight<Word> = [Word, Word, Word, Word, Word, Word, Word, Word]

const PRIMES: bigint[] = []
for (let number = 2n; PRIMES.length < 80; number++) {
  if (PRIMES.every((prime) => number % prime !== 0n)) PRIMES.push(number)
}

const low64 = (word: bigint): bigint => BigInt.asUintN(64, word)
const high32 = (word: bigint): number => Number(word >> 32n)

/** The first 64 bits of the fraction of a root, which is how the standard defines its constants. */
function fractionOfRoot(prime: bigint, degree: bigint): bigint {
  let root = 0n
  for (let bit = 1n << 68n; bit > 0n; bit >>= 1n) {
    if ((root + bit) ** degree <= prime << (64n * degree)) root += bit
  }
  return low64(root)
}

const START_512 = PRIMES.slice(0, 8).map((prime) => fractionOfRoot(prime, 2n))
const ROUNDS_512 = PRIMES.map((prime) => fractionOfRoot(prime, 3n))
const ROUNDS_256 = Int32Array.from(ROUNDS_512.slice(0, 64), high32)

/** Adds a one bit, zeros, and the length in bits, which has the last eighth of a chunk. */
function pad(message: Uint8Array, chunkBytes: number): DataView {
  const padded = new Uint8Array(Math.ceil((message.length + 1 + chunkBytes / 8) / chunkBytes) * chunkBytes)
  padded.set(message)
  padded[message.length] = 0x80
  const view = new DataView(padded.buffer)
  view.setUint32(padded.length - 8, message.length >>> 29)
  view.setUint32(padded.length - 4, message.length << 3)
  return view
}

export function sha256(message: Uint8Array): Uint8Array {
  const turn = (word: number, bits: number): number => (word >>> bits) | (word << (32 - bits))
  const view = pad(message, 64)
  const words = new Int32Array(64)
  const back = (index: number): number => words[index] as number
  let state = START_512.map(high32)
  for (let at = 0; at < view.byteLength; at += 64) {
    let [a, b, c, d, e, f, g, h] = state as Eight<number>
    for (let round = 0; round < 64; round++) {
      if (round < 16) words[round] = view.getInt32(at + 4 * round)
      else {
        const x = back(round - 15)
        const y = back(round - 2)
        const mixed = (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10))
        words[round] = back(round - 16) + back(round - 7) + mixed
      }
      const choice = (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g))
      const majority = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))
      const sum = h + choice + (ROUNDS_256[round] as number) + back(round)
      ;[a, b, c, d, e, f, g, h] = [(sum + majority) | 0, a, b, c, (d + sum) | 0, e, f, g]
    }
    state = [a, b, c, d, e, f, g, h].map((word, index) => (word + (state[index] as number)) | 0)
  }
  return Uint8Array.from(
    { length: 32 },
    (_, index) => (state[index >> 2] as number) >> (24 - 8 * (index & 3)),
  )
}

/** BigInt is slow, but this hashes one short record for each page. */
export function sha512(message: Uint8Array): Uint8Array<ArrayBuffer> {
  const turn = (word: bigint, bits: bigint): bigint => (word >> bits) | (word << (64n - bits))
  const view = pad(message, 128)
  const words: bigint[] = []
  const back = (index: number): bigint => words[index] as bigint
  const half = (at: number): bigint => BigInt(view.getUint32(at))
  let state = START_512
  for (let at = 0; at < view.byteLength; at += 128) {
    let [a, b, c, d, e, f, g, h] = state as Eight<bigint>
    for (let round = 0; round < 80; round++) {
      if (round < 16) words[round] = (half(at + 8 * round) << 32n) | half(at + 8 * round + 4)
      else {
        const x = back(round - 15)
        const y = back(round - 2)
        const mixed = (turn(x, 1n) ^ turn(x, 8n) ^ (x >> 7n)) + (turn(y, 19n) ^ turn(y, 61n) ^ (y >> 6n))
        words[round] = low64(back(round - 16) + back(round - 7) + mixed)
      }
      const choice = (turn(e, 14n) ^ turn(e, 18n) ^ turn(e, 41n)) + ((e & f) ^ (~e & g))
      const majority = (turn(a, 28n) ^ turn(a, 34n) ^ turn(a, 39n)) + ((a & b) ^ (a & c) ^ (b & c))
      const sum = h + choice + (ROUNDS_512[round] as bigint) + back(round)
      ;[a, b, c, d, e, f, g, h] = [low64(sum + majority), a, b, c, low64(d + sum), e, f, g]
    }
    state = [a, b, c, d, e, f, g, h].map((word, index) => low64(word + (state[index] as bigint)))
  }
  return Uint8Array.from({ length: 64 }, (_, index) =>
    Number(((state[index >> 3] as bigint) >> BigInt(56 - 8 * (index & 7))) & 255n),
  )
}
