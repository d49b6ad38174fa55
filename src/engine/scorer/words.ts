import { codeAt, mix } from '../parse/characters.ts'

/** Words are kept as hashes, which saves making a string for each. Training passes a map to get them back. */
export type Spellings = Map<number, string>

/**
 * Adds the hashes of a text's first words, in lower case. A word ends at a digit, a sign or a change to upper
 * case, so `sideBar-2` is "side" and "bar". Chinese and Japanese give each pair of characters.
 */
export function addWords(text: string, maxWords: number, hashes: number[], spellings?: Spellings): void {
  const limit = hashes.length + maxWords
  const { length } = text
  let hash = 0
  let start = 0
  let previous = 0
  for (let index = 0; index <= length && hashes.length < limit; index++) {
    const code = index < length ? codeAt(text, index) : 0
    if (code >= 97 && code <= 122) {
      hash = mix(hash, code)
      previous = code
      continue
    }
    const isUpper = code >= 65 && code <= 90
    const isLetter = isUpper || (code >= 0xc0 && code < 0x2000)
    if (!isLetter || (isUpper && previous >= 97)) {
      if (index - start > 1) {
        hashes.push(hash)
        spellings?.set(
          hash,
          text.slice(start, index).replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
        )
      }
      hash = 0
      start = isLetter ? index : index + 1
    }
    if (isLetter) hash = mix(hash, isUpper ? code + 32 : code)
    else if (code >= 0x3040 && code < 0xd7b0 && previous >= 0x3040 && previous < 0xd7b0) {
      hashes.push(mix(previous, code))
      spellings?.set(mix(previous, code), text.slice(index - 1, index + 1))
    }
    previous = code
  }
}

/** A weight for each of some words. A page looks up thousands, so they are in typed arrays and not a `Map`. */
export class WordWeights {
  /** Each word is in the first free slot from its own. -1 is free. */
  private readonly words: Int32Array
  private readonly weights: Float64Array

  constructor(weights: Map<number, number>) {
    const slots = 4 << (32 - Math.clz32(weights.size))
    this.words = new Int32Array(slots).fill(-1)
    this.weights = new Float64Array(slots)
    for (const word of weights.keys()) {
      const slot = this.slotOf(word)
      this.words[slot] = word
      this.weights[slot] = weights.get(word) as number
    }
  }

  /** A word that has no weight adds nothing. */
  sum(words: number[]): number {
    let sum = 0
    for (let index = 0; index < words.length; index++)
      sum += this.weights[this.slotOf(words[index] as number)] as number
    return sum
  }

  /** The union of the weights, taken as sets of bits. */
  bitsOf(words: number[]): number {
    let bits = 0
    for (let index = 0; index < words.length; index++)
      bits |= this.weights[this.slotOf(words[index] as number)] as number
    return bits
  }

  private slotOf(word: number): number {
    const { words } = this
    const mask = words.length - 1
    let slot = (Math.imul(word, 0x9e3779b1) >>> 12) & mask
    while (words[slot] !== word && words[slot] !== -1) slot = (slot + 1) & mask
    return slot
  }
}
