/**
 * How a collection's cost grows with its pages: making it, a follower's first copy, and a version with one page changed.
 *
 *   npm run build && npx tsx bench/listing.ts [PAGES]
 */
import { randomBytes } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setImmediate } from 'node:timers/promises'
import { pino } from 'pino'
import { Collections } from '../dist/collections/collections.js'
import { Packer } from '../dist/ingest/packer.js'
import { buildSnapshot } from '../dist/model/snapshot/snapshot.js'
import { Identity } from '../dist/p2p/membership/identity.js'
import { Store } from '../dist/storage/store.js'
import { Meter } from '../dist/usage/meter.js'
import { Workers } from '../dist/workers/workers.js'

const pages = Number(process.argv[2] ?? 10_000)
const LOOK_UPS = 2000
const data = mkdtempSync(join(tmpdir(), 'w2m-bench-'))
const log = pino({ level: 'silent' })
const workers = new Workers(1)

function openNode(name: string) {
  const store = new Store(new Meter({ clock: Date }, {}), log, Date, {
    path: join(data, name),
    maxStoreBytes: 0,
  })
  const packer = new Packer(store, workers, log)
  // The background packing of pages is not what is measured.
  packer.stop()
  return { store, collections: new Collections(store, packer, new Identity(randomBytes(32)), Date, log) }
}

const [publisher, follower] = [openNode('publisher.db'), openNode('follower.db')]
const urlOf = (number: number): string =>
  `https://manual.example/library/part-${number % 97}/page-${number}.html`

function keep(draft, number: number, text: string): void {
  const head = { url: urlOf(number), engine: '1', kind: 'page', title: '', language: '', direction: 'ltr' }
  const snapshot = buildSnapshot(head, [{ role: 'main', label: '', body: `<p>${text} ${number}</p>` }])
  draft.keep(
    { kind: 'page', url: head.url, savedAt: Date.now(), sourceBytes: 20_000 + (number % 9000) },
    snapshot,
  )
}

async function publish(fill: (draft) => Promise<void>) {
  const draft = publisher.collections.draft('manual')
  await fill(draft)
  return (await draft.publish({ title: 'Manual', start: urlOf(0) }, { packs: false })).collection
}

async function follow({ root }): Promise<number> {
  const incoming = follower.collections.receive(root.signed)
  let bytes = root.signed.text.length + root.signed.signature.length
  await incoming.install({
    async fetch(lacks) {
      const bodies = lacks.map(({ digest }) => publisher.store.bodies.packed(digest))
      for (const body of bodies) bytes += body.bytes.length
      incoming.stage(bodies)
    },
  })
  return bytes
}

const rows: Record<string, object> = {}

/** `work` may give the bytes that crossed to the follower. */
async function measure(name: string, count: number, work: () => Promise<unknown>): Promise<void> {
  const [before, delay] = [process.cpuUsage(), monitorEventLoopDelay()]
  delay.enable()
  const bytes = await work()
  const { user, system } = process.cpuUsage(before)
  rows[name] = {
    'CPU µs each': Math.round((user + system) / count),
    'longest pause ms': Math.round(delay.max / 1e6),
    'peak RSS MB': Math.round(process.resourceUsage().maxRSS / 1000),
    ...(typeof bytes === 'number' && { 'bytes sent': bytes }),
  }
}

try {
  const held = () => publisher.collections.get('manual')
  await measure('publish', pages, () =>
    publish(async (draft) => {
      for (let number = 0; number < pages; number++) {
        keep(draft, number, 'Page')
        if (number % 50 === 0) await setImmediate()
      }
    }),
  )
  await measure('follow', pages, () => follow(held()))
  await measure('look up', LOOK_UPS, async () => {
    for (let count = 0; count < LOOK_UPS; count++) {
      if (!(await held().lookUp(urlOf((count * 7919) % pages), ['page'])))
        throw new Error('a page is not listed')
      await setImmediate()
    }
  })
  await measure('publish one change', pages, () =>
    publish(async (draft) => {
      for await (const entry of held().entries()) await setImmediate(draft.carry(entry))
      keep(draft, 5, 'Changed page')
    }),
  )
  await measure('follow one change', pages, () => follow(held()))
  console.log(`${pages} pages`)
  console.table(rows)
} finally {
  await Promise.all([publisher.store.close(), follower.store.close(), workers.stop()])
  rmSync(data, { recursive: true })
}
