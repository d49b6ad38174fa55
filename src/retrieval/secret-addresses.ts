import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import type { PageOptions } from '../model/page.ts'
import type { PageUrl } from '../model/page-url.ts'
import { decodeStatement, keyOf } from '../model/record.ts'
import { isDigestSafe, isSecretPage, secrecyOf } from '../model/sharing.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import { type BlockId, snapshotOf } from '../model/snapshot/ids.ts'
import { decodeOutline } from '../model/snapshot/outline.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import { unlessAborted, within } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import { neverReachedOrigin } from '../origin/uplink.ts'
import type { Network } from '../p2p/network.ts'
import { COPIES } from '../p2p/routing/distance.ts'
import { parseMessage } from '../p2p/rpc/frames.ts'
import { holdsAddress } from '../render/anchors.ts'
import { fetchRequest, knownReply, knownRequest, type PageReply } from '../replication/messages.ts'
import type { Owners } from '../replication/owners.ts'
import { admitPageReply, type PageCopy, type PageQuery } from '../replication/page-copy.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { Store } from '../storage/store.ts'
import type { Home } from './home.ts'
import { MAX_HOMES_TRIED, noFetcher, PAGE_TIMEOUT_MS } from './home-search.ts'
import type { Memory } from './memory.ts'
import type { ProvenRow } from './rows.ts'

/** How long the owners of a digest are waited for. One that falls silent is given up sooner. */
const LOOK_UP_MS = 5000

export interface SecretAddressesParts {
  network: Network
  owners: Owners
  origins: Origins
  store: Store
  replicas: ReplicaStore
  memory: Memory
  home: Home
  clock: Clock
  row(id: BlockId): Promise<ProvenRow>
}

/** Reads addresses that look like secrets, and tells no peer of them unless it must. */
export class SecretAddresses {
  readonly #parts: SecretAddressesParts

  constructor(parts: SecretAddressesParts) {
    this.#parts = parts
    const { network, store, replicas } = parts
    network.handle('known', async (payload) => {
      const { digest } = parseMessage(knownRequest, payload)
      return { record: replicas.attempt(() => store.recordsByDigest(digest))?.[0]?.signed }
    })
    network.handle('fetch', (payload, { peer, signal }) => unlessAborted(this.#serve(payload, peer), signal))
  }

  /** Gives the ask a `secrecy`, unless its address looks ordinary or proves to be public already. */
  async judge(ask: PageQuery, { foundIn, isSecret }: PageOptions): Promise<PageQuery> {
    const { memory, replicas } = this.#parts
    const holder = foundIn && memory.pageAt(snapshotOf(foundIn))
    if (isSecret || (holder && isSecretPage(holder))) return { ...ask, secrecy: 'secret' }
    const secrecy = secrecyOf(ask.url)
    if (secrecy === 'ordinary') return ask
    const isPublic =
      memory.page(keyOf(ask)) !== undefined ||
      replicas.newestRecord(ask) !== undefined ||
      (foundIn !== undefined && (await this.#isInSharedRow(ask.url, foundIn))) ||
      (isDigestSafe(ask.url) && (await this.#isKnownToOwners(keyOf(ask))))
    return isPublic ? ask : { ...ask, secrecy }
  }

  /** Fetches the page here. A node that cannot hands it to one peer that it knows. */
  async fetch(ask: PageQuery): Promise<PageCopy> {
    const { network, origins, home, clock } = this.#parts
    const { fetches } = network.profile
    const triesFirst = fetches && origins.uplink.isUp
    let failure: W2mError | undefined
    try {
      if (triesFirst) return await home.fetchSecret(ask)
    } catch (error) {
      if (!neverReachedOrigin(error)) throw error
      failure = error
    }
    const peer = await this.#peerThatReaches(ask)
    if (peer === undefined) {
      if (fetches && !triesFirst) return home.fetchSecret(ask)
      throw failure ?? noFetcher(undefined)
    }
    if (fetches) origins.uplink.noteAnswerToPeer(new URL(ask.url).origin)
    const request = { url: ask.url, variant: ask.variant }
    const reply = await network.request(peer, 'fetch', request, { timeoutMs: PAGE_TIMEOUT_MS })
    const { found } = admitPageReply(reply, ask, clock)
    if (!found?.contents) throw new W2mError('bad-message', 'a peer sent only a part of the page')
    return { ...found, shared: false }
  }

  /** Peers are asked about the host alone, so that only the one that will fetch the address learns it. */
  async #peerThatReaches(ask: PageQuery): Promise<string | undefined> {
    const { network, owners } = this.#parts
    const request = { origin: `${new URL(ask.url).origin}/` }
    // `--trust any` believes strangers, which is no reason to tell them a secret.
    const peers = owners
      .homes(ask, Number.POSITIVE_INFINITY, new Set([owners.self.id]))
      .filter((peer) => network.trust.knows(peer))
    for (const peer of peers.slice(0, MAX_HOMES_TRIED)) {
      const reply = network.request(peer, 'reach', request, { timeoutMs: PAGE_TIMEOUT_MS })
      if ((await reply.catch(() => false)) === true) return peer
    }
    return undefined
  }

  async #serve(payload: unknown, peer: string): Promise<PageReply> {
    const { network, home } = this.#parts
    const { url, variant } = parseMessage(fetchRequest, payload)
    if (!network.trusts(peer))
      throw new W2mError('declined', 'this peer fetches secret addresses only for peers that it believes')
    const { record, rows } = await home.fetchSecret({ url, variant, signers: undefined, secrecy: 'secret' })
    return { record: record.signed, rows, fetched: true, unshared: true }
  }

  async #isInSharedRow(url: PageUrl, id: BlockId): Promise<boolean> {
    const proven = await this.#parts.row(id).catch(() => undefined)
    if (!proven?.shared) return false
    const { body } = proven.rows.at(-1) as Row
    if (proven.rows.length > 1) return holdsAddress(Buffer.from(body).toString(), url)
    const { head } = decodeOutline(body, true)
    return url === head?.url || url === head?.next
  }

  /** A bare "yes" would coax the address out of this node, so a peer must show that it has the address. */
  async #isKnownToOwners(key: string): Promise<boolean> {
    const { network, owners } = this.#parts
    const request = { digest: digestOf(key) }
    const proofs = owners
      .of(key, COPIES + 1)
      .filter((peer) => peer !== owners.self.id && !network.isQuiet(peer))
      .map(async (peer) => {
        const quiet = Promise.withResolvers<never>()
        const asking = network.request(peer, 'known', request, { onQuiet: quiet.reject })
        const { record } = parseMessage(knownReply, await Promise.race([asking, quiet.promise]))
        if (!record || keyOf(decodeStatement(record.text)) !== key) throw new Error('it shows no record')
        return true
      })
    return (await within(LOOK_UP_MS, Promise.any(proofs)).catch(() => false)) === true
  }
}
