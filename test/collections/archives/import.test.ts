import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import sharp from 'sharp'
import { afterAll, expect, test } from 'vitest'
import { collectionsOf } from '../../../src/collections/library.ts'
import { tempFolder } from '../../support/folder.ts'
import { startTestNetwork } from '../../support/network.ts'
import { makePdf, text } from '../../support/pdf.ts'
import { harbourSite, page } from './site.ts'
import { saved } from './support.ts'
import { redirect, response, revisit, wacz, warc, warcGz, zim } from './writers.ts'

const at = (path) => new URL(path, 'http://harbour.example/').href
const network = await startTestNetwork({ size: 1, settings: { fetch: false } })
const node = network.nodes[0]
const collections = collectionsOf(node.commands)
const site = await harbourSite()
const records = Object.entries(site).map(([path, [type, body]]) => response(at(path), body, { type }))
afterAll(() => network.stop())

const get = (path, options) => fetch(node.url + path.replaceAll('&amp;', '&'), options)
const textAt = async (path) => (await get(path)).text()
const linkIn = (html, text) => new RegExp(`href="([^"#]*)[^"]*"[^>]*>${text}`).exec(html)[1]
const zimOf = (options) => {
  const namespace = options.isOld ? 'A' : 'C'
  const entries = Object.entries(site).map(([path, [type, body]]) => ({
    path: `${namespace}/${path}`,
    type,
    body,
  }))
  return zim(entries.toReversed(), { main: `${namespace}/index.html`, ...options })
}

test.each([
  ['new.zim', () => zimOf({ method: 'zstd' })],
  ['old.zim', () => zimOf({ method: 'xz', isOld: true })],
  ['plain.warc', () => warc(records)],
  ['packed.warc.gz', () => warcGz(records)],
  ['zipped.wacz', () => wacz({ 'archive/data.warc.gz': warcGz(records) })],
])('%s is read through the portal with no origin: links, pictures and files', async (name, write) => {
  const steps = new Set()
  const result = await collections.import(saved(await write(), name), {
    onProgress: ({ step }) => steps.add(step),
  })
  expect(result).toMatchObject({ isNew: true, unused: 1, failures: [] })
  const { collection } = result
  expect(collection).toMatchObject({
    name: name.split('.')[0],
    title: 'Harbour & Co',
    publisher: node.peerId,
    pages: 4,
    pictures: 1,
    files: 2,
  })
  // The index shows as a step only if the command has to wait for it.
  steps.delete('indexing')
  expect([...steps]).toEqual(['checking', 'importing', 'packing'])

  const first = await textAt(collection.start)
  expect(first).toContain('Mind the step')
  expect(first).not.toContain('alert(')
  expect(await textAt(linkIn(first, '港'))).toContain('渡轮在涨潮时')
  const picture = await get(/<img src="([^"]*chart[^"]*)"/.exec(first)[1])
  expect((await sharp(await picture.arrayBuffer()).metadata()).width).toBeGreaterThan(300)
  const download = (path) =>
    get(path.replace('/read?', '/file?'))
      .then((answer) => answer.arrayBuffer())
      .then(Buffer.from)
  expect((await download(linkIn(first, 'the timetable'))).equals(site['times.bin'][1])).toBe(true)
  expect((await download(linkIn(first, '<img'))).equals(site['chart.png'][1])).toBe(true)
  if (name.endsWith('.zim')) {
    const [, src] = /<img src="([^"]*v=2[^"]*)"/.exec(await textAt(linkIn(first, 'tides')))
    expect((await get(src)).headers.get('content-type')).toMatch(/^image/)
  }
})

test("its pages are not the network's record of their addresses", async () => {
  const url = at('record')
  await collections.import(saved(response(url, page('Only in the archive')), 'record.warc'))
  const peer = await network.add()
  await network.settled()
  expect(await (await fetch(`${peer.url}/read?url=${url}`)).text()).not.toContain('Only in the archive')
  await peer.stop()
  await collections.remove('record')
  expect(await textAt(`/read?url=${url}`)).not.toContain('Only in the archive')
})

