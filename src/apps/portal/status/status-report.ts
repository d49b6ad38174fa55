import { MAX_CLOCK_SKEW_MS } from '../../../model/clock.ts'
import { type Cell, formatCell, formatShare, type Report } from '../../../render/report.ts'
import { countOf, formatBytes, formatDuration } from '../../../usage/units.ts'
import type { Details, PeerStatus, Status } from './status.ts'

/** Rows in a table. `/api/status` has them all. */
const MAX_ROWS = 20

type Section = Report['sections'][number]

/** The words of `/status` and of `w2m-node status`, which differ only in layout. */
export function statusReport(status: Status): Report {
  const { reachability, storage, quotas, reads, hits } = status
  const renewal = formatDuration(quotas.upload.renewsInSeconds)
  const sections: Section[] = [
    ...clockSection(status),
    ...leftOutSection(status),
    ...outdatedSection(status),
    {
      heading: 'Served so far',
      parts: [
        {
          facts: [
            ['Reads', reads],
            ['Hit rate', reads === 0 ? 'no reads yet' : roughShare(hits / reads)],
            ['Saved for readers', formatBytes(status.bytesSaved)],
          ],
        },
      ],
    },
    {
      heading: 'Network',
      parts: [
        {
          facts: [
            ['Peers', status.peers],
            ['Share of the key space', reachability.owns ? roughShare(status.keySpaceShare) : 'none'],
            ['Blocks held', status.blocks],
          ],
        },
      ],
    },
    {
      heading: 'Limits',
      parts: [
        {
          facts: [
            ['Storage', usedOf(storage)],
            ...storageFacts(storage),
            ['Sent today', usedOf(quotas.upload)],
            ['Fetched today', usedOf(quotas.origin)],
          ],
        },
        { text: `A new day starts at midnight UTC, in ${renewal}.` },
      ],
    },
    ...(status.details ? detailSections(status.details) : []),
    { heading: 'Addresses', parts: addressesOf(status).map((text) => ({ text })) },
  ]
  return {
    title: 'Node status',
    summary: `Up for ${formatDuration(status.uptimeSeconds)}. ${roleOf(status)}${storeNewsOf(status)}`,
    sections,
  }
}

export function roughShare(share: number): string {
  return formatShare(share < 0.01 ? share : Math.floor(share * 1000 + 1e-6) / 1000)
}

function roleOf({ peers, reachability: { owns, reason } }: Status): string {
  if (peers === 0) return 'It has no peers, so it works alone.'
  return `It is ${owns ? '' : 'not '}a full member: ${reason.replace(/\.?$/, '.')}`
}

function leftOutSection({ sitesLeftOut = [] }: Status): Section[] {
  const parts = sitesLeftOut.map((text) => ({ text }))
  return parts.length > 0 ? [{ heading: 'Sites that are not served', parts }] : []
}

function outdatedSection({ details }: Status): Section[] {
  const peers = (details?.outdatedPeers ?? [])
    .slice(0, MAX_ROWS)
    .map(({ id, address }) => ({ text: `${id} at ${address}` }))
  const text =
    'These speak an earlier version of the protocol, so nothing is shared with them. Upgrade w2m there.'
  return peers.length > 0 ? [{ heading: 'Peers that are too old', parts: [{ text }, ...peers] }] : []
}

function clockSection({ clock }: Status): Section[] {
  if (!clock.inDoubt) return []
  const ahead = clock.aheadOfPeersSeconds ?? 0
  const fault =
    Math.abs(ahead) * 1000 > MAX_CLOCK_SKEW_MS
      ? `disagrees with its peers': it is ${formatDuration(Math.abs(ahead))} ${ahead > 0 ? 'ahead' : 'behind'}`
      : 'has not been set'
  const time = clock.time.slice(0, 16).replace('T', ' ')
  const text = `This node's clock ${fault}. It says ${time} UTC. If that is wrong, set it: the node needs no restart.`
  return [{ heading: 'Clock', parts: [{ text }] }]
}

function storeNewsOf({ store }: Status): string {
  if (store.problem) return ` Its store cannot write, so it keeps no new pages: ${store.problem}.`
  if (!store.salvaged) return ''
  const { at, keptRows } = store.salvaged
  return ` Its store was found damaged on ${at.slice(0, 10)}, and works again with ${formatCell(keptRows)} salvaged rows.`
}

function addressesOf({ addresses, peerId }: Status): string[] {
  return addresses.length > 0 ? addresses : [`None. Its peer ID is ${peerId}.`]
}

function storageFacts({ pinnedBytes, cacheBytes, evicted }: Status['storage']): Array<[string, Cell]> {
  const count = countOf(evicted.snapshots, 'copy', 'copies')
  return [
    ['Pinned', formatBytes(pinnedBytes)],
    ['Cache', formatBytes(cacheBytes)],
    ['Evicted so far', evicted.snapshots === 0 ? 'nothing' : `${count}, ${formatBytes(evicted.bytes)}`],
  ]
}

function usedOf({ usedBytes, limitBytes }: { usedBytes: number; limitBytes: number }): string {
  if (limitBytes === 0) return `${formatBytes(usedBytes)}, no limit`
  return `${formatBytes(usedBytes)} of ${formatBytes(limitBytes)}${usedBytes >= limitBytes ? ', used up' : ''}`
}

/** What is seldom so stands beside the name, which leaves few enough columns for a phone. */
function labelOf({ id, name, faults, trusted }: PeerStatus): string {
  const notes = [...(trusted ? [] : ['not trusted']), ...(faults > 0 ? [`faults: ${faults}`] : [])]
  return [name === undefined ? shortPeer(id) : `${name} ${shortPeer(id)}`, ...notes].join(', ')
}

function detailSections({ peers, usage }: Details): Section[] {
  return [
    ...tableSection(
      'Peers',
      ['Peer', 'Round trip', 'Today', 'To copy'],
      peers.map((peer) => [
        labelOf(peer),
        `${Math.round(peer.roundTripMs)} ms`,
        formatBytes(peer.bytesToday),
        peer.toCopy,
      ]),
    ),
    ...tableSection(
      'Today, by peer',
      ['Peer', 'Requests', 'Sent', 'Received'],
      usage.peers.map((row) => [
        shortPeer(row.name),
        row.requests,
        formatBytes(row.uploadBytes),
        formatBytes(row.downloadBytes),
      ]),
    ),
    ...tableSection(
      'Today, by site',
      ['Site', 'Requests', 'Sent', 'Fetched'],
      (usage.sites ?? []).map((row) => [
        row.name,
        row.requests,
        formatBytes(row.uploadBytes),
        formatBytes(row.originBytes),
      ]),
    ),
  ]
}

function tableSection(heading: string, columns: string[], rows: Cell[][]): Section[] {
  if (rows.length === 0) return []
  const rest = rows.length > MAX_ROWS ? [{ text: `And ${formatCell(rows.length - MAX_ROWS)} more.` }] : []
  return [{ heading, parts: [{ table: { columns, rows: rows.slice(0, MAX_ROWS) } }, ...rest] }]
}

/** Peer IDs all start alike, so their ends tell them apart. */
function shortPeer(id: string): string {
  return id.length > 16 ? `…${id.slice(-7)}` : id
}
