import { setTimeout as sleep } from 'node:timers/promises'
import { type Overrides, type RunningNode, startNode } from '../../src/node/compose.ts'
import { resolveSettings, type SettingsInput } from '../../src/node/settings.ts'
import { type LinkShape, Links, type Place } from '../../src/tools/simulation/links.ts'
import { Workers } from '../../src/workers/workers.ts'
import { tempFolder } from './folder.ts'

export const TEST_SETTINGS: SettingsInput = {
  http: '127.0.0.1:0',
  listen: '/ip4/127.0.0.1/tcp/0',
  allowPrivate: true,
  prefetch: false,
  clientRate: 0,
  logLevel: 'silent',
}

/** A clock that runs with the real one, and can be put forward. */
export function testClock() {
  let aheadMs = 0
  return {
    now: () => Date.now() + aheadMs,
    forward(ms: number) {
      aheadMs += ms
    },
  }
}

/** Real nodes on loopback, which share one pool of workers. When it resolves, each knows all the others. */
export async function startTestNetwork(options: {
  size: number
  settings?: SettingsInput
  overrides?: Overrides
  /** Puts the nodes on simulated links. */
  link?: Partial<LinkShape>
}) {
  const links = new Links({ roundTripMs: 0, bytesPerSecond: 0, ...options.link })
  const places = new Map<string, Place>()
  const workers = new Workers(2)
  /** The nodes that run, in the order of their start. */
  const nodes: RunningNode[] = []

  async function add(settings: SettingsInput = {}, overrides: Overrides = {}) {
    const bootstrap = nodes[0]?.network.addresses() ?? []
    const all = { ...TEST_SETTINGS, data: tempFolder(), bootstrap, ...options.settings, ...settings }
    const place: Place = { half: 0, isFrozen: false }
    const shared = { workers, ...(options.link && { libp2p: links.plugIn(place) }), ...options.overrides }
    const started = await startNode(resolveSettings(all), { ...shared, ...overrides })
    places.set(started.peerId, place)
    const leaving = (end: () => Promise<void>) => () => {
      if (nodes.includes(node)) nodes.splice(nodes.indexOf(node), 1)
      return end()
    }
    const node: RunningNode = { ...started, stop: leaving(started.stop), crash: leaving(started.crash) }
    nodes.push(node)
    return node
  }

  /** Waits until every node knows the running ones, and no others. */
  async function settled() {
    const knowsAll = ({ network }: RunningNode) => {
      const peers = network.peers()
      return (
        peers.length === nodes.length - 1 &&
        peers.every(({ id }) => nodes.some(({ peerId }) => peerId === id))
      )
    }
    for (const end = Date.now() + 60_000; !nodes.every(knowsAll); await sleep(20)) {
      if (Date.now() > end) throw new Error('the nodes did not find each other within 60 s')
    }
  }

  for (let count = 0; count < options.size; count++) await add()
  await settled()
  return {
    nodes,
    add,
    settled,
    links,
    placeOf: ({ peerId }: RunningNode) => places.get(peerId) as Place,
    byId: (peerId: string) => nodes.find((node) => node.peerId === peerId) as RunningNode,
    async stop() {
      await Promise.all([...nodes].map((node) => node.crash()))
      links.stop()
      await workers.stop()
    },
  }
}

export type TestNetwork = Awaited<ReturnType<typeof startTestNetwork>>
