import { rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tempFolder } from '../../support/folder.ts'
import { read, saved } from './support.ts'
import { sealZim, xz, zim, zstd } from './writers.ts'

const SITE = 'https://tides-be.zim.invalid'
const text = (path, body) => ({ path, type: 'text/plain', body })
const METADATA = [text('M/Name', 'tides_be'), text('M/Title', 'Прылівы'), text('M/Language', 'bel,eng')]
const ENTRIES = [
  text('C/b', 'second'),
  text('C/a', 'first'),
  ...METADATA,
  text('X/fulltext/xapian', 'index'),
  { path: 'C/older', to: 'C/old' },
  { path: 'C/old', to: 'C/a' },
  { path: 'C/loop', to: 'C/loop' },
  { path: 'W/mainPage', to: 'C/b' },
]
const SAMPLE = zim(ENTRIES, { main: 'W/mainPage' })

test.each(['none', 'xz', 'zstd'])(
  'reads content, redirects and metadata from clusters of %s',
  async (method) => {
    expect(await read(saved(zim(ENTRIES, { main: 'W/mainPage', method })))).toEqual({
      title: 'Прылівы',
      language: 'be',
      starts: [`${SITE}/b`],
      count: 5,
      items: {
        [`${SITE}/a`]: 'first',
        [`${SITE}/b`]: 'second',
        [`${SITE}/old`]: `-> ${SITE}/a`,
        [`${SITE}/older`]: `-> ${SITE}/a`,
        [`${SITE}/loop`]: '! it redirects to nothing',
      },
    })
  },
)

test('old namespaces stay in the address, since links name them', async () => {
  const entries = [
    text('A/a.html', 'page'),
    text('I/m/a.png', 'picture'),
    text('-/s.css', 'style'),
    ...METADATA,
  ]
  const { starts, items } = await read(saved(zim(entries, { isOld: true, method: 'xz', main: 'A/a.html' })))
  expect(starts).toEqual([`${SITE}/A/a.html`])
  expect(Object.keys(items)).toEqual([`${SITE}/A/a.html`, `${SITE}/I/m/a.png`, `${SITE}/-/s.css`])
})

test('no path leaves the made-up host, and none takes the place of another', async () => {
  const paths = ['b', 'a/../b', '../../etc/passwd', '/other.example/', 'Why? 100% #1\\', 'x'.repeat(9000)]
  const { items } = await read(saved(zim([...paths.map((path) => text(`C/${path}`, path)), ...METADATA])))
  expect(items).toEqual({
    [`${SITE}/b`]: 'b',
    'a/../b': '! another entry has the same address',
    [`${SITE}/etc/passwd`]: '../../etc/passwd',
    [`${SITE}//other.example/`]: '/other.example/',
    [`${SITE}/Why%3F%20100%25%20%231%5C`]: 'Why? 100% #1\\',
    ['x'.repeat(200)]: expect.stringContaining('longer than the limit'),
  })
})

test('a split file is read by any of its names, and a missing part is named', async () => {
  const folder = tempFolder()
  const third = Math.ceil(SAMPLE.length / 3)
  for (const [index, suffix] of ['aa', 'ab', 'ac'].entries())
    saved(SAMPLE.subarray(index * third, (index + 1) * third), `t.zim${suffix}`, folder)
  const whole = await read(saved(SAMPLE))
  for (const name of ['t.zim', 't.zimaa', 't.zimac']) expect(await read(join(folder, name))).toEqual(whole)
  rmSync(join(folder, 't.zimab'))
  await expect(read(join(folder, 't.zimaa'))).rejects.toThrow('its part t.zimab is missing')
  rmSync(join(folder, 't.zimac'))
  await expect(read(join(folder, 't.zimaa'))).rejects.toThrow(/is cut short.*a part may be missing/)
})

test('a cluster that explodes is refused', async () => {
  const entries = [text('C/a', 'a')]
  const claiming = (size) => (bytes) => {
    bytes.writeUInt32LE(size, 4)
    return zstd(bytes, Math.ceil(size / 131_072))
  }
  for (const size of [200e6, 4e9])
    await expect(read(saved(zim(entries, { pack: claiming(size) })))).rejects.toThrow(
      /bomb: the cluster .* 128 MB/,
    )
  const many = Array.from({ length: 50 }, (_, index) => text(`C/${index}`, 'a'))
  await expect(read(saved(zim(many, { perCluster: 1, pack: claiming(20e6) })))).rejects.toThrow(
    'bomb: it unpacks',
  )
})

test('a cluster whose stream stops early is an error, and the next file is still read', async () => {
  for (const [method, pack] of Object.entries({ xz, zstd })) {
    const bytes = zim(ENTRIES, { method, perCluster: 2, pack: (bytes) => pack(bytes).subarray(0, -9) })
    await expect(read(saved(bytes))).rejects.toThrow(`is not valid ${method} data`)
    expect((await read(saved(zim(ENTRIES, { method })))).title).toBe('Прылівы')
  }
})

test('any entries come back as they were written', async () => {
  const folder = tempFolder()
  const options = fc.record({
    method: fc.constantFrom('none', 'xz', 'zstd'),
    isLong: fc.boolean(),
    perCluster: fc.integer({ min: 1, max: 9 }),
  })
  const files = fc.dictionary(fc.string({ unit: 'grapheme' }), fc.uint8Array({ maxLength: 300 }), {
    noNullPrototype: true,
  })
  const property = fc.asyncProperty(files, options, async (files, options) => {
    const wanted = Object.entries(files).map(([name, body]) => [
      `_${name.replace(/[\0/]/g, '')}`,
      Buffer.from(body),
    ])
    const entries = [...new Map(wanted)].map(([name, body]) => text(`C/${name}`, body))
    const { items } = await read(saved(zim([...entries, ...METADATA], options), 'a.zim', folder))
    const found = Object.entries(items).map(([url, body]) => [
      decodeURIComponent(url.slice(SITE.length + 1)),
      Buffer.from(body, 'latin1'),
    ])
    expect(new Map(found)).toEqual(new Map(wanted))
  })
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

test('any cut or changed byte is noticed', async () => {
  const folder = tempFolder()
  const property = fc.asyncProperty(fc.integer({ min: 8, max: SAMPLE.length - 1 }), async (at) => {
    await expect(read(saved(SAMPLE.subarray(0, at), 'a', folder))).rejects.toThrow('is cut short')
    const changed = Buffer.from(SAMPLE)
    changed[at] ^= 0x10
    await expect(read(saved(changed, 'a', folder))).rejects.toThrow(/was altered|is cut short/)
  })
  await fc.assert(property, { seed: 2, numRuns: 100 })
})

test('nonsense under a right checksum is read or refused, never a crash', async () => {
  const folder = tempFolder()
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 })
  const property = fc.asyncProperty(
    fc.constantFrom('none', 'xz', 'zstd'),
    changes,
    async (method, changes) => {
      const bytes = zim(ENTRIES, { main: 'W/mainPage', method }).subarray(0, -16)
      for (const [at, value] of changes) bytes[at % bytes.length] = value
      await read(saved(sealZim(bytes), 'a', folder)).catch((error) =>
        expect(error.code, error.stack).toBe('bad-file'),
      )
    },
  )
  await fc.assert(property, { seed: 3, numRuns: 400 })
})

test('one with too many entries is refused by its header alone', async () => {
  const bytes = Buffer.concat([SAMPLE, Buffer.alloc(9e6)])
  bytes.writeUInt32LE(1_000_001, 24)
  await expect(read(saved(bytes))).rejects.toThrow('has 1000001 entries, and a collection can list 1000000')
})