test('it starts where the crawl did, and says what it could not keep', async () => {
  const body = page('Ferries', '<p>See <a href="next">the next page</a> for more.</p>')
  const { collection, failures } = await collections.import(
    saved(
      warc([
        redirect(at('lost'), '/nowhere'),
        redirect(at('seed'), '/refresh'),
        response(at('refresh'), '<meta http-equiv="refresh" content="0;url=/en/ferries">'),
        response(at('a'), page('Shorter')),
        response(at('en/ferries'), body),
        revisit(at('cy/ferries'), body),
        response(at('b'), 'gone', { status: 404 }),
        response(at('c'), 'gone', { status: 404 }),
        response(at('broken.png'), 'no picture', { type: 'image/png' }),
      ]),
      'crawl.warc',
    ),
  )
  expect(collection).toMatchObject({ title: 'Ferries', pages: 3, pictures: 0, files: 1 })
  expect(failures).toEqual([{ reason: 'the origin answered 404', count: 2, url: at('b') }])
  const welsh = await textAt(`/read?url=${at('cy/ferries')}&collection=crawl`)
  expect(decodeURIComponent(linkIn(welsh, 'the next page'))).toContain(at('cy/next'))
})

test('a bad archive, a cancelled import and another site leave the held collection as it is', async () => {
  const name = 'held'
  const whole = warcGz(records)
  await collections.import(saved(whole), { name })
  const state = async () => [
    await collections.list(),
    node.store.pins.holders(),
    node.store.stats().pinnedBytes,
  ]
  const before = await state()
  const other = saved(warc(['a', 'b', 'c', 'd', 'e'].map((path) => response(at(path), page(path)))))

  await expect(collections.import(saved(whole.subarray(0, -20), 'cut.warc.gz'), { name })).rejects.toThrow(
    'cut.warc.gz is cut short',
  )
  await expect(collections.import(saved('<!DOCTYPE html>'), { name })).rejects.toThrow('is a web page')
  await expect(collections.import(saved(records.at(-1)), { name })).rejects.toThrow(
    'holds no page, picture or file',
  )
  await expect(collections.import(join(tempFolder(), 'none.zim'), { name })).rejects.toThrow(
    'none.zim does not exist',
  )
  await expect(collections.import(other, { name })).rejects.toThrow('replace it with --force')
  const cancel = new AbortController()
  const onProgress = ({ step }) => step === 'importing' && cancel.abort()
  await expect(
    collections.import(other, { name, force: true, signal: cancel.signal, onProgress }),
  ).rejects.toThrow('aborted')
  expect((await collections.import(saved(whole), { name })).isNew).toBe(false)
  expect(await state()).toEqual(before)

  expect((await collections.import(other, { name, force: true })).collection.pages).toBe(5)
})

test('one that does not fit is refused with a size that is enough', async () => {
  const films = [1, 2, 3].map((index) =>
    response(at(`${index}.webm`), randomBytes(4e6), { type: 'video/webm' }),
  )
  const path = saved(warc([...records, ...films]), 'films.warc')
  const small = await network.add({ maxStoreBytes: 10e6 })
  const steps = new Set()
  const error = await collectionsOf(small.commands)
    .import(path, { onProgress: ({ step }) => steps.add(step) })
    .catch((error) => error)
  expect(error.code).toBe('store-full')
  expect([...steps]).toEqual(['checking', 'measuring'])
  const needed = 1e6 * Number(/at least ([\d.]+) MB/.exec(error.message)[1])
  expect(needed).toBeLessThan(18e6)
  const enough = await network.add({ maxStoreBytes: needed })
  expect((await collectionsOf(enough.commands).import(path)).collection.files).toBe(5)

  // A new edition is not measured first, since it may share most with the last.
  const more = [4, 5].map((index) => response(at(`${index}.webm`), randomBytes(4e6), { type: 'video/webm' }))
  const before = await collectionsOf(enough.commands).list()
  await expect(
    collectionsOf(enough.commands).import(saved(warc([...records, ...more]), 'films.warc')),
  ).rejects.toThrow(/at least 2\d/)
  expect(await collectionsOf(enough.commands).list()).toEqual(before)
})

test('a PDF is kept as a page and as a file, and a page that is empty without scripts is named', async () => {
  const pdf = makePdf([text(50, 200, 'The ferry leaves at dawn', 10)])
  const app =
    '<div id="root"></div><noscript>You need to enable JavaScript to run this app.</noscript><script src="a.js"></script>'
  const bytes = warc([response(at('times.pdf'), pdf, { type: 'application/pdf' }), response(at('app'), app)])
  const { collection, failures } = await collections.import(saved(bytes, 'papers.warc'))
  expect(collection).toMatchObject({ pages: 1, files: 1 })
  expect(failures).toEqual([{ reason: 'it is empty without scripts', count: 1, url: at('app') }])
})
