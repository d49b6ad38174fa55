import { parsePageUrl } from '../../src/model/page-url.ts'
import { seededRandom } from '../../src/model/random.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import type { RunningNode } from '../../src/node/compose.ts'

/** A block of about 3 kB that is like no other, and packs to about a third. */
export function blockOf(seed: number) {
  const random = seededRandom(seed)
  const word = () => (46_656 + Math.floor(random() ** 3 * 2000) * 797).toString(36)
  return `<p>${Array.from({ length: 600 }, word).join(' ')}</p>`
}

export function snapshotOf(address: string, bodies: Array<string | Uint8Array>, head = {}) {
  return buildSnapshot(
    {
      url: parsePageUrl(address),
      engine: '1',
      kind: 'page',
      title: 'A page',
      language: 'en',
      direction: 'ltr',
      ...head,
    },
    bodies.map((body, index) => ({ role: 'main', label: `Part ${index + 1}`, body })),
  )
}

/** Publishes a page with no origin or engine, and waits for its owners. */
export async function publish(
  node: RunningNode,
  address: string,
  bodies: Array<string | Uint8Array>,
  head = {},
) {
  const snapshot = snapshotOf(address, bodies, head)
  await node.home.publish(parsePageUrl(address), {
    snapshot,
    shared: true,
    freshForMs: 3600_000,
    sourceBytes: 1,
  })
  return snapshot
}

/** Pages `from` up to `to`, of `blocks` blocks each. */
export async function publishMany(
  node: RunningNode,
  from: number,
  to: number,
  blocks = 4,
  host = 'example.org',
) {
  const snapshots = []
  for (let page = from; page < to; page++) {
    const bodies = Array.from({ length: blocks }, (_, index) => blockOf(page * 100 + index))
    snapshots.push(await publish(node, `http://${host}/page/${page}`, bodies))
  }
  return snapshots
}

export function holdsAll({ store }: RunningNode, snapshots) {
  return snapshots.every(({ id, rows }) => store.rowIds(id).length === rows.length)
}
