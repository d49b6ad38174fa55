import { statSync } from 'node:fs'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { Packer } from '../../src/ingest/packer.ts'
import { packHard, packQuickly } from '../../src/model/snapshot/packed-body.ts'
import { Workers } from '../../src/workers/workers.ts'
import { expectConsistent, noise, openStore, pageOf } from '../storage/support.ts'

const workers = new Workers(2)
afterAll(() => workers.stop())

const WORDS = 'the water between these islands is always moving because of the moon and the weather'.split(
  ' ',
)
const textOf = (seed) => Array.from(noise(seed, 800), (byte) => WORDS[byte % WORDS.length]).join(' ')

/** The bytes of the snapshots' distinct bodies, when packed in one way. */
function sizeOf(snapshots, pack) {
  const packed = snapshots.flatMap(({ rows }) => rows.map(({ body }) => pack(body)))
  const sizes = new Map(packed.map(({ digest, bytes }) => [digest, bytes.length]))
  return [...sizes.values()].reduce((sum, size) => sum + size)
}

const hardBytesOf = (snapshots) => sizeOf(snapshots, (body) => packHard(packQuickly(body)))

function start() {
  const opened = openStore()
  const packer = new Packer(opened.store, workers, opened.log)
  onTestFinished(() => packer.stop())
  const pages = Array.from({ length: 30 }, (_, n) => pageOf(n, [textOf('menu'), textOf(n), noise(n, 3000)]))
  for (const page of pages) opened.pins.keep('manual', page)
  return { ...opened, packer, pages, cached: opened.cache(pageOf('cached', [textOf('cached')])) }
}

test('given snapshots are packed hard at once, and the rest while the workers are idle', async () => {
  const { store, pins, packer, pages, cached, holds, path } = start()
  const before = store.stats()
  const progress = []
  await packer.packNow(pins.snapshotsOf('manual'), { onProgress: (done) => progress.push(done) })
  expect(progress.at(-1)).toBe(pages.length)
  expect(store.stats().pinnedBytes).toBe(hardBytesOf(pages))
  expect(hardBytesOf(pages)).toBeLessThan(before.pinnedBytes)
  expect(store.stats().cacheBytes).toBe(before.cacheBytes)
  expect(statSync(path).size + statSync(`${path}-wal`).size).toBe(store.usedBytes())

  await packer.packWhileIdle()
  const quickBytes = sizeOf([cached], packQuickly)
  expect(before.cacheBytes - store.stats().cacheBytes).toBe(quickBytes - hardBytesOf([cached]))
  expect(hardBytesOf([cached])).toBeLessThan(quickBytes)
  expect([store.bodies.quick(1), [...pages, cached].every(holds)]).toEqual([[], true])
  expectConsistent(store)
})

test('a body that goes while it is being packed stays gone, and packing can be called off', async () => {
  const { store, pins, packer, pages } = start()
  const ids = pages.map(({ id }) => id)
  await expect(packer.packNow(ids, { signal: AbortSignal.abort() })).rejects.toThrow('aborted')
  const packing = packer.packNow(ids)
  for (const id of ids) pins.unpin('manual', id)
  await packing
  expect(store.stats().pinnedBytes).toBe(0)
  expectConsistent(store)
})
