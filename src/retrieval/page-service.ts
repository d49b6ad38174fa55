import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import { keyOf } from '../model/record.ts'
import { type Contents, readingOrder } from '../model/snapshot/contents.ts'
import { unlessAborted } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import { neverReachedOrigin } from '../origin/uplink.ts'
import type { Network } from '../p2p/network.ts'
import type { RequestOf } from '../p2p/rpc/operation.ts'
import { fetchOp, knownOp, type PageReply, pageOp } from '../replication/messages.ts'
import type { Owners } from '../replication/owners.ts'
import { packRow, type SentRow } from '../replication/packed-rows.ts'
import {
  firstScreenOf,
  isBelieved,
  type PageCopy,
  type PageQuery,
  satisfies,
} from '../replication/page-copy.ts'
import type { Placement } from '../replication/placement.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { Home } from './home.ts'

/** So that one stranger cannot take all of a node's fetches. */
const MAX_FETCHES_PER_STRANGER = 32

/** Of the blocks after the first, a reader gets this much at once, packed: 0.2 s at 256 kbit/s. */
const NEXT_BLOCKS_BYTES = 6000

type PageRequest = RequestOf<typeof pageOp>

/** Answers peers' `page`, `fetch` and `known`. It never forwards a request: it names a better home instead. */
export class PageService {
  readonly #fetchesByPeer = new Map<string, number>()

  constructor(
    private readonly network: Network,
    private readonly origins: Origins,
    private readonly owners: Owners,
    private readonly replicas: ReplicaStore,
    private readonly placement: Placement,
    private readonly home: Home,
    private readonly clock: Clock,
  ) {
    network.rpc.handle(pageOp, (request, { peer, signal }) =>
      unlessAborted(this.#page(request, peer), signal).catch((error) => {
        throw neverReachedOrigin(error) ? new W2mError('no-uplink', error.message) : error
      }),
    )
    network.rpc.handle(fetchOp, (request, { peer, signal }) =>
      unlessAborted(this.#fetchSecret(request, peer), signal),
    )
    network.rpc.handle(knownOp, ({ digest }) => ({ record: replicas.recordByDigest(digest)?.signed }))
  }

  async #page(
    { url, variant, mode, signers, lost, skip = [] }: PageRequest,
    peer: string,
  ): Promise<PageReply> {
    const query: PageQuery = { url, variant, signers, lost, background: mode === 'prefetch' }
    if (this.origins.denies(url)) this.origins.checkHost(url)
    if (mode === 'await') await this.home.fetching(keyOf(query))?.catch(() => {})

    const record = this.replicas.newestRecord(query)
    if (mode === 'held' || mode === 'await' || (record && satisfies(record, query, this.clock))) {
      return this.#replyWith(this.replicas.find(query), mode)
    }
    const { id, profile } = this.network.localPeer
    if (!profile.fetches) throw new W2mError('no-fetcher', 'this peer does not fetch')
    if (!isBelieved({ signer: id }, query))
      throw new W2mError('declined', 'this peer is not among the signers asked for')
    const closer = this.home.fetching(keyOf(query)) ? [] : this.owners.betterHomes(query, skip)
    if (closer.length > 0) return { closer }
    if (mode === 'read') this.placement.noteReader(peer, keyOf(query))
    return this.#replyWith(await this.#obtainFor(peer, query), mode)
  }

  #obtainFor(peer: string, query: PageQuery): Promise<PageCopy> {
    const count = this.#fetchesByPeer.get(peer) ?? 0
    if (count >= MAX_FETCHES_PER_STRANGER && !this.network.trust.knows(peer)) {
      throw new W2mError('overloaded', `this peer fetches ${count} pages for you already`, {
        retryAfterSeconds: 5,
      })
    }
    this.#fetchesByPeer.set(peer, count + 1)
    return this.home.obtain(query).finally(() => {
      const left = (this.#fetchesByPeer.get(peer) ?? 1) - 1
      if (left === 0) this.#fetchesByPeer.delete(peer)
      else this.#fetchesByPeer.set(peer, left)
    })
  }

  #replyWith(copy: PageCopy | undefined, mode: PageRequest['mode']): PageReply {
    if (copy === undefined) return {}
    const { record, rows, contents, source, stale, shared } = copy
    const reply = {
      record: record.signed,
      fetched: source === 'origin' || undefined,
      stale: stale || undefined,
    }
    if (mode === 'prefetch') return reply
    if (!shared) return { ...reply, rows: rows.map(packRow), unshared: true }
    if (mode === 'read') this.placement.noteRead(copy)
    if (contents === undefined) return { ...reply, rows: rows.map(packRow) }
    const firstScreen = new Set(firstScreenOf(contents))
    const sent = rows.filter(({ id }) => firstScreen.has(id)).map(packRow)
    return { ...reply, rows: mode === 'read' ? [...sent, ...this.#nextBlocks(contents)] : sent }
  }

  #nextBlocks(contents: Contents): SentRow[] {
    const sent: SentRow[] = []
    let bytes = 0
    for (const { id } of readingOrder(contents).slice(1)) {
      const row = this.replicas.packedRow(id)
      const next = row && packRow(row)
      bytes += id.length + (next?.body.length ?? 0)
      if (next === undefined || bytes > NEXT_BLOCKS_BYTES) break
      sent.push(next)
    }
    return sent
  }

  async #fetchSecret({ url, variant }: RequestOf<typeof fetchOp>, peer: string): Promise<PageReply> {
    if (!this.network.trust.believes(peer))
      throw new W2mError('declined', 'this peer fetches secret addresses only for peers that it believes')
    const { record, rows, isStorable } = await this.home.fetchSecret({
      url,
      variant,
      signers: undefined,
      secrecy: 'secret',
    })
    return {
      record: record.signed,
      rows: rows.map(packRow),
      fetched: true,
      unshared: true,
      storable: isStorable,
    }
  }
}
