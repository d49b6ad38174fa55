/**
 * How many of a corpus's addresses stay shared, and how many made-up secret ones do not.
 *
 *   npx tsx bench/sharing.ts CORPUS [--every N] [--list]
 *
 * `--every N` takes pictures and links from every Nth page only. `--list` prints the page addresses that are not shared.
 */
import { createHash } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { adaptPage } from '../src/engine/adapt.ts'
import { parsePageUrl } from '../src/model/page-url.ts'
import { secrecyOf } from '../src/model/sharing.ts'
import { contentsOf } from '../src/model/snapshot/contents.ts'
import { holdsAddress } from '../src/render/anchors.ts'
import { renderBlock } from '../src/render/block.ts'
import { readCorpus } from './corpus.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { every: { type: 'string', default: '1' }, list: { type: 'boolean' } },
})
const [folder] = positionals
if (folder === undefined) throw new Error('name the folder of the corpus')

const sets = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && readdirSync(`${folder}/${entry.name}`).includes('index.jsonl.br'))
  .map(({ name }) => name)
// A page with no address of its own is given one at example.com, which would flatter the figure.
const pages = sets
  .flatMap((set) => readCorpus(folder, set))
  .filter(({ url }) => !url.includes('//example.com/'))

/** For each address that a reader is offered, whether its block proves it to be no secret. */
const pictures = new Map<string, boolean>()
const links = new Map<string, boolean>()
for (const page of pages.filter((_, index) => index % Number(values.every) === 0)) {
  const { snapshot } = adaptPage(page.bytes(), { url: parsePageUrl(page.url), contentType: page.contentType })
  const blocks = new Set(contentsOf(snapshot).leaves.map(({ id }) => id))
  const isPageShared = secrecyOf(page.url) === 'ordinary'
  for (const { body } of snapshot.rows.filter(({ id }) => blocks.has(id))) {
    const block = Buffer.from(body).toString()
    const note = (found: Map<string, boolean>, address: string): string => {
      if (!/^https?:/.test(address)) return address
      const url = parsePageUrl(address)
      const isShared = isPageShared && (secrecyOf(url) === 'ordinary' || holdsAddress(block, url))
      found.set(url, isShared || found.get(url) === true)
      return address
    }
    renderBlock(block, {
      link: (href) => note(links, href),
      image: (picture) => ({ ...picture, src: note(pictures, picture.src) }),
      form: (action) => action,
    })
  }
}

const percent = (flags: boolean[]): string =>
  `${((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)}%`
const byLook = (urls: Iterable<string>): boolean[] => Array.from(urls, (url) => secrecyOf(url) === 'ordinary')
const typed = [...new Set(pages.map(({ url }) => url))]
console.log('| Addresses | Count | Shared by their look alone | Shared when reached from their page |')
console.log('| --- | --- | --- | --- |')
console.log(`| Pages | ${typed.length} | ${percent(byLook(typed))} | |`)
for (const [name, found] of [
  ['Pictures', pictures],
  ['Links', links],
] as const) {
  console.log(
    `| ${name} | ${found.size} | ${percent(byLook(found.keys()))} | ${percent([...found.values()])} |`,
  )
}
if (values.list) console.log(typed.filter((url) => secrecyOf(url) !== 'ordinary').join('\n'))

const DIGITS = '0123456789'
const SMALL = 'abcdefghijklmnopqrstuvwxyz'
const ALPHABETS = {
  hexadecimal: `${DIGITS}abcdef`,
  base36: DIGITS + SMALL,
  base62: DIGITS + SMALL + SMALL.toUpperCase(),
  base64url: `${DIGITS}${SMALL}${SMALL.toUpperCase()}-_`,
}
console.log(
  '\n| A random part of a path, kept from peers | 16 characters | 22 | 32 |\n| --- | --- | --- | --- |',
)
for (const [name, alphabet] of Object.entries(ALPHABETS)) {
  const caught = [16, 22, 32].map((length) =>
    Array.from({ length: 5000 }, (_, seed) => {
      const bytes = createHash('sha256').update(`${seed}`).digest().subarray(0, length)
      const token = Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('')
      return secrecyOf(`https://example.com/d/${token}`) !== 'ordinary'
    }),
  )
  console.log(`| ${name} | ${caught.map(percent).join(' | ')} |`)
}
