const { charCodeAt } = String.prototype

/**
 * For loops over a text's characters. A page's strings come in so many of V8's inner forms that
 * `text.charCodeAt` would be looked up afresh for each character.
 */
export const codeAt = (text: string, index: number): number => charCodeAt.call(text, index)

/** Adds a character to a hash. 30 bits keep it a small integer to V8. */
export const mix = (hash: number, code: number): number => (Math.imul(hash, 31) + code) & 0x3fffffff

export function hashOf(text: string): number {
  let hash = 0
  for (let index = 0, { length } = text; index < length; index++) hash = mix(hash, codeAt(text, index))
  return hash
}
