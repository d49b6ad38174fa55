// The crawl figures in docs/benchmarks.md. It runs the built command against made-up hosts on 127.0.0.x, on Linux.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { startWeb, type Web } from '../test/apps/crawl/web.ts'
import { type NodeProcess, runCommand, spawnCommand, spawnNode } from '../test/support/command.ts'
import { tempFolder } from '../test/support/folder.ts'
import { readCorpus } from './corpus.ts'

const USAGE = `usage: npx tsx bench/crawl.ts loss | scale | memory [--pages N]
       npx tsx bench/crawl.ts speed --corpus FOLDER --crawlee FOLDER [--pages N] [--hosts N] [--rounds N]`

const text = { type: 'string' } as const
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { corpus: text, crawlee: text, pages: text, hosts: text, rounds: text },
})

type Process = ReturnType<typeof spawnCommand>

function startCrawl(web: Web, flags: string[]): Process & { db: string } {
  const folder = tempFolder()
  const db = join(folder, 'crawl.db')
  return {
    db,
    ...spawnCommand([
      'crawl',
      ...web.starts,
      '--db',
      db,
      '--data',
      folder,
      '--delay',
      '0',
      ...web.flags,
      ...flags,
    ]),
  }
}

async function startPeers(web: Web, count: number, flags: string[]): Promise<NodeProcess[]> {
  const peers: NodeProcess[] = []
  while (peers.length < count)
    peers.push(await spawnNode(['--accept-crawls', ...web.flags, ...flags, ...joining(peers)]))
  return peers
}

function joining([first]: NodeProcess[]): string[] {
  return first === undefined ? [] : ['--bootstrap', first.address]
}

/** Waits for a crawler to end. Time runs from its first request to its last answer, so starting up is left out. */
async function measure(web: Web, crawler: Process) {
  let peakBytes = 0
  let firstCpuMs: number | undefined
  let cpuMs = 0
  const timer = setInterval(() => {
    try {
      const [status, stat] = ['status', 'stat'].map((name) =>
        readFileSync(`/proc/${crawler.child.pid}/${name}`, 'utf8'),
      )
      peakBytes = Math.max(peakBytes, 1024 * Number(/VmHWM:\s+(\d+)/.exec(status ?? '')?.[1] ?? 0))
      const [user, system] = (stat ?? '').split(') ')[1]?.split(' ').slice(11, 13).map(Number) ?? []
      cpuMs = 10 * ((user ?? 0) + (system ?? 0))
      if (web.seen.firstAt > 0) firstCpuMs ??= cpuMs
    } catch {
      // The process has just ended.
    }
  }, 50)
  const { code, stderr } = await crawler.exited
  clearInterval(timer)
  await web.stop()
  const { pages, firstAt, lastAt } = web.seen
  if (code !== 0 || pages !== web.pages().length)
    throw new Error(`exit ${code} after ${pages} pages:\n${stderr.slice(-2000)}`)
  const seconds = (lastAt - firstAt) / 1000
  return {
    seconds,
    pagesPerSecond: pages / seconds,
    cpuMsPerPage: (cpuMs - (firstCpuMs ?? 0)) / pages,
    peakBytes,
  }
}

async function exported(db: string, table: string): Promise<Array<Record<string, string>>> {
  const { stdout } = await runCommand(['export', '--db', db, table, '--format', 'jsonl'])
  return stdout.split('\n').flatMap((line) => (line === '' ? [] : JSON.parse(line)))
}

async function loss(): Promise<void> {
  const pages = Number(values.pages ?? 10_000)
  const web = await startWeb({ hosts: 20, pagesPerHost: pages / 20, latencyMs: 5 })
  const peers = await startPeers(web, 3, [])
  const crawl = startCrawl(web, joining(peers))
  const measured = measure(web, crawl)
  while (web.seen.pages < pages / 2 && crawl.child.exitCode === null) await sleep(5)
  const shares = await Promise.all(
    peers.map(async ({ url }) =>
      Number(/^w2m_crawl_fetches_total (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())?.[1] ?? 0),
    ),
  )
  const victim = peers[shares.indexOf(Math.max(...shares))] as NodeProcess
  await victim.stop('SIGKILL')
  const { seconds } = await measured
  await Promise.all(peers.map((peer) => peer.stop('SIGKILL')))

  const rows = await exported(crawl.db, 'pages')
  const links = (await exported(crawl.db, 'links')).map(({ from, to }) => `${from} ${to}`)
  const tallied = (found: unknown[], expected: string[]): string => {
    const set = new Set(found)
    return `${expected.filter((each) => set.has(each)).length} of ${expected.length} found, ${found.length} stored`
  }
  const lostHosts = new Set(
    rows.filter(({ peer }) => peer === victim.peerId).map(({ url = '' }) => new URL(url).host),
  )
  console.table({
    pages: tallied(
      rows.map(({ url }) => url),
      web.pages(),
    ),
    links: tallied(links, web.links()),
    errors:
      (await exported(crawl.db, 'errors'))
        .map(({ reason }) => reason)
        .slice(0, 3)
        .join('; ') || 0,
    'nodes that fetched': new Set(rows.map(({ peer }) => peer)).size,
    'hosts of the killed node': lostHosts.size,
    'pages fetched twice': web.repeats().reduce((sum, count) => sum + count),
    'most of those on one host': Math.max(...web.repeats()),
    'requests to a host that was answering another': web.seen.overlaps,
    seconds: Math.round(seconds),
  })
}

