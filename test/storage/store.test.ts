import { expect, test } from 'vitest'
import { digestOf } from '../../src/model/snapshot/digest.ts'
import { packHard, packQuickly } from '../../src/model/snapshot/packed-body.ts'
import { checkedRowsOf, expectConsistent, noise, openStore, pageOf, recordOf } from './support.ts'

const TEXT = '<p>The tide comes in twice a day.</p>'.repeat(200)

test('a body is stored once, compressed where that pays, and goes with its last row', () => {
  const { store, cache, holds } = openStore()
  const picture = noise(1, 20_000)
  const [first, second] = [cache(pageOf('1', [TEXT, picture])), cache(pageOf('2', [picture, TEXT, TEXT]))]
  expect(store.packedRow(`${first.id}.1`).encoding).toBe('br')
  expect(store.packedRow(`${first.id}.2`)).toEqual({
    digest: digestOf(picture),
    encoding: 'identity',
    bytes: picture,
  })
  expect(store.stats()).toMatchObject({ blocks: 5, pinnedBytes: 0 })
  expect(store.stats().cacheBytes).toBeLessThan(21_000)
  // A quota counts every row, unpacked.
  expect(store.bytesFrom('bob')).toBeGreaterThan(3 * TEXT.length + 2 * picture.length)

  store.dropSnapshot(first.id)
  expect([holds(first), holds(second)]).toEqual([false, true])
  store.dropSnapshot(second.id)
  expect([store.bodies.has(digestOf(TEXT)), store.stats().cacheBytes, store.bytesFrom('bob')]).toEqual([
    false,
    0,
    0,
  ])
  expectConsistent(store)
})

test('a row that came packed is stored in that form', () => {
  const { store } = openStore()
  const page = pageOf('1', [TEXT])
  const rows = checkedRowsOf(page).map((row) => ({ ...row, packed: packHard(packQuickly(row.body)) }))
  store.keepRows(recordOf(page), rows, null, { sender: 'bob', expiresAt: Date.now() })
  expect(rows.map(({ id }) => store.packedRow(id))).toEqual(rows.map(({ packed }) => packed))
})

test('a damaged body goes from every page that has it, and can come again', () => {
  const { store, pins, cache, holds, counted } = openStore()
  const [cached, pinned] = [cache(pageOf('1', [TEXT, 'one'])), pageOf('2', [TEXT, 'two'])]
  pins.keep('manual', pinned)
  store.db.run("UPDATE packs SET bytes = x'00' WHERE bytes = ?", [store.bodies.packed(digestOf(TEXT)).bytes])
  expect(store.row(`${cached.id}.1`)).toBeUndefined()
  expect([counted('damaged_rows'), store.stats().blocks]).toEqual([1, 2])
  expect([...pins.brokenOf('manual')]).toEqual([pinned.id])
  expect(pins.lacks(pinned.id)).toEqual([
    { id: `${pinned.id}.1`, digest: digestOf(TEXT), bytes: TEXT.length },
  ])
  expectConsistent(store)

  cache(cached)
  expect(pins.pin('manual', pinned.id)).toEqual([])
  expect([holds(cached), holds(pinned), [...pins.brokenOf('manual')]]).toEqual([true, true, []])
})

test('forgetting an address drops its variants and earlier copies, and names who still pins it', () => {
  const { store, pins, cache, holds } = openStore()
  const [earlier, latest] = [cache(pageOf('page', ['old'])), cache(pageOf('page', ['new']))]
  const picture = cache(pageOf('page', ['picture']), { variant: 'image:90:webp' })
  const other = cache(pageOf('page2'))
  pins.pin('manual', latest.id)
  const { snapshots, holders } = store.forget(latest.url)
  expect([snapshots.sort(), holders]).toEqual([[earlier.id, latest.id, picture.id].sort(), ['manual']])
  expect([earlier, latest, picture, other].map(holds)).toEqual([false, true, false, true])
  expect(store.stats().records).toBe(1)
  expect(store.forget(latest.url)).toEqual({ snapshots: [], holders: [] })
})
