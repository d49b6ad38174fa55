/** Each language by its own name. The first is for readers who ask for none of them. */
export const LANGUAGE_NAMES = { en: 'English', zh: '中文', es: 'Español', fr: 'Français', ar: 'العربية' }

export type Language = keyof typeof LANGUAGE_NAMES

export const LANGUAGES = Object.keys(LANGUAGE_NAMES) as Language[]

/** The language of ours that a BCP 47 tag names, whatever its region or script: `zh` for `zh-TW`. */
export function languageOf(tag: string): Language | undefined {
  const primary = tag.trim().toLowerCase().split(/[-_]/)[0]
  return LANGUAGES.find((language) => language === primary)
}

/** The first of these tags that we have words for. */
export function firstLanguage(tags: readonly string[]): Language {
  return tags.map(languageOf).find(Boolean) ?? 'en'
}

/** The cookie that holds a reader's choice. */
export const LANGUAGE_COOKIE = 'w2m-language'

const CHOICE = new RegExp(`(?:^|;) *${LANGUAGE_COOKIE}=([a-z]+)`)

export function languageInCookies(cookies: string): Language | undefined {
  return languageOf(CHOICE.exec(cookies)?.[1] ?? '')
}
