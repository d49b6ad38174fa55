import { statSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { readFile } from '../../../src/model/snapshot/file.ts'
import { packQuickly } from '../../../src/model/snapshot/packed-body.ts'
import { expectConsistent, headOf, listOf, noise, openStore, pageOf } from '../support.ts'

const LIMIT = 2_000_000
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n))
const packedOf = ({ rows }) => rows.map(({ body }) => packQuickly(body))
/** It has outlines below its root. */
const longPage = (name) =>
  pageOf(
    name,
    times(70, (n) => `<p>${name} ${n}</p>`),
  )

test.each([true, false])(
  'pinned pages outlast any amount of cache, whether the node owns them (%s) or not',
  (isOwner) => {
    const { store, pins, cache, holds, counted } = openStore({ maxStoreBytes: LIMIT, owns: () => isOwner })
    const [imported, crawled, unpinned] = [
      pageOf('imported'),
      cache(pageOf('crawled')),
      cache(pageOf('unpinned')),
    ]
    pins.keep('manual', imported)
    pins.keep('manual', crawled)
    const read = times(60, (n) => cache(pageOf(n)))
    expect([imported, crawled, unpinned].map(holds)).toEqual([true, true, false])
    expect(store.lease(imported.id)).toBeUndefined()
    const gone = [unpinned, ...read].filter((page) => !holds(page)).length
    expect(counted('snapshots_evicted')).toBe(gone)
    expect(counted('bytes_evicted') / gone).toBeCloseTo(45_400, -3)
    expectConsistent(store)
  },
)

test('a pin takes a page out of its sender’s quota, and unpinning frees only what no record vouches for', () => {
  const { store, pins, cache, holds } = openStore()
  const [cached, imported] = [cache(pageOf('cached')), pageOf('imported')]
  const quota = store.bytesFrom('bob')
  for (const page of [cached, imported]) pins.keep('manual', page)
  expect(store.bytesFrom('bob')).toBeLessThan(2000)
  expect(store.stats()).toMatchObject({ blocks: 10, cacheBytes: 0 })
  for (const { id } of [cached, imported]) pins.unpin('manual', id)
  expect([holds(cached), store.rowIds(imported.id), store.bytesFrom('bob')]).toEqual([true, [], quota])
})

test('a transfer asks only for what is lacking, level by level, and resumes after a restart', async () => {
  const page = longPage('long')
  const source = new Map(packedOf(page).map((packed) => [packed.digest, packed]))
  const before = openStore()
  const cached = before.cache(pageOf('other', ['<p>long 5</p>']))
  const asked = []
  const fetchInto = (pins, lacks) => {
    asked.push(...lacks.map(({ digest }) => digest))
    pins.stage('draft', lacks.map(({ digest }) => source.get(digest)).reverse())
  }
  fetchInto(before.pins, before.pins.pin('draft', page.id))
  fetchInto(before.pins, before.pins.pin('draft', page.id))
  fetchInto(before.pins, before.pins.pin('draft', page.id).slice(0, 30))
  expect([before.pins.has('draft', page.id), before.store.rowIds(page.id)]).toEqual([false, []])
  before.store.dropSnapshot(cached.id)
  await before.store.close()

  const { store, pins, holds } = openStore({ path: before.path })
  fetchInto(pins, pins.lacks(page.id))
  expect(pins.pin('draft', page.id)).toEqual([])
  expect(holds(page)).toBe(true)
  expect(asked.sort()).toEqual(
    [...source.keys()].filter((digest) => digest !== digestOf('<p>long 5</p>')).sort(),
  )
  expectConsistent(store)
})

