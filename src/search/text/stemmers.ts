import { arabicStem, regularForm } from './own-stems.ts'
import { withoutAccents } from './words.ts'

/** The modules of `@orama/stemmers`, by language tag. */
const MODULES: Record<string, string> = {
  ...{ bg: 'bulgarian', da: 'danish', de: 'german', el: 'greek', es: 'spanish' },
  ...{ fi: 'finnish', fr: 'french', ga: 'irish', hi: 'indian', hu: 'hungarian', hy: 'armenian' },
  ...{ id: 'indonesian', it: 'italian', lt: 'lithuanian', nb: 'norwegian', ne: 'nepali', nl: 'dutch' },
  ...{ nn: 'norwegian', no: 'norwegian', pt: 'portuguese', ro: 'romanian', ru: 'russian', sr: 'serbian' },
  ...{ sv: 'swedish', ta: 'tamil', tr: 'turkish', uk: 'ukrainian' },
}
const REMEMBERED_WORDS = 20_000

export interface Stemmer {
  language: string
  /** A word's stem, without accents. Where the word has another stem when typed without them, that one too. */
  stems(word: string): string[]
}

const loaded = new Map<string, Promise<Stemmer>>()

/** For a page's BCP 47 tag. English serves the rest, since it is what a Chinese or unlabelled page most likely quotes. */
export function stemmerFor(tag: string): Promise<Stemmer> {
  const primary = tag.toLowerCase().split(/[-_]/)[0] as string
  const language = primary === 'ar' || Object.hasOwn(MODULES, primary) ? primary : 'en'
  const stemmer = loaded.get(language) ?? load(language)
  loaded.set(language, stemmer)
  return stemmer
}

async function load(language: string): Promise<Stemmer> {
  const stemmer = await algorithmOf(language)
  const stemOf = (word: string): string => withoutAccents((stemmer(word) || word).toLowerCase()) || word
  const known = new Map<string, string[]>()
  return {
    language,
    stems(word) {
      let stems = known.get(word)
      if (stems) return stems
      stems = [...new Set([...new Set([word, withoutAccents(word) || word])].map(stemOf))]
      if (known.size >= REMEMBERED_WORDS) known.clear()
      // A copy, since a word that was cut from a block would keep the whole block in memory.
      known.set(Buffer.from(word).toString(), stems)
      return stems
    },
  }
}

async function algorithmOf(language: string): Promise<(word: string) => string> {
  if (language === 'ar') return arabicStem
  if (language === 'en') {
    // The other package's English stemmer parts "connection" from "connected".
    const { stem } = await import('porter2')
    return (word) => stem(regularForm(word))
  }
  const module = `@orama/stemmers/${MODULES[language]}`
  return (await import(module)).stemmer
}
