// What two nodes with many pages spend on a restart, and on 20 pages that one missed, at 256 kbit/s and 600 ms.
// Usage: npm run build && npx tsx bench/repair.ts [PAGES…]
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { STORE_FILE } from '../src/node/data-folder.ts'
import { startTestNetwork } from '../test/support/network.ts'
import { holdsAll, publish, publishMany } from '../test/support/publish.ts'
import { counted } from '../test/support/stories.ts'

const BLOCKS = 5
const NEW_PAGES = 20

async function measure(pages: number, folder: string) {
  const [first, second] = [mkdtempSync(join(folder, 'a')), mkdtempSync(join(folder, 'b'))]
  const net = await startTestNetwork({ size: 0, link: {} })
  const requests = () => net.nodes.reduce((sum, node) => sum + counted(node, 'peer_requests_sent'), 0)
  const quiet = async () => {
    for (let before = -1; before !== requests(); await sleep(3000)) before = requests()
  }
  try {
    // The old pages share their blocks, which makes filling quick and changes no key.
    const filler = await net.add({ data: first })
    const bodies = Array.from({ length: BLOCKS }, (_, index) => `<p>${index}</p>`)
    await filler.packer.stop()
    // A new store lists its keys once, soon after its start. The loop below would give that no turn.
    while (!filler.store.db.get('SELECT 1 FROM keys_listed')) await sleep(50)
    for (let page = 0; page < pages; page++) await publish(filler, `http://example.org/old/${page}`, bodies)
    await filler.store.shrink()
    await filler.stop()
    copyFileSync(join(first, STORE_FILE), join(second, STORE_FILE))
    const add = async (data: string) => {
      const node = await net.add({ data })
      await node.packer.stop()
      return node
    }
    const home = await add(first)
    let peer = await add(second)
    await quiet()

    const cpu = process.cpuUsage()
    let before = net.links.traffic.wireBytes
    await peer.stop()
    peer = await add(second)
    await net.settled()
    await quiet()
    const { user, system } = process.cpuUsage(cpu)
    const restart = {
      'restart, bytes': net.links.traffic.wireBytes - before,
      'CPU ms': Math.round((user + system) / 1000),
    }

    await peer.crash()
    await net.settled()
    const missed = await publishMany(home, 0, NEW_PAGES, BLOCKS)
    net.links.shape = { roundTripMs: 600, bytesPerSecond: 32_000 }
    before = net.links.traffic.wireBytes
    const start = performance.now()
    peer = await add(second)
    while (!holdsAll(peer, missed)) await sleep(100)
    const seconds = Math.round((performance.now() - start) / 100) / 10
    await quiet()
    return { pages, ...restart, 'missed pages, bytes': net.links.traffic.wireBytes - before, seconds }
  } finally {
    await net.stop()
  }
}

const folder = mkdtempSync(join(tmpdir(), 'w2m-bench-'))
try {
  const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [2000, 20_000]
  for (const pages of sizes) console.log(await measure(pages, folder))
} finally {
  rmSync(folder, { recursive: true, force: true })
}
