/**
 * What the store takes on disk for a manual, and how its time and memory grow with the pages that it pins.
 *
 *   npm run build && npx tsx bench/store.ts manual FOLDER     such as /usr/share/doc/python3-doc/html
 *   npm run build && npx tsx bench/store.ts scale [PAGES]
 */
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { pino } from 'pino'
import { convert } from '../dist/ingest/convert.js'
import { Packer } from '../dist/ingest/packer.js'
import { buildSnapshot } from '../dist/model/snapshot/snapshot.js'
import { Store } from '../dist/storage/store.js'
import { Meter } from '../dist/usage/meter.js'
import { Workers } from '../dist/workers/workers.js'

const [mode, argument] = process.argv.slice(2)
const data = mkdtempSync(join(tmpdir(), 'w2m-bench-'))
const path = join(data, 'store.db')
const log = pino({ level: 'silent' })
const store = new Store(new Meter({ clock: Date }, {}), log, Date, { path, maxStoreBytes: 0 })
const { pins } = store

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(2)
const onDisk = (): string => megabytes(statSync(path).size + statSync(`${path}-wal`).size)
const headOf = (url: string) => ({
  url,
  engine: '1',
  kind: 'page',
  title: '',
  language: '',
  direction: 'ltr',
})

async function manual(folder: string): Promise<void> {
  const names = readdirSync(folder, { recursive: true }).sort()
  const pages = names.filter((name) => name.endsWith('.html'))
  const files = names.filter((name) => /^_(images|downloads)\/.*\.\w+$|\.(png|gif|jpg)$/.test(name))
  let blockBytes = 0
  for (const name of pages) {
    const url = `https://manual.example/${name}`
    const { snapshot } = await convert({
      url,
      variant: { kind: 'page' },
      contentType: 'text/html',
      bytes: readFileSync(join(folder, name)),
    })
    for (const { body } of snapshot.rows) blockBytes += body.length
    pins.keep('manual', snapshot)
  }
  for (const name of files) {
    await pins.keepFile('manual', headOf(`https://manual.example/${name}`), [
      readFileSync(join(folder, name)),
    ])
  }
  await store.shrink()
  const sizes = async () => ({
    'bodies MB': megabytes((await pins.sizeOf('manual')).bytes),
    'on disk MB': onDisk(),
  })
  const quick = await sizes()
  const workers = new Workers(1)
  await new Packer(store, workers, log).packNow(pins.snapshotsOf('manual'))
  await workers.stop()
  console.log(
    `${pages.length} pages (${megabytes(blockBytes)} MB unpacked), ${files.length} pictures and files`,
  )
  console.table({ 'packed quickly': quick, 'packed hard': await sizes() })
  console.table(
    store.db.all(`SELECT name, sum(pgsize) AS bytes, sum(unused) AS slack FROM dbstat
      GROUP BY name HAVING bytes > 20000 ORDER BY bytes DESC`),
  )
}

async function scale(pages: number): Promise<void> {
  const measure = async (work: () => Promise<unknown>) => {
    const delay = monitorEventLoopDelay()
    delay.enable()
    const before = process.cpuUsage()
    await work()
    const { user, system } = process.cpuUsage(before)
    delay.disable()
    return {
      'CPU µs a page': Math.round((user + system) / pages),
      'longest stall ms': Math.round(delay.max / 1e6),
      'peak MB': Math.round(process.resourceUsage().maxRSS / 1000),
    }
  }
  const each = async <Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> => {
    for (const item of items) await new Promise((resolve) => setImmediate(resolve, work(item)))
  }
  const pageOf = (page: number) =>
    buildSnapshot(
      headOf(`https://manual.example/${page}`),
      ['menu', `first of ${page}`, `second of ${page}`].map((text) => ({
        role: 'main',
        label: '',
        body: `<p>${text}</p>`.repeat(100),
      })),
    )
  console.table({
    pin: await measure(() => each(Array(pages).keys(), (page) => pins.keep('old', pageOf(page)))),
    'pin again': await measure(() => each(pins.snapshotsOf('old'), (id) => pins.pin('new', id))),
    walk: await measure(async () => {
      for await (const _ of pins.bodiesOf('new'));
    }),
    swap: await measure(() => Promise.resolve(pins.move('new', 'old')).then(() => pins.settled())),
    drop: await measure(() => Promise.resolve(pins.drop('old')).then(() => pins.settled())),
  })
  await store.shrink()
  console.log(`${onDisk()} MB are left on disk`)
}

try {
  if (mode === 'manual' && argument) await manual(argument)
  else await scale(Number(argument ?? 10_000))
} finally {
  await store.close()
  rmSync(data, { recursive: true })
}
