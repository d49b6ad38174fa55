/**
 * - `word`: of a script that has spaces.
 * - `compound`: such as `os.path.join`, `mod_ssl` or `C++`. Its words follow it, and so do its `piece`s: `path.join`.
 * - `character` and `pair`: of a script without spaces, where no rule tells where a word ends.
 * - `hump`: the `Root` of `DocumentRoot`.
 */
export type WordKind = 'word' | 'compound' | 'piece' | 'character' | 'pair' | 'hump'

export interface Word {
  /** In lower case and NFKC, with its accents. */
  text: string
  kind: WordKind
  start: number
  end: number
  /** How much of a whole word or compound it is, from 0 to 1. */
  share: number
}

/** Longer ones are hashes and the like. */
export const MAX_WORD_CHARS = 64

/** Korean has spaces, but joins its particles to the word before. */
const UNSPACED_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
const UNSPACED = `[[${UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join('')}ーｰ〆]&&[\\p{L}\\p{Nl}]]`
const CHARACTER = `${UNSPACED}[\\p{M}ﾞﾟ]{0,4}`
const LETTER = `[[\\p{L}\\p{N}]--${UNSPACED}]`
const WORD = `${LETTER}[${LETTER}\\p{M}\\u200c\\u200d]{0,999}`
const RUNS = new RegExp(
  `((?:${CHARACTER}){1,999})|_{0,2}${WORD}(?:(?:[.\\-]?_{1,4}|_{1,2}\\.|[.\\-]|::)${WORD}){0,15}(?:_{1,2}|(?:\\+\\+|#)(?!${LETTER}))?`,
  'gv',
)
const CHARACTERS = new RegExp(CHARACTER, 'gv')
const WORDS = new RegExp(WORD, 'gv')
const ONE_WORD = new RegExp(`^${WORD}$`, 'v')
const ASCII = /^[ -~]*$/

/** Cuts text into what can be searched for, in the order of their starts within each run. */
export function wordsIn(text: string): Word[] {
  const words: Word[] = []
  const add = (raw: string, kind: WordKind, start: number, share: number): void => {
    const word = normalise(raw)
    if (word !== '' && word.length <= MAX_WORD_CHARS)
      words.push({ text: word, kind, start, end: start + raw.length, share })
  }
  const addWord = (raw: string, start: number, share: number): void => {
    add(raw, 'word', start, share)
    if (!/[a-z][A-Z]|[A-Z]{2}[a-z]{2}/.test(raw) || raw.length > MAX_WORD_CHARS) return
    const humps = [...raw.matchAll(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)]
    for (const hump of humps) add(hump[0], 'hump', start + hump.index, share / humps.length)
  }
  for (const { 0: run, 1: unspaced, index } of text.matchAll(RUNS)) {
    if (unspaced) {
      let before = ''
      for (const { 0: character, index: at } of run.matchAll(CHARACTERS)) {
        if (before) add(before + character, 'pair', index + at - before.length, 1)
        add(character, 'character', index + at, 1)
        before = character
      }
    } else if (!/[._:+#-]/.test(run)) addWord(run, index, 1)
    else {
      const parts = [...run.matchAll(WORDS)]
      add(run, 'compound', index, 1)
      for (const [piece, at] of piecesOf(run)) add(piece, 'piece', index + at, piece.length / run.length)
      for (const part of parts) addWord(part[0], index + part.index, 1 / Math.max(2, parts.length))
    }
  }
  return words
}

/** One term for all of a short title or query, by which the one finds the other. */
export function wholeOf(words: Word[]): string | undefined {
  const parts = words.filter(({ kind }) => kind === 'word' || kind === 'character').map(({ text }) => text)
  const whole = parts.join('+')
  return parts.length > 1 && whole.length <= MAX_WORD_CHARS ? whole : undefined
}

/** Whether a word's text has a stem. */
export function isPlainWord(text: string): boolean {
  return ONE_WORD.test(text)
}

const PLAIN_LETTERS: Record<string, string> = {
  ...{ ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', þ: 'th', ı: 'i', ς: 'σ' },
  ...{ ى: 'ي', ی: 'ي', ک: 'ك', ة: 'ه', ـ: '' },
}

/**
 * Drops the marks that people leave out when they type: Latin and Greek accents, and the vowel signs of Arabic and
 * Hebrew. Those of Indic scripts, Thai and kana make another word, so they stay.
 */
export function withoutAccents(text: string): string {
  if (ASCII.test(text)) return text
  return text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0670/g, '')
    .replace(/[ßæœøłđðþıςىیکةـ]/g, (letter) => PLAIN_LETTERS[letter] as string)
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .normalize('NFC')
}

/** What may be typed for `a.b.c_d`: `b.c_d` and `c_d`. Each comes with where it starts. */
function piecesOf(compound: string): [string, number][] {
  const pieces = new Map<string, number>()
  let at = 0
  for (const segment of compound.split(/(?<=\.|::)/)) {
    for (const piece of [compound.slice(at), segment.replace(/[.:]+$/, '')])
      if (piece !== compound && /[._:-]/.test(piece)) pieces.set(piece, at)
    at += segment.length
  }
  return [...pieces]
}

function normalise(raw: string): string {
  if (ASCII.test(raw)) return raw.toLowerCase()
  // NFKC makes signs and spaces of some letters and numbers, such as "⑴".
  const text = raw.normalize('NFKC').toLowerCase()
  return text.replace(/[^\p{L}\p{N}\p{M}._:+#-]|\p{Variation_Selector}/gu, '')
}
