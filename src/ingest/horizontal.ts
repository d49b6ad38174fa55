import { z } from 'zod'
import type { Adapted } from '../engine/adapt.ts'
import type { Region } from '../engine/split/split.ts'
import { MAX_BLOCK_WEIGHT } from '../model/block/budget.ts'
import { W2mError } from '../model/errors.ts'
import { MAX_SNAPSHOT_ROWS } from '../model/snapshot/contents.ts'
import { ROLES } from '../model/snapshot/outline.ts'
import type { Piece } from '../model/snapshot/snapshot.ts'
import type { Peer } from '../p2p/peers/peers.ts'
import { closest, pointOfKey } from '../p2p/routing/distance.ts'
import { parseMessage } from '../p2p/rpc/frames.ts'
import type { Parts } from '../retrieval/parts.ts'
import { type RunOptions, task } from '../workers/workers.ts'
import type { assemble, PageJob, segment, split } from './page-tasks.ts'

/** A region below this is hardly split at all. */
const MIN_REGION_CHARS = 2 * MAX_BLOCK_WEIGHT
const MAX_SENT_CHARS = 10_000_000
const SPLIT_TIMEOUT_MS = 5000

const segmentTask = task<typeof segment>(import.meta.url, './page-tasks', 'segment')
const splitTask = task<typeof split>(import.meta.url, './page-tasks', 'split')
const assembleTask = task<typeof assemble>(import.meta.url, './page-tasks', 'assemble')

const named = z.object({ role: z.enum(ROLES), label: z.string().max(1000) })
const block = named.extend({ body: z.string() })
const splitRequest = z.object({
  engine: z.string(),
  regions: z.array(named.extend({ html: z.string() })).max(2000),
})
const splitReply = z.array(
  z.union([block, named.extend({ children: z.array(block).max(MAX_SNAPSHOT_ROWS) })]),
)

type SplitParts = Pick<Parts, 'network' | 'workers' | 'meter'>

/** Splits regions for the peers that this node trusts, while it has a worker free. */
export function serveSplits({ network, workers }: SplitParts): void {
  network.handle('split', async (payload, { peer, signal }) => {
    const { engine, regions } = parseMessage(splitRequest, payload)
    if (!network.trusts(peer) || engine !== network.profile.engine) {
      throw new W2mError('declined', 'this peer splits only for trusted peers of its own engine version')
    }
    if (workers.load >= workers.size) throw new W2mError('overloaded', 'this peer has no worker free')
    return workers.run(splitTask, regions, { signal })
  })
}

export function splittersOf({ network }: SplitParts): Peer[] {
  return network
    .owning()
    .filter(
      ({ id, profile }) =>
        profile.engine === network.profile.engine && network.trusts(id) && !network.isQuiet(id),
    )
}

/** Horizontal processing: segments a page here, and has its large regions split on peers, in parallel. */
export async function adaptOnPeers(parts: SplitParts, job: PageJob, options: RunOptions): Promise<Adapted> {
  const { network, workers, meter } = parts
  const { head, regions, ...remarks } = await workers.run(segmentTask, job, options)
  const splitters = splittersOf(parts)
  const chosen = regions.map(({ html }) =>
    html.length >= MIN_REGION_CHARS && html.length <= MAX_SENT_CHARS
      ? closest(pointOfKey(html), splitters, 1)[0]
      : undefined,
  )
  const pieces: Array<Piece | undefined> = regions.map(() => undefined)
  const asks = Array.from(new Set(chosen), async (peer) => {
    const places = chosen.flatMap((other, index) => (other === peer ? index : []))
    const made =
      peer &&
      (await askToSplit(
        parts,
        peer,
        places.map((index) => regions[index] as Region),
        options,
      ))
    for (const [order, index] of places.entries()) pieces[index] = made?.[order]
  })
  await Promise.all(asks)

  const { snapshot, spoilt } = await workers.run(assembleTask, { head, regions, pieces }, options)
  for (const peer of new Set(spoilt.map((index) => chosen[index] as Peer))) {
    network.scores.fault(peer.id, 'it changed the text or links of a region that it split')
  }
  const taken = pieces.filter(Boolean).length - spoilt.length
  meter.counter('regions_split_by_peers', 'Regions of large pages that other peers split').add(taken)
  return { snapshot, ...remarks }
}

/** Undefined if the peer fails or falls silent. */
async function askToSplit(
  { network }: SplitParts,
  peer: Peer,
  regions: Region[],
  { signal }: RunOptions,
): Promise<Piece[] | undefined> {
  const quiet = Promise.withResolvers<undefined>()
  const options = { signal, timeoutMs: SPLIT_TIMEOUT_MS, onQuiet: () => quiet.resolve(undefined) }
  const reply = network
    .request(peer.id, 'split', { engine: network.profile.engine, regions }, options)
    .then((value) => parseMessage(splitReply, value))
    .catch(() => undefined)
  return Promise.race([reply, quiet.promise])
}