async function speed(): Promise<void> {
  const { corpus, crawlee } = values
  if (corpus === undefined || crawlee === undefined) throw new Error(USAGE)
  const hosts = Number(values.hosts ?? 16)
  // A `base` keeps the pages' own links pointing at their real hosts, which neither crawler is allowed to ask.
  const samples = [
    ...readCorpus(corpus, 'aeb'),
    ...readCorpus(corpus, 'wcxb').filter((_, index) => index % 6 === 0),
  ].map((page) => {
    const source = page
      .bytes()
      .toString('latin1')
      .replace(/<head(?:\s[^>]*)?>|<body(?:\s[^>]*)?>|$/i, (tag) => `${tag}<base href="${page.url}">`)
    return { bytes: Buffer.from(source, 'latin1'), contentType: page.contentType }
  })
  const pageOf = (index: number, links: string) => {
    const { bytes, contentType } = samples[index % samples.length] as (typeof samples)[number]
    return { body: Buffer.concat([bytes, Buffer.from(`<p>${links}</p>`)]), contentType }
  }
  const launcher = [
    process.execPath,
    '--import',
    'tsx',
    fileURLToPath(new URL('crawl-crawlee.ts', import.meta.url)),
  ]
  const crawlers: Record<string, (web: Web) => Process> = {
    'Crawlee CheerioCrawler': (web) => spawnCommand([crawlee, String(hosts), ...web.starts], { launcher }),
    'w2m --no-adapt': (web) => startCrawl(web, ['--no-adapt']),
    w2m: (web) => startCrawl(web, []),
  }
  const rows = []
  for (let round = 1; round <= Number(values.rounds ?? 1); round++) {
    for (const [crawler, start] of Object.entries(crawlers)) {
      const web = await startWeb({
        hosts,
        pagesPerHost: Math.ceil(Number(values.pages ?? 2000) / hosts),
        pageOf,
      })
      const { pagesPerSecond, cpuMsPerPage, peakBytes } = await measure(web, start(web))
      rows.push({
        round,
        crawler,
        'pages/s': rounded(pagesPerSecond),
        'CPU ms/page': rounded(cpuMsPerPage),
        'peak MB': Math.round(peakBytes / 1e6),
      })
    }
  }
  const meanBytes = samples.reduce((sum, { bytes }) => sum + bytes.length, 0) / samples.length
  console.log(
    `${samples.length} real pages of ${Math.round(meanBytes / 1000)} kB on average, on ${hosts} hosts`,
  )
  console.table(rows)
}

async function scale(): Promise<void> {
  const rows = []
  for (const nodes of [1, 4]) {
    const web = await startWeb({
      hosts: 200,
      pagesPerHost: Number(values.pages ?? 400) / 200,
      latencyMs: 400,
    })
    const cap = ['--crawl-concurrency', '4']
    const peers = await startPeers(web, nodes - 1, cap)
    const { seconds, pagesPerSecond } = await measure(web, startCrawl(web, [...cap, ...joining(peers)]))
    await Promise.all(peers.map((peer) => peer.stop('SIGKILL')))
    rows.push({
      nodes,
      seconds: rounded(seconds),
      'pages/s': rounded(pagesPerSecond),
      overlaps: web.seen.overlaps,
    })
  }
  console.table(rows)
  console.log(
    `4 nodes are ${((rows[0]?.seconds ?? 0) / (rows[1]?.seconds ?? 0)).toFixed(2)} times as fast as one`,
  )
}

async function memory(): Promise<void> {
  const most = Number(values.pages ?? 100_000)
  const rows = []
  for (const pages of [most / 10, most]) {
    const web = await startWeb({ hosts: 20, pagesPerHost: pages / 20 })
    const { peakBytes, pagesPerSecond, cpuMsPerPage } = await measure(web, startCrawl(web, []))
    rows.push({
      pages,
      'peak MB': Math.round(peakBytes / 1e6),
      'pages/s': rounded(pagesPerSecond),
      'CPU ms/page': rounded(cpuMsPerPage),
    })
  }
  console.table(rows)
}

function rounded(value: number): number {
  return Math.round(value * 10) / 10
}

const benchmark = { loss, speed, scale, memory }[positionals[0] ?? '']
if (benchmark === undefined) {
  console.error(USAGE)
  process.exitCode = 2
} else await benchmark()
