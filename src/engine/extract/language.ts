import type { PageLanguage } from '../clean/clean.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { type Element, UNREAD_TAGS } from '../parse/tree.ts'

const SAMPLE_CHARS = 1200

/** For each script, the languages that a page may claim; the first is taken if it claims none of them. */
const SCRIPTS: Array<[RegExp, string[]]> = [
  [/[\u3040-\u30ff]/g, ['ja']],
  [/[\uac00-\ud7af]/g, ['ko']],
  [/[\u4e00-\u9fff]/g, ['zh', 'ja', 'yue', 'ko']],
  [/[\u0600-\u06ff]/g, ['ar', 'fa', 'ur', 'ps', 'ckb', 'ku', 'sd', 'ug']],
  [/[\u0590-\u05ff]/g, ['he', 'yi', 'iw']],
  [/[\u0400-\u04ff]/g, ['ru', 'uk', 'bg', 'sr', 'mk', 'be', 'kk', 'ky', 'mn', 'tg', 'tt', 'uz']],
  [/[\u0370-\u03ff]/g, ['el']],
  [/[\u0900-\u097f]/g, ['hi', 'mr', 'ne', 'sa']],
  [/[\u0980-\u09ff]/g, ['bn', 'as']],
  [/[\u0b80-\u0bff]/g, ['ta']],
  [/[\u0e00-\u0e7f]/g, ['th']],
]
/** Letters that tell a language from the usual one of its script. */
const TELLTALES: Record<string, Array<[RegExp, string]>> = {
  ar: [
    [/[ٹڈے]/, 'ur'],
    [/[پچژگ]/, 'fa'],
  ],
  ru: [
    [/[їєґ]/, 'uk'],
    [/[ђћџ]/, 'sr'],
  ],
}

const COMMON_WORDS = Object.entries({
  en: 'the and of that with is for this are',
  de: 'der die und das ist nicht mit ein für',
  fr: 'le les des et est une dans pour du',
  es: 'el los las y una por con del es',
  pt: 'os não uma com do da em é ao',
  it: 'il di che per della sono gli è non',
  nl: 'het een van en niet voor zijn op dat',
  pl: 'się nie na jest że w z od przez',
  tr: 've bir bu için ile olarak daha çok',
  id: 'yang dan untuk dengan ini dari tidak itu',
  sv: 'och att det som är på för med av',
  vi: 'và của là các có được trong không',
}).map(([language, words]) => ({ language, words: new Set(words.split(' ')) }))

const RIGHT_TO_LEFT = /^(?:ar|fa|ur|ps|ckb|sd|ug|he|iw|yi|dv)(?:-|$)/

/** What the page declares, unless its text is in another script, as where a template says `en` for all. */
export function languageOf(
  page: ParsedPage,
  meta: Map<string, string>,
): PageLanguage & { direction: 'ltr' | 'rtl' } {
  const roots = [...page.elements.body, ...page.elements.html]
  const claims = [
    ...roots.flatMap((root) => [root.attribute('lang'), root.attribute('xml:lang')]),
    meta.get('content-language'),
    meta.get('og:locale'),
  ]
  const declared = claims
    .map(
      (claim) =>
        /^[a-z]{2,3}(?:-[a-z\d]{2,8}){0,3}(?![a-z])/i.exec(claim?.trim().replaceAll('_', '-') ?? '')?.[0],
    )
    .find(Boolean)
  const tag = declared?.replace(/^[a-z]+/i, (primary) => primary.toLowerCase())
  const sample = sampleOf(page.root, 24, '') || sampleOf(page.root, 1, '')
  const language = byScript(sample, tag) ?? tag ?? byWords(sample)
  const direction = roots
    .map((root) => root.attribute('dir')?.toLowerCase())
    .find((value) => value === 'ltr' || value === 'rtl')
  return { language, direction: direction ?? (RIGHT_TO_LEFT.test(language) ? 'rtl' : 'ltr') }
}

function sampleOf(element: Element, minChars: number, sample: string): string {
  let text = sample
  for (const child of element.children) {
    if (text.length >= SAMPLE_CHARS) break
    if (typeof child !== 'string') {
      if (child.chars >= minChars && !UNREAD_TAGS.has(child.tag) && child.tag !== 'select')
        text = sampleOf(child, minChars, text)
    } else if (child.trim().length >= minChars) text += ` ${child.trim().slice(0, SAMPLE_CHARS / 4)}`
  }
  return text
}

function byScript(sample: string, declared: string | undefined): string | undefined {
  if (!/[\u0370-\u1cff\u3040-\ud7af]/.test(sample)) return undefined
  const latin = sample.match(/[a-z]/gi)?.length ?? 0
  for (const [letters, languages] of SCRIPTS) {
    const [usual = ''] = languages
    const count = sample.match(letters)?.length ?? 0
    const isSyllabic = usual === 'ja' || usual === 'ko' || usual === 'zh'
    if (count * (isSyllabic ? 3 : 1) <= latin || count < sample.length / 10) continue
    if (languages.includes(declared?.split('-')[0] ?? '')) return declared
    return TELLTALES[usual]?.find(([telltale]) => telltale.test(sample))?.[1] ?? usual
  }
  return undefined
}

function byWords(sample: string): string {
  const words = sample.toLowerCase().split(/[\s,.]+/)
  let best = { language: '', count: Math.max(2, words.length / 25) }
  for (const { language, words: common } of COMMON_WORDS) {
    const count = words.filter((word) => common.has(word)).length
    if (count > best.count) best = { language, count }
  }
  return best.language
}
