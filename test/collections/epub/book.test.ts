import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import sharp from 'sharp'
import { afterAll, expect, test } from 'vitest'
import { openPromise } from 'yauzl'
import { collectionsOf } from '../../../src/collections/library.ts'
import { tempFolder } from '../../support/folder.ts'
import { startTestNetwork } from '../../support/network.ts'
import { harbourSite, page } from '../archives/site.ts'
import { saved } from '../archives/support.ts'
import { zim } from '../archives/writers.ts'

const network = await startTestNetwork({ size: 1, settings: { fetch: false } })
const collections = collectionsOf(network.nodes[0].commands)
const entries = Object.entries(await harbourSite()).map(([path, [type, body]]) => ({
  path: `C/${path}`,
  type,
  body,
}))
await collections.import(saved(zim(entries, { main: 'C/index.html' })), { name: 'harbour' })
await collections.import(saved(zim(entries, { main: 'C/guide/arabic.html' })), { name: 'arabic' })
afterAll(() => network.stop())

async function bookOf(name) {
  const path = join(tempFolder(), 'book.epub')
  const result = await collections.export(name, path)
  const zip = await openPromise(path)
  const files = new Map()
  for await (const entry of zip.eachEntry())
    files.set(entry.fileName.replace('book/', ''), await buffer(await zip.openReadStreamPromise(entry)))
  const all = (file, pattern) => Array.from(String(files.get(file)).matchAll(pattern), ([, found]) => found)
  return { path, result, files, all, spine: all('package.opf', /idref="(.*?)"/g) }
}

test('a book has the pages in reading order, its pictures, and links that stay in it', async () => {
  const { path, result, files, all, spine } = await bookOf('harbour')
  const bytes = readFileSync(path)
  expect(result).toEqual({ file: path, bytes: bytes.length, pages: 4, pictures: 1, files: 0 })
  expect(bytes.toString('latin1', 30, 58)).toBe('mimetypeapplication/epub+zip')
  expect(all('contents.xhtml', /<a [^>]*>(.*?)</g)).toEqual(['Harbour &amp; Co', 'Tides', '港口', 'الميناء'])
  expect(all('contents.xhtml', /<a href="(.*?)"/g)).toEqual(spine)

  const [first, tides, chinese, arabic] = spine
  expect(all(first, /<a href="(.*?)"/g)).toEqual([
    `${tides}#a1`,
    chinese,
    `${arabic}#a1`,
    'http://other.example/a%7Cb?c=%5Bd%5D%25#e%23f',
  ])
  expect(String(files.get(tides))).toMatch(/<h2><a id="a1"><\/a>Spring tide/)
  expect(all(arabic, /id="(.*?)"/g)).toEqual(['a1'])
  expect(all(chinese, /<html .*?xml:(lang=.*?)>/g)).toEqual(['lang="zh-Hans" dir="ltr"'])
  expect(all(arabic, /<html .*?xml:(lang=.*?)>/g)).toEqual(['lang="ar" dir="rtl"'])

  const [picture] = all(first, /<img src="(.*?)"/g)
  expect(all(tides, /<img src="(.*?)"/g)).toEqual([picture])
  expect(await sharp(files.get(picture)).metadata()).toMatchObject({
    width: 720,
    format: expect.stringMatching(/png|jpeg/),
  })
  expect(String(files.get(first))).toContain('[Lost]')
})

test('a book that starts in Arabic turns its pages from right to left', async () => {
  expect(
    (await bookOf('arabic')).all('package.opf', /(?:<dc:language>|progression-direction=")(\w+)/g),
  ).toEqual(['ar', 'rtl'])
})

test('a list of chapters sets their order, not the introduction that mentions them', async () => {
  const list = ['One', 'Two', 'Three'].map((name) => `<li><a href="${name}">Chapter ${name}</a>`).join('')
  const index = page(
    'Guide',
    `<p>Readers in a hurry may start at <a href="Three">the end</a>.</p><ul>${list}</ul>`,
  )
  const entries = ['index', 'Three', 'Two', 'One'].map((name) => ({
    path: `C/${name}`,
    type: 'text/html',
    body: name === 'index' ? index : page(name),
  }))
  await collections.import(saved(zim(entries, { main: 'C/index' })), { name: 'guide' })
  expect((await bookOf('guide')).all('contents.xhtml', /<a [^>]*>(.*?)</g)).toEqual([
    'Guide',
    'One',
    'Two',
    'Three',
  ])
})

test('an export that fails leaves the folder as it was', async () => {
  const folder = tempFolder({ 'book.epub': 'the last one' })
  const cancel = new AbortController()
  const onProgress = ({ step }) => step === 'writing' && cancel.abort()
  await expect(
    collections.export('harbour', join(folder, 'book.epub'), { signal: cancel.signal, onProgress }),
  ).rejects.toThrow('aborted')
  await expect(collections.export('harbour', join(folder, 'none/book.epub'))).rejects.toThrow(
    'its folder does not exist',
  )
  await expect(collections.export('harbour', join(folder, 'book.pdf'))).rejects.toThrow('must end in')
  await expect(collections.export('port', join(folder, 'book.epub'))).rejects.toThrow('harbour')
  expect(readdirSync(folder)).toEqual(['book.epub'])
  expect(readFileSync(join(folder, 'book.epub'), 'utf8')).toBe('the last one')
})