test('one false body spoils its batch, and unused staged bodies can be dropped', async () => {
  const { store, pins } = openStore()
  const [good, other] = packedOf(pageOf('page'))
  expect(() => pins.stage('draft', [good, { ...other, bytes: noise(1, 50) }])).toThrow(
    'does not match its digest',
  )
  expect(store.bodies.has(good.digest)).toBe(false)
  pins.stage('draft', [good, good])
  expect(store.bodies.packed(good.digest)).toEqual(good)
  await pins.dropStaged('draft')
  expect(store.bodies.has(good.digest)).toBe(false)
})

test('outlines that name billions of rows are refused', () => {
  const { pins } = openStore()
  let child = { role: 'main', label: '', bytes: 1, digest: digestOf('x') }
  for (let level = 0; level < 7; level++) {
    const outline = { version: 1, head: headOf('bomb'), children: Array(32).fill(child) }
    const packed = packQuickly(Buffer.from(JSON.stringify(outline)))
    pins.stage('draft', [packed])
    child = { ...child, digest: packed.digest, outline: true }
  }
  expect(() => pins.pin('draft', child.digest)).toThrow('more than 40000 blocks')
})

test('a draft replaces a version in one step, and the disk gets its room back, after a restart too', async () => {
  const before = openStore()
  const [old, kept, added] = [times(40, pageOf), longPage('kept'), pageOf('added')]
  for (const page of [...old, kept]) before.pins.keep('manual', page)
  for (const page of [kept, added]) before.pins.keep('draft', page)
  const failing = () => {
    before.pins.move('draft', 'manual')
    throw new Error('no')
  }
  expect(() => before.store.db.transaction(failing)).toThrow('no')
  await before.pins.settled()
  expect([before.pins.holders(), old.every(before.holds)]).toEqual([['draft', 'manual'], true])
  before.pins.move('draft', 'manual')
  before.pins.move('draft', 'manual')
  before.store.db.close()
  expect(statSync(before.path).size).toBeGreaterThan(1_800_000)

  const { store, pins, holds, path } = openStore({ path: before.path })
  expect([...pins.snapshotsOf('manual')]).toEqual([kept.id, added.id].sort())
  expect([pins.holders(), pins.holdersOf(old[0].id)]).toEqual([['manual'], []])
  await pins.settled()
  await store.shrink()
  expect([holds(kept), holds(added), old.some(holds)]).toEqual([true, true, false])
  expect(statSync(path).size + statSync(`${path}-wal`).size).toBeLessThan(400_000)
})

test('a holder’s bodies come once each and outlines first, less another holder’s', async () => {
  const { pins } = openStore()
  const pages = [longPage('long'), ...times(250, (n) => pageOf(n, ['menu', `text ${n}`]))]
  for (const page of pages) pins.keep('new', page)
  for (const page of pages.slice(0, -1)) pins.pin('old', page.id)
  const bodies = await listOf(pins.bodiesOf('new'))
  const digests = bodies.map(({ digest }) => digest)
  expect(digests.toSorted()).toEqual([...new Set(pages.flatMap(packedOf).map(({ digest }) => digest))].sort())
  const places = new Map(pages[0].rows.map(({ id, body }) => [id, digests.indexOf(digestOf(body))]))
  for (const [id, place] of places)
    expect(place).toBeGreaterThan(id.length > 32 ? places.get(id.replace(/\.\d+$/, '')) : -1)
  expect((await pins.sizeOf('new')).bytes).toBe(bodies.reduce((sum, { bytes }) => sum + bytes.length, 0))
  const changed = await listOf(pins.bodiesOf('new', { except: 'old' }))
  expect(changed.map(({ digest }) => digest)).toEqual([pages.at(-1).id, digestOf('text 249')])

  const walk = pins.bodiesOf('old')
  await walk.next()
  pins.drop('old')
  await expect(listOf(walk)).rejects.toThrow('was replaced while it was read')
})

