// Archives that the field's own tools wrote, and books that its own checker reads.

import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import sharp from 'sharp'
import { afterAll, expect, test } from 'vitest'
import { collectionsOf } from '../../src/collections/library.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { harbourSite } from '../collections/archives/site.ts'
import { anyBlock } from '../collections/epub/any-block.ts'
import { tempFolder } from '../support/folder.ts'
import { startTestNetwork } from '../support/network.ts'

const run = promisify(execFile)
const network = await startTestNetwork({ size: 1, settings: { fetch: false } })
const node = network.nodes[0]
const collections = collectionsOf(node.commands)
const site = await harbourSite()
afterAll(() => network.stop())

async function expectValidBook(name) {
  const { file } = await collections.export(name, join(tempFolder(), 'book.epub'))
  // Debian's command is the jar itself, which only some kernels start.
  const { stdout, stderr } = await run('java', [
    '-XX:TieredStopAtLevel=1',
    '-jar',
    '/usr/share/java/epubcheck.jar',
    file,
  ]).catch((error) => error)
  expect(stderr).toBe('')
  expect(stdout).toContain('No errors or warnings detected')
}

test('a ZIM file of zimwriterfs becomes a book that epubcheck passes', async () => {
  const icon = await sharp(site['chart.png'][1]).resize(48, 48).toBuffer()
  const files = Object.fromEntries(Object.entries(site).map(([path, [, body]]) => [path, body]))
  const file = join(tempFolder(), 'harbour.zim')
  const facts = {
    welcome: 'index.html',
    illustration: 'icon.png',
    language: 'eng',
    name: 'harbour',
    title: 'Harbour',
  }
  const more = { description: 'Tides', creator: 'w2m', publisher: 'w2m' }
  const flags = Object.entries({ ...facts, ...more }).map(([name, value]) => `--${name}=${value}`)
  await run('zimwriterfs', [...flags, tempFolder({ ...files, 'icon.png': icon }), file])
  const { collection, failures } = await collections.import(file)
  expect(failures).toEqual([])
  expect(collection).toMatchObject({ title: 'Harbour', pages: 4, pictures: 2, files: 2 })
  await expectValidBook('harbour')
})

test('a WARC file of wget is read, and so are the revisits of a second visit', async () => {
  const server = createServer(({ url }, answer) => {
    const [type, body] = site[decodeURIComponent(url.slice(1).replace(/\?.*/, ''))] ?? []
    if (url === '/') return answer.writeHead(302, { location: '/index.html' }).end()
    if (body === undefined) return answer.writeHead(404).end()
    answer.writeHead(200, { 'content-type': type, 'content-encoding': 'gzip' }).write(gzipSync(body))
    answer.end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const cwd = tempFolder()
  const wget = (...flags) =>
    run(
      'wget',
      ['-r', '--no-proxy', '--compression=gzip', ...flags, `http://127.0.0.1:${server.address().port}/`],
      { cwd },
    )
      // 8 stands for the picture that is missing.
      .catch((error) => expect(error.code).toBe(8))
  await wget('--warc-file=first', '--warc-cdx')
  await wget('--warc-file=second', '--warc-dedup=first.cdx')
  server.close()
  await run('sh', ['-c', 'cat second.warc.gz first.warc.gz > both.warc.gz'], { cwd })
  for (const name of ['first', 'both']) {
    const { collection, failures } = await collections.import(join(cwd, `${name}.warc.gz`))
    expect(collection).toMatchObject({ title: 'Harbour & Co', pages: 4 })
    expect(failures).toMatchObject([{ reason: 'the origin answered 404' }])
  }
  const { failures } = await collections.import(join(cwd, 'second.warc.gz'))
  expect(failures[0].reason).toBe('it repeats a capture that is in another archive')
})

test('epubcheck passes any blocks that a peer could publish', async () => {
  const draft = node.collections.draft('any')
  const urlOf = (index) => `http://a.example/${index}`
  const blocks = fc.sample(anyBlock, { seed: 1, numRuns: 1500 })
  for (let index = 0; index < 10; index++) {
    const url = urlOf(index)
    const head = {
      url,
      engine: '',
      kind: 'page',
      title: index ? '\0<' : ' ',
      language: 'x y',
      direction: 'rtl',
    }
    const pieces = blocks.splice(0, 150).map((body) => ({ role: 'main', label: '', body }))
    pieces.push({ role: 'main', label: '', body: `\x0b\uffff<a href="${urlOf(index + 1)}#a%20b">next</a>` })
    draft.keep({ kind: 'page', url, savedAt: 0 }, buildSnapshot(head, pieces))
  }
  await draft.publish({ title: 'Any', start: urlOf(0) }, { packs: false })
  await expectValidBook('any')
})
