/**
 * Holes in the text of manuals, and anchors that their links lead to. The manuals are Debian's packages.
 *
 *   npm run build && npx tsx bench/engine-manuals.ts [--every N] [--verbose] [PACKAGE...]
 *
 * Each generator marks its text in its own way. Only this file knows how: the engine has to find it.
 */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { parseHTML } from 'linkedom'
import { parse, serialize } from 'parse5'
import { decodePage } from '../src/engine/parse/decode.ts'
import { adapt } from './engine-built.ts'
import { blockText } from './engine-visible.ts'

interface Manual {
  folder: string
  /** Selects the page's text, and the menus and tables of contents inside it. */
  text: string
  menus: string
}

const MANUALS: Record<string, Manual> = {
  'python3-doc': { folder: 'html/library', text: '[role=main]', menus: '.toctree-wrapper, .contents' },
  'apache2-doc': { folder: 'manual/en/mod', text: '#page-content', menus: '#quickview, .toplang' },
  'postgresql-doc-15': { folder: 'html', text: 'body', menus: '.navheader, .navfooter, .toc' },
  'git-doc': { folder: '.', text: '#content', menus: '#toc' },
}
const SITE = 'https://manual.example/'

const { values, positionals } = parseArgs({
  options: { every: { type: 'string', default: '1' }, verbose: { type: 'boolean' } },
  allowPositionals: true,
})

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '')

async function readPage(path: string, url: string, { text, menus }: Manual) {
  const bytes = readFileSync(path)
  const { document } = parseHTML(serialize(parse(decodePage(bytes, 'text/html').text)))
  const all = (selector: string) => [...document.querySelectorAll(selector)]
  const { title, blocks } = await adapt(bytes, { url, contentType: 'text/html' })
  const main = lettersOf(
    title + blocks.map(({ role, html }) => (role === 'main' ? blockText(html) : '')).join(''),
  )

  // In order, so that a paragraph that the page repeats must be there twice.
  const holes: string[] = []
  const spaced = blocks
    .map(({ html }) => blockText(html))
    .join('\n')
    .replace(/\s+/g, ' ')
  const respaced: string[] = []
  let from = 0
  for (const part of all(`${text} :is(p, pre, dt)`)) {
    if (part.closest(menus) !== null || part.querySelector('p, pre') !== null) continue
    const letters = lettersOf(part.textContent ?? '')
    const at = main.indexOf(letters, from)
    const words = (part.textContent ?? '').replace(/¶/g, '').replace(/\s+/g, ' ').trim()
    if (at >= 0 && part.querySelector('br') === null && !spaced.includes(words))
      respaced.push(words.slice(0, 160))
    if (at >= 0) from = at + letters.length
    else if (letters !== lettersOf(title))
      holes.push(part.textContent?.replace(/\s+/g, ' ').slice(0, 90) ?? '')
  }
  const addressOf = (id: string | null | undefined): string => new URL(`#${id}`, url).href
  const kept = blocks.flatMap(({ html }) => Array.from(html.matchAll(/<[^>]* id="([^"]*)"/g), ([, id]) => id))
  return {
    url,
    holes,
    respaced,
    links: all('a[href*="#"]').flatMap((link) => URL.parse(link.getAttribute('href') ?? '', url)?.href ?? []),
    anchors: all('[id], a[name]').map((part) =>
      addressOf(part.getAttribute('id') ?? part.getAttribute('name')),
    ),
    kept: kept.map(addressOf),
  }
}

const rows = []
for (const name of positionals.length > 0 ? positionals : Object.keys(MANUALS)) {
  const manual = MANUALS[name] as Manual
  const folder = join('/usr/share/doc', name, manual.folder)
  const files = readdirSync(folder).filter((file) => file.endsWith('.html'))
  const pages = []
  for (const file of files.sort().filter((_, index) => index % Number(values.every) === 0))
    pages.push(await readPage(join(folder, file), SITE + file, manual))

  const linked = new Set(pages.flatMap(({ links }) => links))
  const kept = new Set(pages.flatMap((page) => page.kept))
  const anchors = [...new Set(pages.flatMap((page) => page.anchors))].filter((anchor) => linked.has(anchor))
  const lost = anchors.filter((anchor) => !kept.has(anchor))
  const torn = pages.filter(({ holes }) => holes.length > 0)
  if (values.verbose) {
    for (const { url, holes } of torn) console.log(url, holes.length, JSON.stringify(holes.slice(0, 3)))
    console.log('spaced otherwise:', pages.flatMap(({ respaced }) => respaced).slice(0, 10))
    console.log('lost anchors:', lost.slice(0, 20).join(' '))
  }
  rows.push({
    manual: name,
    pages: pages.length,
    'with a hole': torn.length,
    'parts spaced otherwise': pages.flatMap(({ respaced }) => respaced).length,
    'linked anchors': anchors.length,
    'kept %': (100 - (100 * lost.length) / anchors.length).toFixed(1),
  })
}
console.table(rows)