test('what does not fit is refused with a size that is enough, before any cache is lost', async () => {
  const small = openStore({ maxStoreBytes: LIMIT })
  const cached = times(30, (n) => small.cache(pageOf(n)))
  const error = await small.pins.makeRoom(60 * 45_500, 60 * 6).catch((thrown) => thrown)
  expect(error).toMatchObject({ code: 'store-full', message: expect.stringContaining('at least 4 MB') })
  expect(cached.every(small.holds)).toBe(true)
  await small.pins.makeRoom(1_000_000)
  expect([small.holds(cached[0]), small.holds(cached.at(-1))]).toEqual([false, true])
  await small.store.close()

  const { store, pins, cache, holds } = openStore({ path: small.path, maxStoreBytes: 4_000_000 })
  const pinned = times(60, (n) => pageOf(`pinned ${n}`))
  for (const page of pinned) pins.keep('manual', page)
  expect(() => times(60, (n) => pins.keep('more', pageOf(`more ${n}`)))).toThrow('Raise --max-store-bytes')
  expect(store.usedBytes()).toBeLessThanOrEqual(4_000_000)
  expect(() => cache(pageOf('no room'))).toThrow('the store is at its limit')
  pins.drop('more')
  await pins.settled()
  times(30, (n) => cache(pageOf(`read ${n}`)))
  expect(pinned.every(holds)).toBe(true)
})

test('a file is pinned from a stream, read by range, and freed', async () => {
  const { store, pins } = openStore()
  const bytes = noise('file', 2_500_000)
  const id = await pins.keepFile('manual', headOf('file.zip'), [bytes.subarray(0, 77), bytes.subarray(77)])
  const parts = await listOf(readFile(id, (row) => store.row(row), { start: 1_999_000, end: 2_200_000 }))
  expect(Buffer.concat(parts).equals(bytes.subarray(1_999_000, 2_200_001))).toBe(true)
  pins.drop('manual')
  await pins.settled()
  expect(store.stats()).toMatchObject({ blocks: 0, pinnedBytes: 0, cacheBytes: 0 })
})

test('after any steps, all counts are true and just the pinned or cached pages are whole', async () => {
  const pages = [longPage('long'), ...times(4, (n) => pageOf(n, ['menu', `text ${n % 2}`, `own ${n}`]))]
  const holder = fc.constantFrom('a', 'b', 'c')
  const verb = fc.constantFrom('keep', 'keep', 'unpin', 'cache', 'evict', 'stage', 'move', 'drop', 'settle')
  const steps = fc.array(fc.tuple(verb, holder, holder, fc.nat(pages.length - 1)), {
    minLength: 25,
    maxLength: 40,
  })
  const run = async (list) => {
    const { store, pins, cache, holds } = openStore()
    const [pinned, cached] = [new Map(), new Set()]
    for (const [name, one, other, index] of list) {
      const page = pages[index]
      if (name === 'keep' || name === 'stage') pinned.set(one, pinned.get(one) ?? new Set())
      if (name === 'keep') pinned.get(one).add(page) && pins.keep(one, page)
      if (name === 'stage') pins.stage(one, packedOf(page).slice(1))
      if (name === 'cache') cached.add(cache(page, { sender: other }))
      if (name === 'settle') await pins.settled()
      if (name === 'unpin') pinned.get(one)?.delete(page)
      if (name === 'unpin') pins.unpin(one, page.id)
      if (name === 'evict') cached.delete(page)
      if (name === 'evict') store.evict(page.id)
      if (name === 'move' && one !== other && pinned.has(one)) pinned.set(other, pinned.get(one)).delete(one)
      if (name === 'move') pins.move(one, other)
      if (name === 'drop') pinned.delete(one)
      if (name === 'drop') pins.drop(one)
    }
    await pins.settled()
    expectConsistent(store)
    const isKept = (page) => cached.has(page) || [...pinned.values()].some((set) => set.has(page))
    expect(pages.map(holds)).toEqual(pages.map(isKept))
    await store.close()
  }
  await fc.assert(fc.asyncProperty(steps, run), { seed: 1, numRuns: 25 })
})
