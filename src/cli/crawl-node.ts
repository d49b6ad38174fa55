import { join } from 'node:path'
import { hasCode } from '../model/errors.ts'
import { type RunningNode, startNode } from '../node/compose.ts'
import { loadIdentity, readRunningNode } from '../node/data-folder.ts'
import { resolveSettings, type Settings } from '../node/settings.ts'

/** As many crawls can run beside a node on its data folder. */
const MAX_SIDE_FOLDERS = 16

/**
 * Starts the node that a crawl runs on. If the user's own node holds the data folder, this one takes a
 * folder inside it and joins that node, so that the pages still reach it and its peers.
 */
export async function startCrawlNode(
  settings: Settings,
  notify: (notice: string) => void,
): Promise<RunningNode> {
  for (let side = 0; ; side++) {
    const own = side === 0 ? settings : besideRunningNode(settings, side)
    try {
      const node = await startNode(own)
      if (side > 0) notify(explain(settings, own, node.peerId))
      return node
    } catch (error) {
      if (!hasCode(error, 'in-use') || side === MAX_SIDE_FOLDERS) throw error
    }
  }
}

function besideRunningNode(settings: Settings, side: number): Settings {
  const alone = { ...settings, data: join(settings.data, `crawl-${side}`) }
  const running = readRunningNode(settings.data)
  // A user who names a network means that one.
  if (running === undefined || settings.bootstrap.length > 0) return alone
  const networkKey = settings.networkKey ?? running.networkKey
  // Only a node that strangers can reach has to name whom it trusts. Private pages must not go there.
  const mayBeOpen = networkKey === undefined && settings.join === undefined && running.trust.length > 0
  if (mayBeOpen && settings.allowPrivate) return alone
  const named = settings.trust.length > 0 ? settings.trust : running.trust
  const trust =
    named.length === 0 || named.includes('any') ? named : [...named, loadIdentity(settings.data).peerId]
  return resolveSettings({ ...alone, networkKey, trust, bootstrap: running.addresses })
}

function explain({ data, bootstrap }: Settings, own: Settings, peerId: string): string {
  const start = `Another w2m process holds ${data}, so this crawl keeps its pages in ${own.data}`
  if (own.bootstrap.length === bootstrap.length) return `${start}.`
  const trust = readRunningNode(data)?.trust ?? []
  const isBelieved = trust.length === 0 || trust.includes('any') || trust.includes(peerId)
  return `${start} and joins that node${isBelieved ? '' : `, which serves them only with --trust ${peerId}`}.`
}
