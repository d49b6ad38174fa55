import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { addCollection } from '../../collections/collect/commands.ts'
import { type RunningNode, startNode } from '../../node/compose.ts'
import { resolveSettings } from '../../node/settings.ts'
import { Workers } from '../../workers/workers.ts'

const SIZE = 3
const WORKERS = 2

/** Has a node keep a site, and gives the address at which it is read. */
export async function keepSite(node: RunningNode, name: string, url: string): Promise<string> {
  const { collection } = await node.commands.run(addCollection, { name, url, delay: 0 })
  return node.url + collection.start
}

/** Three real nodes in this process. They read from 127.0.0.1 only, and leave nothing on disk. */
export async function startDemoNetwork(): Promise<{ nodes: RunningNode[]; stop(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), 'w2m-demo-'))
  const workers = new Workers(WORKERS)
  const nodes: RunningNode[] = []
  const stop = async (): Promise<void> => {
    await Promise.allSettled(nodes.map((node) => node.stop()))
    await workers.stop()
    await rm(folder, { recursive: true, force: true })
  }
  try {
    while (nodes.length < SIZE) {
      const settings = resolveSettings({
        http: '127.0.0.1:0',
        listen: '/ip4/127.0.0.1/tcp/0',
        bootstrap: nodes.flatMap((node) => node.network.addresses()),
        data: join(folder, `node-${nodes.length + 1}`),
        allowPrivate: true,
        allowHost: '127.0.0.1',
        logLevel: 'warn',
      })
      nodes.push(await startNode(settings, { workers }))
    }
  } catch (error) {
    await stop()
    throw error
  }
  return { nodes, stop }
}
