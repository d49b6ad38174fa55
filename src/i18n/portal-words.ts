import { LANGUAGES, type Language, languageOf } from './languages.ts'
import * as ar from './messages/ar.ts'
import * as en from './messages/en.ts'
import * as es from './messages/es.ts'
import * as fr from './messages/fr.ts'
import * as zh from './messages/zh.ts'
import { Words } from './words.ts'

export const MESSAGES = { en, zh, es, fr, ar } satisfies Record<Language, unknown>

const WORDS = new Map(
  LANGUAGES.map((language) => {
    const { labels, common, portal } = MESSAGES[language]
    return [language, new Words(language, { ...labels, ...common, ...portal })]
  }),
)

/** The words of the portal and of sites for a BCP 47 tag, or English if there are none in that language. */
export function wordsFor(tag: string): Words {
  return WORDS.get(languageOf(tag) ?? 'en') as Words
}
