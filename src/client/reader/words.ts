import { firstLanguage, languageInCookies } from '../../i18n/languages.ts'
import { common, labels, reader } from '../../i18n/messages/en.ts'
import { type ReaderKey, Words } from '../../i18n/words.ts'

/** The one chosen on the portal's home page, or else the browser's. */
export const language = languageInCookies(document.cookie) ?? firstLanguage(navigator.languages)

export let words = new Words<ReaderKey>('en', { ...labels, ...common, ...reader })

/** Each other language is a file of its own, so a reader pays for one. If it cannot be had, English stays. */
export async function loadWords(): Promise<void> {
  if (language === 'en') return
  const file = new URL(`words/${language}.js`, location.href).href
  const messages = await import(file).catch(() => undefined)
  if (messages) words = new Words<ReaderKey>(language, messages.default)
}

/** A failure of the reader's own, whose message is written for the person, in their language. */
export class ReaderError extends Error {
  constructor(key: ReaderKey, cause?: unknown, values?: Record<string, number>) {
    super(words.say(key, values), { cause })
  }
}
