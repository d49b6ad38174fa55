import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { connectToNode } from '../apps/control/client.ts'
import type { CommandRunner } from '../model/command.ts'
import { hasCode } from '../model/errors.ts'
import type { RunningNode } from '../node/compose.ts'
import { loadIdentity, readRunningNode } from '../node/data-folder.ts'
import { encodeInvitation } from '../node/invitation.ts'
import { invitationOf } from '../node/members/folder.ts'
import { nodeInfo } from '../node/node-info.ts'
import { resolveSettings, type Settings } from '../node/settings.ts'
import { flagOf, type SettingName } from '../node/settings-table.ts'
import { useAndStop } from '../node/with-node.ts'

/** As many crawls can run beside a node on its data folder. */
const MAX_SIDE_FOLDERS = 16

/** They count even when the crawl leaves them out, so it never reaches more or fewer hosts than it was told. */
const GUARDS = ['fetch', 'allowPrivate', 'allowHost', 'denyHost']
/** No reason to start another node. */
const MAY_DIFFER = ['data', 'workers', 'logLevel', 'crawlConcurrency']

/**
 * Gives `use` the node that runs on the data folder, so that its meters and limits count. If there is none, or
 * the crawl asks for other settings than that node has, it starts one. `given` is what the user set of `settings`.
 */
export async function withCrawlNode<Result>(
  settings: Settings,
  given: Partial<Settings>,
  signal: AbortSignal,
  use: (node: CommandRunner, settings: Settings) => Promise<Result>,
): Promise<Result> {
  const running = await connectToNode(settings.data)
  try {
    const info = await running?.run(nodeInfo, null)
    // Another command's node would have to stay up for as long as this crawl takes.
    if (running && info && !info.isTemporary) {
      const flags = differences(settings, given, info.settings).map(flagOf)
      if (flags.length === 0) {
        notify(`This crawl uses the node that runs on ${settings.data}, within that node's limits.`)
        return await use(running, { ...info.settings, ...given })
      }
      notify(
        `The running node differs in ${flags.join(', ')}, so its meters and limits leave this crawl out.`,
      )
    }
  } finally {
    running?.close()
  }
  return useAndStop(await startOwnNode(settings), signal, (node) => use(node, settings))
}

function differences(wanted: Settings, given: Partial<Settings>, running: Settings): SettingName[] {
  const comparable = (value: unknown): unknown => (Array.isArray(value) ? new Set(value) : value)
  const names = [...new Set([...GUARDS, ...Object.keys(given)])] as SettingName[]
  return names.filter(
    (name) =>
      !MAY_DIFFER.includes(name) && !isDeepStrictEqual(comparable(wanted[name]), comparable(running[name])),
  )
}

/** If another node holds the data folder, this one takes a folder inside it and joins that node, which so gets the pages. */
async function startOwnNode(settings: Settings): Promise<RunningNode> {
  // libp2p takes a second or two to load, which a crawl on a running node should not wait for.
  const { startNode } = await import('../node/compose.ts')
  for (let side = 0; ; side++) {
    const own = side === 0 ? settings : besideRunningNode(settings, side)
    try {
      const node = await startNode(own, { isTemporary: true })
      if (side > 0) notify(explain(settings, own, node.peerId))
      return node
    } catch (error) {
      if (!hasCode(error, 'in-use') || side === MAX_SIDE_FOLDERS) throw error
    }
  }
}

function notify(notice: string): void {
  process.stderr.write(`${notice}\n`)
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
  // A key alone may no longer be let in, so it takes the credential of the node that it runs beside.
  const invitation = invitationOf({ ...settings, networkKey })
  const entry = invitation?.credential
    ? { join: encodeInvitation(invitation), networkKey: undefined }
    : { networkKey }
  return resolveSettings({ ...alone, ...entry, trust, bootstrap: running.addresses })
}

function explain({ data, bootstrap }: Settings, own: Settings, peerId: string): string {
  const start = `Another w2m process holds ${data}, so this crawl keeps its pages in ${own.data}`
  if (own.bootstrap.length === bootstrap.length) return `${start}.`
  const trust = readRunningNode(data)?.trust ?? []
  const isBelieved = trust.length === 0 || trust.includes('any') || trust.includes(peerId)
  return `${start} and joins that node${isBelieved ? '' : `, which serves them only with --trust ${peerId}`}.`
}
