import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import type { PageOptions } from '../model/page.ts'
import { type PageUrl, parsePageUrl } from '../model/page-url.ts'
import { decodeStatement, keyOf } from '../model/record.ts'
import { isDigestSafe, isSecretPage, secrecyOf } from '../model/sharing.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import { type BlockId, snapshotOf } from '../model/snapshot/ids.ts'
import { decodeOutline } from '../model/snapshot/outline.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import { within } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import { neverReachedOrigin } from '../origin/uplink.ts'
import type { Network } from '../p2p/network.ts'
import { COPIES } from '../p2p/routing/distance.ts'
import { holdsAddress } from '../render/anchors.ts'
import { fetchOp, knownOp, reachOp } from '../replication/messages.ts'
import type { Owners } from '../replication/owners.ts'
import { checkPageReply, type PageCopy, type PageQuery } from '../replication/page-copy.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Home } from './home.ts'
import { MAX_HOMES_TRIED, noFetcher, PAGE_TIMEOUT_MS } from './home-search.ts'
import type { Snapshots } from './snapshots.ts'

/** How long the owners of a digest are waited for. One that falls silent is given up sooner. */
const LOOK_UP_MS = 5000

/** Reads addresses that look like secrets, and tells no peer of them unless it must. */
export class SecretAddresses {
  constructor(
    private readonly network: Network,
    private readonly owners: Owners,
    private readonly origins: Origins,
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
    private readonly snapshots: Snapshots,
    private readonly home: Home,
    private readonly clock: Clock,
  ) {}

  /** Adds a `secrecy` to the query, unless its address looks ordinary or proves to be public already. */
  async classify(query: PageQuery, { foundIn, isSecret }: PageOptions): Promise<PageQuery> {
    const holder = foundIn && this.memory.pageAt(snapshotOf(foundIn))
    if (isSecret || (holder && isSecretPage(holder))) return { ...query, secrecy: 'secret' }
    const secrecy = secrecyOf(query.url)
    if (secrecy === 'ordinary') return query
    const isPublic =
      this.memory.page(keyOf(query)) !== undefined ||
      this.replicas.newestRecord(query) !== undefined ||
      (foundIn !== undefined && (await this.#isInSharedRow(query.url, foundIn))) ||
      (isDigestSafe(query.url) && (await this.#isKnownToOwners(keyOf(query))))
    return isPublic ? query : { ...query, secrecy }
  }

  /**
   * Fetches the page here. A node that cannot hands it to one peer that it knows, or that it merely believes
   * if the address `isPublic`.
   */
  async fetch(query: PageQuery, { isPublic = false, prefersPeer = false } = {}): Promise<PageCopy> {
    const { fetches } = this.network.localPeer.profile
    const triesFirst = fetches && this.origins.uplink.isUp && !prefersPeer
    let failure: W2mError | undefined
    try {
      if (triesFirst) return await this.home.fetchSecret(query)
    } catch (error) {
      if (!neverReachedOrigin(error)) throw error
      failure = error
    }
    const peer = await this.#peerThatReaches(query, isPublic)
    this.origins.uplink.noteFetchByPeer(peer === undefined ? 'missed' : 'answered')
    if (peer === undefined) {
      if (fetches && !triesFirst) return this.home.fetchSecret(query)
      throw failure ?? noFetcher(undefined)
    }
    if (fetches) this.origins.uplink.noteAnswerToPeer(new URL(query.url).origin)
    const request = { url: query.url, variant: query.variant }
    const reply = await this.network.rpc.request(peer, fetchOp, request, { timeoutMs: PAGE_TIMEOUT_MS })
    const copy = checkPageReply(reply, query, this.clock)
    if (!copy?.contents) throw new W2mError('bad-message', 'a peer sent only a part of the page')
    return { ...copy, shared: false, isStorable: reply.storable }
  }

  /** Peers are asked about the host alone, so that only the one that will fetch the address learns it. */
  async #peerThatReaches(query: PageQuery, isPublic: boolean): Promise<string | undefined> {
    const request = { origin: parsePageUrl(new URL(query.url).origin) }
    // `--trust any` believes strangers, which is no reason to tell them a secret.
    const peers = this.owners
      .homes(query, Number.POSITIVE_INFINITY, new Set([this.owners.self.id]))
      .filter((peer) => isPublic || this.network.trust.knows(peer))
    for (const peer of peers.slice(0, MAX_HOMES_TRIED)) {
      const reply = this.network.rpc.request(peer, reachOp, request, { timeoutMs: PAGE_TIMEOUT_MS })
      if (await reply.catch(() => false)) return peer
    }
    return undefined
  }

  async #isInSharedRow(url: PageUrl, id: BlockId): Promise<boolean> {
    const proven = await this.snapshots.row(id).catch(() => undefined)
    if (!proven?.shared) return false
    const { body } = proven.rows.at(-1) as Row
    if (proven.rows.length > 1) return holdsAddress(Buffer.from(body).toString(), url)
    const { head } = decodeOutline(body, true)
    return url === head?.url || url === head?.next || url === head?.feed
  }

  /** Asks by digest. A peer must show a record with the address, or it could learn a secret just by saying yes. */
  async #isKnownToOwners(key: string): Promise<boolean> {
    const request = { digest: digestOf(key) }
    const proofs = this.owners
      .of(key, COPIES + 1)
      .filter((peer) => peer !== this.owners.self.id && !this.network.peerTable.isQuiet(peer))
      .map(async (peer) => {
        const quiet = Promise.withResolvers<never>()
        const asking = this.network.rpc.request(peer, knownOp, request, { onQuiet: quiet.reject })
        const { record } = await Promise.race([asking, quiet.promise])
        if (!record || keyOf(decodeStatement(record.text)) !== key) throw new Error('it shows no record')
        return true
      })
    return (await within(LOOK_UP_MS, Promise.any(proofs)).catch(() => false)) === true
  }
}
