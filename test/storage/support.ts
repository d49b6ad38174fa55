import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { pino } from 'pino'
import { expect, onTestFinished } from 'vitest'
import { digestOf } from '../../src/model/snapshot/digest.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { Identity } from '../../src/p2p/membership/identity.ts'
import { Evictor } from '../../src/storage/evictor.ts'
import { Store } from '../../src/storage/store.ts'
import { Meter } from '../../src/usage/meter.ts'
import { tempFolder } from '../support/folder.ts'

const DAY = 24 * 3600_000
const identity = new Identity(Buffer.alloc(32))

/** Bytes that do not compress. */
export const noise = (seed, bytes) =>
  createHash('shake256', { outputLength: bytes }).update(String(seed)).digest()

export const headOf = (name) => ({
  url: encodeURI(`http://a.example/${name}`),
  engine: '1',
  kind: 'page',
  title: '',
  language: '',
  direction: 'ltr',
})

/** By default, five blocks and 45 kB that it shares with no other page. */
export function pageOf(name, bodies = [...'abcde'].map((letter) => noise(name + letter, 9000))) {
  const head = headOf(name)
  return {
    url: head.url,
    ...buildSnapshot(
      head,
      bodies.map((body) => ({ role: 'main', label: '', body })),
    ),
  }
}

export function recordOf({ url, id }, variant = '') {
  const now = Date.now()
  return identity.sign({ url, variant, snapshot: id, fetchedAt: now, freshUntil: now, sourceBytes: 1 })
}

export function checkedRowsOf({ rows }) {
  const isOutline = (id) => id.length === 32 || rows.some((row) => row.id === `${id}.1`)
  return rows.map((row) => ({ ...row, digest: digestOf(row.body), isOutline: isOutline(row.id) }))
}

export function openStore({
  path = join(tempFolder(), 'store.db'),
  maxStoreBytes = 0,
  owns = () => true,
} = {}) {
  const clock = Date
  const meter = new Meter({ clock }, {})
  const log = pino({ level: 'silent' })
  const store = new Store(meter, log, clock, { path, maxStoreBytes })
  const evictor = new Evictor(store, clock, owns)
  onTestFinished(() => store.close())

  /** Keeps a page as a peer's copy is kept. */
  function cache(page, { sender = 'bob', variant = '' } = {}) {
    const [record, origin] = [recordOf(page, variant), { sender, expiresAt: Date.now() + 30 * DAY }]
    evictor.makeRoom(
      page.rows.reduce((sum, { body }) => sum + body.length, 2000),
      sender,
      'self',
    )
    store.keepRecord(record, origin)
    store.keepRows(record, checkedRowsOf(page), 'a.example', origin)
    return page
  }
  const holds = ({ rows }) =>
    rows.every(({ id, body }) => store.row(id) && Buffer.compare(store.row(id), body) === 0)
  const counted = (name) => meter.counters().find((counter) => counter.name === name)?.value ?? 0
  return { store, pins: store.pins, path, log, cache, holds, counted }
}

/** Adds up from scratch what the store's triggers count, and looks for anything that nothing uses or could free. */
export function expectConsistent({ db, bodies }) {
  const faults = {
    'wrong counts': `bodies b WHERE uses = 0
      OR uses != (SELECT count(*) FROM rows WHERE digest = b.digest) + (SELECT count(*) FROM staged WHERE digest = b.digest)
      OR pins != (SELECT count(*) FROM rows WHERE digest = b.digest AND sender = '') + (SELECT count(*) FROM staged WHERE digest = b.digest)`,
    'unused packs': 'packs WHERE id NOT IN (SELECT pack FROM bodies)',
    'bodies without a pack': 'bodies WHERE pack NOT IN (SELECT id FROM packs)',
    'rows without a body': 'rows WHERE digest NOT IN (SELECT digest FROM bodies)',
    'rows marked wrongly': "rows WHERE (sender = '') != (substr(id, 1, 32) IN (SELECT snapshot FROM pins))",
    'cache without a lease':
      "rows WHERE sender != '' AND substr(id, 1, 32) NOT IN (SELECT id FROM snapshots)",
    'pins without a holder': 'pins WHERE holder NOT IN (SELECT id FROM holders)',
  }
  expect(Object.keys(faults).filter((name) => db.get(`SELECT 1 FROM ${faults[name]}`))).toEqual([])
  const packed = (condition) =>
    db.get(`SELECT total(length(bytes)) AS sum FROM bodies JOIN packs ON id = pack WHERE ${condition}`).sum
  expect(bodies.totals()).toEqual({ pinnedBytes: packed('pins > 0'), cacheBytes: packed('pins = 0') })
  expect(db.all('SELECT * FROM senders ORDER BY id')).toEqual(
    db.all(`SELECT substr(sender, -12) AS id, sum(bytes) AS bytes, sum(blocks) AS blocks FROM (
      SELECT sender, size + 200 AS bytes, 1 - is_outline AS blocks FROM rows
      UNION ALL SELECT sender, 1000, 0 FROM snapshots UNION ALL SELECT sender, length(text) + 400, 0 FROM records
    ) GROUP BY 1 ORDER BY 1`),
  )
}

export async function listOf(items) {
  const list = []
  for await (const item of items) list.push(item)
  return list
}
