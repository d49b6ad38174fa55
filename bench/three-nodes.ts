// Reads real pages through three separate w2m-node processes, and checks what a network promises its readers.
//   npm run build && npx tsx bench/three-nodes.ts CORPUS [SET]
import { once } from 'node:events'
import { get, type IncomingMessage } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { type NodeProcess, spawnNode } from '../test/support/command.ts'
import { startOrigin } from '../test/support/origin.ts'
import { readCorpus } from './corpus.ts'

const MAX_FIRST_SCREEN_BYTES = 14_000
const MAX_MEDIAN_BYTES = 5000
const MAX_NESTED_MS = 5000
/** What Chromium offers over plain HTTP, which is less than over HTTPS. */
const BROWSER_ENCODINGS = 'gzip, deflate'

const [folder, set = 'aeb'] = process.argv.slice(2)
if (folder === undefined) {
  console.error('Usage: npx tsx bench/three-nodes.ts CORPUS [SET]')
  process.exit(2)
}

/** `wireBytes` is all that came over the socket: status line, headers and body. */
async function ask(url: string, encodings = 'identity') {
  const request = get(url, { agent: false, headers: { 'accept-encoding': encodings } })
  const [response] = (await once(request, 'response')) as [IncomingMessage]
  const { socket, statusCode: status } = response
  const body = await buffer(response)
  return { status, wireBytes: socket.bytesRead, json: () => JSON.parse(String(body)) }
}

async function startNodes(): Promise<NodeProcess[]> {
  const first = await spawnNode(['--client-rate', '0'])
  const joining = ['--client-rate', '0', '--bootstrap', first.address]
  const nodes = [first, ...(await Promise.all([spawnNode(joining), spawnNode(joining)]))]
  const deadline = Date.now() + 60_000
  for (const { url } of nodes) {
    while ((await ask(`${url}/api/status`)).json().peers < 2) {
      if (Date.now() > deadline) throw new Error('the nodes did not find each other within a minute')
      await setTimeout(100)
    }
  }
  return nodes
}

function check(holds: boolean, finding: string): void {
  console.log(`${holds ? 'ok    ' : 'FAILED'} ${finding}`)
  if (!holds) process.exitCode = 1
}

const corpus = readCorpus(folder, set)
const origin = await startOrigin(
  Object.fromEntries(
    corpus.map((page) => [
      `/${page.id}`,
      { headers: { 'content-type': page.contentType }, body: page.bytes() },
    ]),
  ),
)
const nodes = await startNodes()
try {
  const sizes = new Map(
    [BROWSER_ENCODINGS, `${BROWSER_ENCODINGS}, br`, 'identity'].map((name) => [name, [] as number[]]),
  )
  const blockIds: string[] = []
  const unread = new Set<string>()
  for (const [index, { id }] of corpus.entries()) {
    const query = `url=${encodeURIComponent(origin.url(`/${id}`))}`
    // Each node in turn is the first to be asked.
    const turn = index % nodes.length
    const order = [...nodes.slice(turn), ...nodes.slice(0, turn)]
    for (const { url } of order) {
      for (const [encodings, seen] of sizes) {
        const { status, wireBytes } = await ask(`${url}/read?${query}`, encodings)
        if (status === 200) seen.push(wireBytes)
        else unread.add(`${id} (${status})`)
      }
    }
    const { blocks = [] } = (await ask(`${order[0]?.url}/api/page?${query}`)).json()
    blockIds.push(...blocks.map((block: { id: string }) => block.id))
  }
  check(
    unread.size === 0,
    `${corpus.length - unread.size} of ${corpus.length} pages read through every node ${[...unread]}`,
  )
  const fetchedOnce = corpus.filter(({ id }) => origin.count(`/${id}`) === 1).length
  check(
    fetchedOnce === corpus.length,
    `${fetchedOnce} of ${corpus.length} pages cost their origin one request`,
  )
  console.log(
    `       ${origin.requests.filter(({ url }) => !(url in origin.routes)).length} other requests were prefetches and robots.txt`,
  )

  origin.routes['/nested'] = `${'<div>'.repeat(100_000)}At the very bottom.`
  const began = performance.now()
  const nested = await ask(`${nodes[0]?.url}/read?url=${origin.url('/nested')}`)
  const nestedMs = Math.round(performance.now() - began)
  check(nested.status === 200 && nestedMs <= MAX_NESTED_MS, `100,000 nested elements shown in ${nestedMs} ms`)

  await origin.stop()
  let served = 0
  for (const id of blockIds) {
    const answers = await Promise.all(nodes.map(({ url }) => ask(`${url}/api/blocks/${id}`)))
    const rows = answers.map((answer) => (answer.status === 200 ? answer.json().html : undefined))
    if (rows.every((html) => html !== undefined && html === rows[0])) served++
  }
  check(
    served > 0 && served === blockIds.length,
    `${served} of ${blockIds.length} blocks served alike by every node, with the origin stopped`,
  )

  for (const [encodings, seen] of sizes) {
    seen.sort((a, b) => a - b)
    const [median = Number.NaN, most = Number.NaN] = [seen[Math.floor(seen.length / 2)], seen.at(-1)]
    // Without compression only the upper bound is promised.
    const holds = most <= MAX_FIRST_SCREEN_BYTES && (encodings === 'identity' || median <= MAX_MEDIAN_BYTES)
    check(holds, `first screens on the wire, accepting ${encodings}: median ${median} bytes, largest ${most}`)
  }
} finally {
  await Promise.all([origin.stop(), ...nodes.map((node) => node.stop())])
}
