/** What can move a cursor, forge a line, or turn text around: controls, separators and direction marks. */
const HARMFUL = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu

/** Makes a stranger's text safe for a terminal. Inside a JSON string, the result reads back unchanged. */
export function harmless(text: string): string {
  return text.replace(HARMFUL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}
