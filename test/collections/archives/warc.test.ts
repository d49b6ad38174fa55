import { brotliCompressSync, constants, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { tempFolder } from '../../support/folder.ts'
import { read, saved } from './support.ts'
import { chunked, record, redirect, response, revisit, sha1, wacz, warc, warcGz } from './writers.ts'

const at = (path) => `http://tides.example/${path}`
const on = (day) => ({ 'WARC-Date': `2024-03-0${day}T08:00:00Z` })
const itemsOf = async (...records) => (await read(saved(warc(records)))).items
const RECORDS = [
  record('warcinfo', undefined, 'software: test\r\ntitle: Tides\r\n'),
  response(at('robots.txt'), 'none', { status: 404 }),
  response(at('logo.png'), 'picture', { type: 'image/png' }),
  redirect(`<${at('')}>`, 'home#top'),
  response(at('home'), '<p>High water'),
  record('resource', at('notes'), 'notes', { 'Content-Type': 'text/plain' }),
  record('resource', 'metadata://gnu.org/software/wget/warc/wget.log', 'log'),
]

test.each([warc, warcGz, (records) => gzipSync(warc(records))])(
  'reads records, however they are packed: %#',
  async (pack) => {
    expect(await read(saved(pack(RECORDS)))).toEqual({
      title: 'Tides',
      starts: [at(''), at('home')],
      count: 5,
      items: {
        [at('robots.txt')]: '! the origin answered 404',
        [at('logo.png')]: 'picture',
        [at('')]: `-> ${at('home')}`,
        [at('home')]: '<p>High water',
        [at('notes')]: 'notes',
      },
    })
  },
)

test('of several captures, the newest whole one is taken, in any order', async () => {
  const captures = [
    response(at('a'), 'old', { fields: on(1) }),
    response(at('a'), 'new', { fields: on(2) }),
    response(at('a'), 'busy', { status: 503, fields: on(3) }),
    response(at('a'), 'ne', { fields: { ...on(4), 'WARC-Truncated': 'length' } }),
    response(at('a'), 'n', { status: 206, headers: { 'Content-Range': 'bytes 0-0/3' }, fields: on(5) }),
    redirect(at('a'), '/login', on(6)),
    response(at('a'), 'sent', { fields: { ...on(7), 'WARC-Record-ID': '<urn:post>' } }),
    record('request', at('a'), 'POST /a HTTP/1.1\r\n\r\n', { 'WARC-Concurrent-To': '<urn:post>' }),
  ]
  const orders = fc.shuffledSubarray(captures, { minLength: captures.length })
  const property = fc.asyncProperty(orders, async (order) => {
    expect(await itemsOf(...order)).toEqual({ [at('a')]: 'new' })
  })
  await fc.assert(property, { seed: 1, numRuns: 20 })
})

test('a revisit gives its original, found by digest, ID or address', async () => {
  const noDigest = { 'WARC-Payload-Digest': undefined }
  expect(
    await itemsOf(
      revisit(at('early'), 'one'),
      response(at('a'), 'one', { fields: { ...on(1), 'WARC-Record-ID': '<urn:one>' } }),
      response(at('a'), 'two', { fields: on(2) }),
      revisit(at('a'), 'one', on(3)),
      revisit(at('by-id'), '', { ...noDigest, 'WARC-Refers-To': '<urn:one>' }),
      revisit(at('by-address'), '', { ...noDigest, ...on(4), 'WARC-Refers-To-Target-URI': at('a') }),
      revisit(at('elsewhere'), 'three'),
    ),
  ).toEqual({
    [at('early')]: 'one',
    [at('a')]: 'one',
    [at('by-id')]: 'one',
    [at('by-address')]: 'two',
    [at('elsewhere')]: '! it repeats a capture that is in another archive',
  })
})

test('any body comes back through any encoding, with its digest taken either way', async () => {
  const folder = tempFolder()
  const encodings = fc.constantFrom(
    [undefined, (bytes) => bytes],
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['gzip, br', (bytes) => brotliCompressSync(gzipSync(bytes))],
  )
  const bodies = fc.uint8Array({ maxLength: 3000, size: 'max' }).map(Buffer.from)
  const property = fc.asyncProperty(
    bodies,
    encodings,
    fc.nat(400),
    fc.boolean(),
    async (body, [name, encode], size, isFramed) => {
      const sent = size > 0 ? chunked(encode(body), size) : encode(body)
      const headers = { 'Content-Encoding': name, 'Transfer-Encoding': size > 0 ? 'chunked' : undefined }
      const fields = {
        'WARC-Block-Digest': undefined,
        'WARC-Payload-Digest': sha1(isFramed ? sent : encode(body)),
      }
      const { items } = await read(
        saved(warcGz([response(at('a'), sent, { headers, fields }), RECORDS[4]]), 'a', folder),
      )
      expect(items).toEqual({ [at('a')]: body.toString('latin1'), [at('home')]: '<p>High water' })
    },
  )
  await fc.assert(property, { seed: 2, numRuns: 100 })
})

test.each(['gzip', 'br', 'zstd'])(
  'a body that was stored decoded under the header %s is taken as it is',
  async (name) => {
    const headers = { 'Content-Encoding': name, 'Transfer-Encoding': 'chunked' }
    for (const body of ['<!doctype html><p>High water at noon', '\n<html lang="en"><p>High water at noon'])
      expect(await itemsOf(response(at('a'), body, { headers }))).toEqual({ [at('a')]: body })
  },
)

test('a body that the origin sent broken spoils only itself', async () => {
  expect(
    await itemsOf(
      response(at('a'), gzipSync('High water').subarray(0, -9), { headers: { 'Content-Encoding': 'gzip' } }),
      response(at('b'), chunked('High water').subarray(0, 8), {
        headers: { 'Transfer-Encoding': 'chunked' },
      }),
      response(at('c'), 'whole'),
    ),
  ).toEqual({
    [at('a')]: '! its compressed body is broken or incomplete',
    [at('b')]: '! its chunks are broken or incomplete',
    [at('c')]: 'whole',
  })
})

test.each(['WARC-Block-Digest', 'WARC-Payload-Digest'])(
  'an altered record is noticed without a %s too',
  async (absent) => {
    const bytes = response(at('a'), 'High water', { fields: { [absent]: undefined } })
    bytes.write('Low ', bytes.indexOf('High'))
    await expect(itemsOf(bytes)).rejects.toThrow(
      `was altered: record 1 (${at('a')}) does not match its digest`,
    )
  },
)

test('a wrong length, and the zeros of an unfinished download, are noticed', async () => {
  const short = record('resource', at('a'), 'High water', {
    'Content-Length': 4,
    'WARC-Block-Digest': undefined,
  })
  await expect(itemsOf(short)).rejects.toThrow('record 1 does not end where it says')
  await expect(read(saved(Buffer.concat([warcGz(RECORDS), Buffer.alloc(600_000)])))).rejects.toThrow(
    'it has zeros at byte',
  )
})

test('a cut within a record is noticed', async () => {
  const folder = tempFolder()
  const property = fc.asyncProperty(
    fc.constantFrom(warc, warcGz),
    fc.nat(RECORDS.length - 1),
    fc.nat(),
    async (pack, whole, seed) => {
      const last = pack([RECORDS[whole]])
      const bytes = Buffer.concat([
        pack(RECORDS.slice(0, whole)),
        last.subarray(0, 5 + (seed % (last.length - 9))),
      ])
      await expect(read(saved(bytes, 'a', folder))).rejects.toThrow('is cut short')
    },
  )
  await fc.assert(property, { seed: 3, numRuns: 150 })
})

test('changed bytes are read or refused, never a crash', async () => {
  const folder = tempFolder()
  const headers = { 'Content-Encoding': 'gzip', 'Transfer-Encoding': 'chunked' }
  const fields = { 'WARC-Block-Digest': undefined, 'WARC-Payload-Digest': undefined }
  const records = [...RECORDS, response(at('a'), chunked(gzipSync('High water')), { headers, fields })]
  const samples = [warc(records), warcGz(records), await wacz({ 'archive/a.warc': warc(records) })]
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 })
  const property = fc.asyncProperty(fc.nat(2), changes, async (sample, changes) => {
    const bytes = Buffer.from(samples[sample])
    for (const [at, value] of changes) bytes[at % bytes.length] = value
    await read(saved(bytes, 'a', folder)).catch((error) => expect(error.code, error.stack).toBe('bad-file'))
  })
  await fc.assert(property, { seed: 4, numRuns: 400 })
})

