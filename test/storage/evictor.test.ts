import { statSync } from 'node:fs'
import { join } from 'node:path'
import { pino } from 'pino'
import { expect, test } from 'vitest'
import { digestOf } from '../../src/model/snapshot/digest.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { Identity } from '../../src/p2p/membership/identity.ts'
import { Evictor } from '../../src/storage/evictor.ts'
import { Store } from '../../src/storage/store.ts'
import { Meter } from '../../src/usage/meter.ts'
import { tempFolder } from '../support/folder.ts'
import { noise } from './support.ts'

const DAY = 24 * 3600_000
const LIMIT = 2_000_000
const identity = new Identity(Buffer.alloc(32))

function start({ owns = () => true, path = join(tempFolder(), 'store.db'), maxStoreBytes = LIMIT } = {}) {
  let now = 100 * DAY
  const clock = { now: () => now }
  const meter = new Meter({ clock }, {})
  const store = new Store(meter, pino({ level: 'silent' }), clock, { path, maxStoreBytes })
  const room = new Evictor(store, clock, owns)

  /** Stores a page of five blocks and 45 kB. */
  function add(name, { sender = 'me', standing = 'self', leaseMs = 30 * DAY, host = 'a.example' } = {}) {
    const url = `http://${host}/${name}`
    const head = { url, engine: '1', kind: 'page', title: '', language: '', direction: 'ltr' }
    const { id, rows } = buildSnapshot(
      head,
      [...'abcde'].map((letter) => ({ role: 'main', label: '', body: noise(url + letter, 9000) })),
    )
    const record = identity.sign({
      url,
      variant: '',
      snapshot: id,
      fetchedAt: ++now,
      freshUntil: now,
      sourceBytes: 1,
    })
    room.makeRoom(48_000, sender, standing)
    const origin = { sender, expiresAt: now + leaseMs }
    store.keepRecord(record, origin)
    store.keepRows(
      record,
      rows.map((row) => ({ ...row, digest: digestOf(row.body), isOutline: row.id === id })),
      host,
      origin,
    )
    return id
  }
  const holds = (id) => store.rowIds(id).length === 6
  return { store, room, add, holds, path, pass: (ms) => (now += ms) }
}

test('the file stays within its limit, and the least read goes', async () => {
  const { store, room, add, holds, path } = start()
  const [read, unread] = [add('read'), add('unread')]
  for (let n = 0; n < 100; n++) {
    room.noteRead(read)
    add(n)
  }
  expect([holds(read), holds(unread)]).toEqual([true, false])
  expect(store.records('http://a.example/unread')).toEqual([])
  expect(store.stats().blocks).toBeGreaterThan(5 * 30)
  await store.close()
  expect(statSync(path).size).toBeLessThanOrEqual(LIMIT)
})

test('expired rows go first, then copies that the node does not own, then the rest', () => {
  const notOurs = new Set()
  const { add, holds, pass } = start({ owns: (key) => !notOurs.has(key.replace(/(\.\d+)+$/, '')) })
  const ids = { owned: add('owned'), spare: add('spare'), expired: add('expired', { leaseMs: DAY }) }
  notOurs.add(ids.spare).add('http://a.example/spare')
  pass(2 * DAY)
  const gone = new Set()
  for (let n = 0; gone.size < 3; n++) {
    add(n)
    const now = Object.keys(ids).filter((name) => !holds(ids[name]))
    for (const name of now.reverse()) gone.add(name)
    if (now.includes('owned')) expect(now).toHaveLength(3)
  }
  expect([...gone]).toEqual(['expired', 'spare', 'owned'])
})

test('a stranger has a tenth of the store, and a known peer makes way for its own rows at half', () => {
  const { store, add, holds } = start()
  const mine = add('mine')
  const flood = (sender, standing) =>
    Array.from({ length: 50 }, (_, n) => add(`${sender}${n}`, { sender, standing }))
  expect(() => flood('eve', 'stranger')).toThrow(/at most 200 kB from one peer/)
  expect(store.bytesFrom('eve')).toBeLessThanOrEqual(LIMIT / 10)
  expect(holds(flood('bob', 'known').at(-1))).toBe(true)
  expect(store.bytesFrom('bob')).toBeLessThanOrEqual(LIMIT / 2)
  expect(holds(mine)).toBe(true)
})

test('many strangers fill the store, which then says so, and push out nothing that was read this week', () => {
  const { add, holds, pass } = start()
  const mine = add('mine')
  const fromStranger = (n) => add(n, { sender: `eve${n}`, standing: 'stranger' })
  expect(() => Array.from({ length: 100 }, (_, n) => fromStranger(n))).toThrow(
    'the store is at its limit of 2 MB (--max-store-bytes)',
  )
  expect(holds(mine)).toBe(true)
  pass(8 * DAY)
  expect(holds(fromStranger(100))).toBe(true)
})

test('a start with a lower limit or a newly denied host clears the disk of what no longer belongs', async () => {
  const before = start()
  for (let n = 0; n < 25; n++) before.add(n)
  const [kept, denied] = [before.add('kept'), before.add('denied', { host: 'b.example' })]
  await before.store.close()
  const { store, room, holds, path } = start({ path: before.path, maxStoreBytes: 500_000 })
  await room.tidy((host) => host === 'b.example')
  expect([holds(kept), holds(denied)]).toEqual([true, false])
  await store.close()
  expect(statSync(path).size).toBeLessThanOrEqual(500_000)
})

test('an over-full store takes a page at once, for no more than that page’s room', async () => {
  const before = start({ maxStoreBytes: 0 })
  before.store.db.transaction(() => Array.from({ length: 400 }, (_, n) => before.add(n)))
  await before.store.close()
  const { store, room, add, holds, pass } = start({ path: before.path })
  pass(DAY)
  const tidying = room.tidy(() => false)
  const blocks = store.stats().blocks
  const added = add('new')
  expect(store.stats().blocks).toBeGreaterThanOrEqual(blocks - 10)
  await tidying
  expect(store.usedBytes()).toBeLessThanOrEqual(LIMIT)
  expect(holds(added)).toBe(true)
})

test('a damaged row or record is dropped alone', () => {
  const { store, add, holds } = start()
  const [hurt, whole] = [add('hurt'), add('whole')]
  store.db.run("UPDATE packs SET bytes = x'00' WHERE bytes = ?", [store.row(`${hurt}.2`)])
  store.db.run("UPDATE records SET text = replace(text, 'hurt', 'hart')")
  expect(store.row(`${hurt}.2`)).toBeUndefined()
  expect(store.records('http://a.example/hurt')).toEqual([])
  expect(store.stats()).toMatchObject({ blocks: 9, records: 1 })
  expect(holds(whole)).toBe(true)
})
