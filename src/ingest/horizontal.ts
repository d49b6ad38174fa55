import { z } from 'zod'
import type { Adapted } from '../engine/adapt.ts'
import { LARGE_BYTES } from '../engine/page-input.ts'
import type { Region } from '../engine/split/split.ts'
import { MAX_BLOCK_WEIGHT } from '../model/block/budget.ts'
import { W2mError } from '../model/errors.ts'
import { MAX_SNAPSHOT_ROWS } from '../model/snapshot/contents.ts'
import { LABEL_KINDS } from '../model/snapshot/label.ts'
import { ROLES } from '../model/snapshot/outline.ts'
import type { Piece } from '../model/snapshot/snapshot.ts'
import type { Network } from '../p2p/network.ts'
import type { Peer } from '../p2p/peers/peer-table.ts'
import { closest, pointOfKey } from '../p2p/routing/distance.ts'
import { defineOperation } from '../p2p/rpc/operation.ts'
import type { Meter } from '../usage/meter.ts'
import { type RunOptions, task, type Workers } from '../workers/workers.ts'
import type { assemble, extract, split } from './convert.ts'
import type { Resource } from './formats/format.ts'

/** A region below this is hardly split at all. */
const MIN_REGION_CHARS = 2 * MAX_BLOCK_WEIGHT
const MAX_SENT_CHARS = 10_000_000
const SPLIT_TIMEOUT_MS = 5000

const extractTask = task<typeof extract>(import.meta.url, './convert', 'extract')
const splitTask = task<typeof split>(import.meta.url, './convert', 'split')
const assembleTask = task<typeof assemble>(import.meta.url, './convert', 'assemble')

const named = z.object({
  role: z.enum(ROLES),
  label: z.string().max(1000),
  kind: z.enum(LABEL_KINDS).optional().catch(undefined),
  count: z.int().min(0).optional(),
  part: z.array(z.int().min(1)).length(2).optional(),
})
const block = named.extend({ body: z.string() })
const piecesSchema: z.ZodType<Piece[], Piece[]> = z.array(
  z.union([block, named.extend({ children: z.array(block).max(MAX_SNAPSHOT_ROWS) })]),
)

/** An unknown role is no fault. Such a request is declined for its engine, and such a reply counts as empty. */
export const splitRegions = defineOperation(
  'split',
  z.object({
    engine: z.string(),
    regions: z.array(named.extend({ role: named.shape.role.catch('aside'), html: z.string() })).max(2000),
  }),
  piecesSchema.catch([]),
)

/** Has the large regions of a large page split on trusted peers, in parallel, and splits regions for them. */
export class Splitter {
  readonly #minBytes: number

  /** With a `minBytes` of 0, every page is split here. */
  constructor(
    private readonly network: Network,
    private readonly workers: Workers,
    private readonly meter: Meter,
    minBytes: number,
  ) {
    this.#minBytes = minBytes || Number.POSITIVE_INFINITY
    network.rpc.handle(splitRegions, async ({ engine, regions }, { peer, signal }) => {
      if (!network.trusts(peer) || engine !== network.profile.engine) {
        throw new W2mError('declined', 'this peer splits only for trusted peers of its own engine version')
      }
      if (workers.load >= workers.size) throw new W2mError('overloaded', 'this peer has no worker free')
      const isLarge = regions.reduce((chars, { html }) => chars + html.length, 0) > LARGE_BYTES
      return workers.run(splitTask, regions, { signal, isLarge })
    })
  }

  takes({ bytes, variant }: Resource): boolean {
    return variant?.kind !== 'image' && (bytes?.length ?? 0) >= this.#minBytes && this.#peers().length > 0
  }

  async convert(resource: Resource, options: RunOptions): Promise<Adapted> {
    const extracted = await this.workers.run(extractTask, resource, options)
    const { regions } = extracted
    const peers = this.#peers()
    const chosen = regions.map(({ html }) =>
      html.length >= MIN_REGION_CHARS && html.length <= MAX_SENT_CHARS
        ? closest(pointOfKey(html), peers, 1)[0]
        : undefined,
    )
    const offered: Array<Piece | undefined> = regions.map(() => undefined)
    const requests = Array.from(new Set(chosen), async (peer) => {
      const indexes = chosen.flatMap((other, index) => (other === peer ? index : []))
      const sent = regions.filter((_, index) => chosen[index] === peer)
      const pieces = peer && (await this.#splitOn(peer, sent, options))
      for (const [order, index] of indexes.entries()) offered[index] = pieces?.[order]
    })
    await Promise.all(requests)

    const { spoilt, ...adapted } = await this.workers.run(assembleTask, { ...extracted, offered }, options)
    for (const peer of new Set(spoilt.map((index) => chosen[index] as Peer))) {
      this.network.scores.fault(peer.id, 'it changed the text or links of a region that it split')
    }
    this.meter
      .counter('regions_split_by_peers', 'Regions of large pages that other peers split')
      .add(offered.filter(Boolean).length - spoilt.length)
    return adapted
  }

  #peers(): Peer[] {
    const network = this.network
    return network.peerTable
      .owning()
      .filter(
        ({ id, profile }) =>
          profile.engine === network.profile.engine && network.trusts(id) && !network.peerTable.isQuiet(id),
      )
  }

  /** Undefined if the peer fails or falls silent. */
  #splitOn(peer: Peer, regions: Region[], { signal }: RunOptions): Promise<Piece[] | undefined> {
    const quiet = Promise.withResolvers<undefined>()
    const options = { signal, timeoutMs: SPLIT_TIMEOUT_MS, onQuiet: () => quiet.resolve(undefined) }
    const reply = this.network.rpc
      .request(peer.id, splitRegions, { engine: this.network.profile.engine, regions }, options)
      .catch(() => undefined)
    return Promise.race([reply, quiet.promise])
  }
}
