/** Words are kept as hashes, which saves making a string for each. Training passes a map to get them back. */
export type Spellings = Map<number, string>

const mix = (hash: number, code: number): number => (Math.imul(hash, 31) + code) & 0x3fffffff

export function hashOf(word: string): number {
  let hash = 0
  for (let index = 0; index < word.length; index++) hash = mix(hash, word.charCodeAt(index))
  return hash
}

/**
 * Adds the hashes of a text's first words, in lower case. A word ends at a digit, a sign or a change to upper
 * case, so `sideBar-2` is "side" and "bar". Chinese and Japanese give each pair of characters.
 */
export function addWords(text: string, maxWords: number, hashes: number[], spellings?: Spellings): void {
  const limit = hashes.length + maxWords
  let hash = 0
  let start = 0
  let previous = 0
  for (let index = 0; index <= text.length && hashes.length < limit; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0
    const isUpper = code >= 65 && code <= 90
    const isLetter = isUpper || (code >= 97 && code <= 122) || (code >= 0xc0 && code < 0x2000)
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
