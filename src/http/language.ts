import type { IncomingMessage } from 'node:http'
import { LRUCache } from 'lru-cache'
import Negotiator from 'negotiator'
import {
  LANGUAGE_COOKIE,
  LANGUAGES,
  type Language,
  languageInCookies,
  languageOf,
} from '../i18n/languages.ts'
import { wordsFor } from '../i18n/portal-words.ts'
import type { Words } from '../i18n/words.ts'

/** The `Vary` of an answer in the reader's language. */
export const VARY_LANGUAGE = 'Accept-Language, Cookie'

/** Browsers send well under this. The rest of a longer header is not read. */
const MAX_HEADER_CHARS = 256
const CHOICE_SECONDS = 365 * 86_400

/** Every cached read asks for its language, and browsers send few different headers. */
const negotiated = new LRUCache<string, Words>({
  max: 500,
  memoMethod: (header) => wordsFor(negotiate(header)),
})

/** The words in the language that the reader chose, or else the one that the browser prefers. */
export function wordsOf({ headers }: Pick<IncomingMessage, 'headers'>): Words {
  const chosen = headers.cookie && languageInCookies(headers.cookie)
  if (chosen) return wordsFor(chosen)
  const header = (headers['accept-language'] ?? '').slice(0, MAX_HEADER_CHARS)
  return negotiated.get(header) ?? negotiated.memo(header)
}

/** The `Set-Cookie` that keeps a reader's choice. Without a language, it forgets the choice. */
export function choiceCookie(language: Language | undefined): string {
  return `${LANGUAGE_COOKIE}=${language ?? ''}; Path=/; Max-Age=${language ? CHOICE_SECONDS : 0}; SameSite=Lax`
}

function negotiate(header: string): Language {
  const negotiator = new Negotiator({ headers: { 'accept-language': header } })
  // The ranges are taken in the reader's order, so `fr-CA, en;q=0.8, fr;q=0.5` gives French.
  for (const range of negotiator.languages()) {
    const language = range === '*' ? negotiator.language(LANGUAGES) : range
    const ours = languageOf(language ?? '')
    if (ours) return ours
  }
  return 'en'
}
