import { type Random, seededRandom } from '../../../model/random.ts'
import { zipfPicker } from '../zipf.ts'

const SYLLABLES = 'ba co de fi gu ha ke li mo nu or pa qui re sta tho un ve wa zen'.split(' ')
const VOCABULARY_WORDS = 3000
const MENU_LINKS = 40
/** With the text, this gives about the 22 kB under gzip of a median news page. */
const SCRIPT_STATEMENTS = 900

export interface SourcePage {
  /** From the origin's root, percent-encoded. */
  path: string
  body: Buffer
}

/** A news site in an invented language. Each story has links in its text, a menu, a side list and a script. */
export function generatePages(count: number, seed: number): SourcePage[] {
  const random = seededRandom(seed)
  const between = (least: number, most: number): number => least + Math.floor(random() * (most - least + 1))
  const repeat = (times: number, make: (index: number) => string, joint = ''): string =>
    Array.from({ length: times }, (_, index) => make(index)).join(joint)
  const vocabulary = Array.from({ length: VOCABULARY_WORDS }, () =>
    repeat(between(1, 4), () => SYLLABLES[between(0, SYLLABLES.length - 1)] as string),
  )
  const pickWord = zipfPicker(vocabulary, 1)
  const words = (least: number, most: number): string =>
    repeat(between(least, most), () => pickWord(random), ' ')
  const pathOf = (page: number): string => `/stories/${page + 1}.html`
  const link = (page: number, most: number): string =>
    `<a href="${pathOf(page % count)}">${words(1, most)}</a>`
  const paragraph = (index: number): string =>
    `<p>${repeat(between(3, 6), () => `${words(4, 9)}, ${words(4, 9)}.`, ' ')}${index < 8 ? ` ${link(between(0, count - 1), 3)}.` : ''}</p>\n`
  const menu = repeat(MENU_LINKS, (page) => `<li>${link(page, 2)}</li>`)

  return Array.from({ length: count }, (_, page) => {
    const title = `Story ${page + 1}: ${words(4, 8)}`
    const html = `<!doctype html><html><head><meta charset="utf-8"><title>${title}</title>
<script>${repeat(SCRIPT_STATEMENTS, () => statement(random))}</script></head>
<body><nav><ul>${menu}</ul></nav>
<article><h1>${title}</h1>${repeat(between(8, 45), paragraph)}</article>
<aside><h2>Most read</h2><ul>${repeat(10, (rank) => `<li>${link(rank, 8)}</li>`)}</ul></aside>
<footer><p>${words(10, 20)}</p></footer></body></html>`
    return { path: pathOf(page), body: Buffer.from(html) }
  })
}

function statement(random: Random): string {
  const name = (): string => random().toString(36).slice(2, 9)
  return `window.slots["${name()}"]={unit:"${name()}",target:"${name()}",lazy:true};`
}