test('a file or a body that explodes is refused', async () => {
  const start = record('resource', at('a'), '', { 'Content-Length': 1e9, 'WARC-Block-Digest': undefined })
  const megabyte = gzipSync(Buffer.alloc(1e6))
  const zeros = Buffer.concat(Array(200).fill(megabyte))
  const inBrotli = brotliCompressSync(zeros, { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } })
  for (const bytes of [
    Buffer.concat([gzipSync(start), zeros]),
    response(at('a'), inBrotli, { headers: { 'Content-Encoding': 'gzip, br' } }),
  ])
    await expect(read(saved(bytes))).rejects.toThrow('is refused as a decompression bomb')
})

describe('WACZ', () => {
  const files = {
    'archive/1.warc.gz': warcGz(RECORDS),
    'archive/2.warc': warc([revisit(at('again'), '<p>High water')]),
    'pages/pages.jsonl': `{"format":"json-pages-1.0"}\n{"url":"${at('again')}"}\n`,
  }

  test('is read as one archive, with its own title and first page', async () => {
    const { title, starts, items } = await read(saved(await wacz(files, { title: 'Harbour' })))
    expect([title, starts[0], items[at('again')]]).toEqual(['Harbour', at('again'), '<p>High water'])
    expect((await read(saved(await wacz(files, { mainPageUrl: at('notes') })))).starts[0]).toBe(at('notes'))
  })

  test.each([
    [{ 'archive/2.warc': response(at('again'), 'forged') }, 'archive/2.warc does not match its hash'],
    [{ 'pages/pages.jsonl': '' }, 'pages/pages.jsonl does not match its hash'],
    [{ 'datapackage.json': '{"resources":[]}' }, 'datapackage.json does not match its hash'],
    [{ 'archive/2.warc': undefined }, 'archive/2.warc is missing'],
    [{ 'archive/3.warc': response(at('a'), 'added') }, 'archive/3.warc is not listed'],
    [{ 'datapackage.json': undefined }, 'not a WACZ file'],
    [{ 'datapackage.json': ' '.repeat(17e6) }, 'decompression bomb'],
  ])('is refused when altered: %#', async (altered, cause) => {
    await expect(read(saved(await wacz(files, {}, altered)))).rejects.toThrow(cause)
  })

  test('is refused when cut short', async () => {
    await expect(read(saved((await wacz(files)).subarray(0, -30)))).rejects.toThrow('is cut short')
  })
})

test('a request that its writer miscounted does no harm', async () => {
  const fields = { 'Content-Length': 14, 'WARC-Block-Digest': undefined }
  const request = record('request', at('a'), 'GET /a HTTP/1.1\r\n', fields)
  expect(await itemsOf(request, response(at('a'), 'whole'))).toEqual({ [at('a')]: 'whole' })
})
