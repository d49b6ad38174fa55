// Two measurements on separate processes: reads beside a frozen owner, and what horizontal splitting gains.
// Usage: npm run build && npx tsx bench/network.ts [frozen|horizontal]
import { setTimeout as sleep } from 'node:timers/promises'
import { segmentPage } from '../src/engine/adapt.ts'
import { conserves } from '../src/engine/split/conserves.ts'
import { splitRegion } from '../src/engine/split/split.ts'
import type { Piece } from '../src/model/snapshot/snapshot.ts'
import { type NodeProcess, spawnNode } from '../test/support/command.ts'
import { startOrigin } from '../test/support/origin.ts'
import { story } from '../test/support/stories.ts'

const FROZEN_TARGET_MS = 2000
const SIZES_MB = [0.1, 0.5, 2, 5, 15]
const RUNS = 5

async function startNetwork(size: number, flags: string[] = []) {
  const usual = ['--no-prefetch', '--client-rate', '0', ...flags]
  const first = await spawnNode(usual)
  const others = Array.from({ length: size - 1 }, () => spawnNode([...usual, '--bootstrap', first.address]))
  const nodes = [first, ...(await Promise.all(others))]
  for (const node of nodes) while ((await ask(node, '/api/status')).json.peers < size - 1) await sleep(50)
  return nodes
}

async function ask(node: NodeProcess, path: string) {
  const start = performance.now()
  const response = await fetch(node.url + path)
  const text = await response.text()
  if (!response.ok) throw new Error(`${path} gave ${response.status}: ${text.slice(0, 300)}`)
  return { ms: performance.now() - start, json: path.startsWith('/api') ? JSON.parse(text) : undefined }
}

const median = (values: number[]) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0)

/** Each gateway meets the frozen peer unwarned, with pages that it has not seen. */
async function frozen() {
  const table = []
  for (const state of ['fresh', 'stale', 'stale, origin off']) {
    const headers = { 'cache-control': `max-age=${state === 'fresh' ? 3600 : 1}` }
    const origin = await startOrigin({ '*': { body: story('Frozen', 3), headers } })
    const nodes = await startNetwork(6)
    const [victim, writer, ...gateways] = nodes as [NodeProcess, NodeProcess, ...NodeProcess[]]
    const pages = []
    for (let n = 0; n < 30; n++) pages.push((await ask(writer, `/api/page?url=${origin.url(`/${n}`)}`)).json)
    await sleep(1500)
    if (state.endsWith('off')) await origin.stop()
    victim.child.kill('SIGSTOP')
    const times: number[] = []
    const worstFirst = pages.toSorted(
      (a, b) => Number(b.signer === victim.peerId) - Number(a.signer === victim.peerId),
    )
    const read = async (gateway: NodeProcess) => {
      for (const { url, blocks } of worstFirst) {
        times.push((await ask(gateway, `/read?url=${url}`)).ms)
        for (const { id } of blocks) times.push((await ask(gateway, `/read?url=${url}&blockid=${id}`)).ms)
      }
    }
    await Promise.all(gateways.map(read))
    const slowest = Math.round(Math.max(...times))
    table.push({ pages: state, reads: times.length, 'median ms': median(times), 'slowest ms': slowest })
    if (slowest > FROZEN_TARGET_MS) process.exitCode = 1
    await Promise.all([origin.stop(), ...nodes.map((node) => node.stop('SIGKILL'))])
  }
  console.table(table)
}

/** The best case for splitting: three large regions of about the same size. */
function largePage(megabytes: number) {
  const repeat = (make: (n: number) => string) =>
    Array.from({ length: (megabytes * 1e6) / 3 / make(1000).length }, (_, n) => make(n)).join('')
  const words = 'The river rose through the night, and by morning the ferry could not cross. '.repeat(4)
  return `<title>Large</title><article><h1>Large</h1>${repeat((n) => `<p>${n}. ${words}</p>`)}</article>
    <section id="comments"><h2>Comments</h2>${repeat((n) => `<div class="comment"><b>Reader ${n}</b><p>${words}</p></div>`)}</section>
    <footer><ul>${repeat((n) => `<li><a href="/archive/${n}">From the archive: ${words.slice(0, 70)}</a></li>`)}</ul></footer>`
}

/** What peers could take off a home, and what checking their work costs it. */
function stageTimes(html: string) {
  const start = performance.now()
  const { regions } = segmentPage(html, { url: 'http://example.com/' })
  const segmented = performance.now()
  const pieces = regions.map(splitRegion)
  const split = performance.now()
  if (!regions.every((region, index) => conserves(region, pieces[index] as Piece)))
    throw new Error('text was lost')
  return { segment: segmented - start, split: split - segmented, check: performance.now() - split }
}

async function horizontal() {
  const origin = await startOrigin()
  const networks = {
    home: await startNetwork(4, ['--split-bytes', '0']),
    peers: await startNetwork(4, ['--split-bytes', '1']),
  }
  let pageCount = 0
  const coldRead = async (nodes: NodeProcess[]) =>
    (await ask(nodes[0] as NodeProcess, `/read?url=${origin.url(`/${pageCount++}`)}`)).ms
  origin.routes['*'] = largePage(0.5)
  for (let n = 0; n < 16; n++) for (const nodes of Object.values(networks)) await coldRead(nodes)

  const table = []
  for (const megabytes of SIZES_MB) {
    const html = largePage(megabytes)
    origin.routes['*'] = html
    const times = { home: [] as number[], peers: [] as number[] }
    const stages = Array.from({ length: 3 }, () => stageTimes(html))
    for (let run = 0; run < RUNS; run++) {
      for (const way of ['home', 'peers'] as const) {
        times[way].push(await coldRead(networks[way]))
        // The rows go to their owners after the answer.
        await sleep(megabytes * 150)
      }
    }
    const stage = (name: 'segment' | 'split' | 'check') => [
      `${name} ms`,
      median(stages.map((one) => one[name])),
    ]
    table.push({
      MB: megabytes,
      'at home ms': median(times.home),
      'on peers ms': median(times.peers),
      ...Object.fromEntries([stage('segment'), stage('split'), stage('check')]),
    })
  }
  console.table(table)
  await Promise.all([
    origin.stop(),
    ...Object.values(networks).flatMap((nodes) => nodes.map((node) => node.stop('SIGKILL'))),
  ])
}

for (const part of [frozen, horizontal]) if ((process.argv[2] ?? part.name) === part.name) await part()
