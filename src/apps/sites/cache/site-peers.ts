import { createHmac } from 'node:crypto'
import { z } from 'zod'
import type { Clock } from '../../../model/clock.ts'
import { W2mError } from '../../../model/errors.ts'
import { within } from '../../../model/waiting.ts'
import type { Network } from '../../../p2p/network.ts'
import { defineOperation, type Operation, type ReplyOf } from '../../../p2p/rpc/operation.ts'
import {
  type Description,
  descriptionSchema,
  type StoredAnswer,
  storedAnswerSchema,
} from './stored-answer.ts'

/** How long a visitor waits for peers to say what they have, or to confirm a write. */
const PEER_WAIT_MS = 700
const COPY_TIMEOUT_MS = 5000

export const MAX_WRITES = 5000

/** An address's key, and how many milliseconds ago it was written to. */
export type Write = [key: string, agoMs: number]

/** What one site's cache does for the site's other nodes. */
export interface SharedCache {
  /** The current answers for a key, or else the page with this snapshot. */
  held(key: string, snapshot?: string): StoredAnswer[]
  recentWrites(): Write[]
  applyWrites(writes: Write[]): void
  /** Makes the key for the node's route to outside pictures. */
  readonly imageSecret: string
}

const name = z.string().max(64)
const proof = z.object({ proof: name })
const query = z.object({ key: name, snapshot: name.optional() })
type Query = z.output<typeof query>
const writes = z.array(z.tuple([name, z.number().min(0)])).max(MAX_WRITES)
const descriptions: z.ZodType<Description[], Description[]> = z.array(descriptionSchema)
const storedAnswer = storedAnswerSchema as z.ZodType<StoredAnswer, StoredAnswer>

export const siteGreet = defineOperation('site-greet', proof, z.object({ writes, imageSecret: name }))
export const siteWrite = defineOperation('site-write', proof.extend({ writes }), z.null())
export const siteFind = defineOperation('site-find', proof.extend(query.shape), descriptions)
/** A copy that cannot be read, as with content of a later release's kind, counts as none. */
export const siteCopy = defineOperation(
  'site-copy',
  siteFind.request.extend({ variant: name }),
  storedAnswer.nullable().catch(null),
)

/** Answers the requests of sites' other nodes, and announces this node's sites. */
export class PeerService {
  /** By this node's proof for each. */
  readonly #sites = new Map<string, SitePeers>()

  constructor(private readonly network: Network) {
    const siteOf = (request: { proof: string }, peer: string): SitePeers => {
      const site = this.#sites.get(request.proof)
      if (!site?.includes(peer)) throw new W2mError('declined', 'this peer does not share that site with you')
      return site
    }
    network.rpc.handle(siteGreet, (request, { peer }) => {
      const { cache } = siteOf(request, peer)
      return { writes: cache.recentWrites(), imageSecret: cache.imageSecret }
    })
    network.rpc.handle(siteWrite, (request, { peer }) => {
      siteOf(request, peer).cache.applyWrites(request.writes)
      return null
    })
    network.rpc.handle(siteFind, (request, { peer }) => {
      const answers = siteOf(request, peer).offer(request)
      return answers.map(({ content: _, ...description }) => description)
    })
    network.rpc.handle(siteCopy, (request, { peer }) => {
      const answers = siteOf(request, peer).offer(request)
      return answers.find(({ variant }) => variant === request.variant) ?? null
    })
  }

  /** Shares a site, until the function that it gives is called. */
  add(site: SitePeers): () => void {
    const proof = site.proofOf(this.network.peerId)
    const announce = (): void => this.network.localPeer.update({ sites: [...this.#sites.keys()] })
    const unsubscribe = this.network.peerTable.onChange(() => site.refresh())
    this.#sites.set(proof, site)
    announce()
    return () => {
      unsubscribe()
      site.stop()
      this.#sites.delete(proof)
      announce()
    }
  }
}

/**
 * The other nodes of one site: connected peers that this node trusts, and that prove to have the site file.
 * Clocks differ, so every time in a message counts from the moment of sending.
 */
export class SitePeers {
  /** Those of every peer met since the start, whose pages may still be open in a browser. */
  readonly imageSecrets = new Map<string, string>()
  #peers = new Set<string>()
  readonly #greeted = new Set<string>()

  constructor(
    private readonly network: Network,
    private readonly clock: Clock,
    private readonly secret: string,
    readonly cache: SharedCache,
  ) {}

  /** It is bound to the peer's ID, so no other peer gains by repeating it. */
  proofOf(peer: string): string {
    return createHmac('sha256', this.secret).update(peer).digest('base64url').slice(0, 22)
  }

  includes(peer: string): boolean {
    return this.#peers.has(peer)
  }

  refresh(): void {
    const network = this.network
    const proven = network
      .peers()
      .filter(({ id, profile: { sites } }) => sites.length > 0 && sites.includes(this.proofOf(id)))
    this.#peers = new Set(proven.map(({ id }) => id).filter((id) => network.trust.knows(id)))
    for (const peer of this.#greeted) if (!this.#peers.has(peer)) this.#greeted.delete(peer)
    for (const peer of this.#peers) if (!this.#greeted.has(peer)) void this.#greet(peer)
  }

  stop(): void {
    this.#peers.clear()
    this.#greeted.clear()
  }

  offer({ key, snapshot }: Query): StoredAnswer[] {
    const now = this.clock.now()
    return this.cache.held(key, snapshot).map((held) => ({ ...held, requestedAt: held.requestedAt - now }))
  }

  /** A copy of the first answer that fits. Peers are told a digest of the address, and nothing of the visitor. */
  async find(request: Query, fits: (description: Description) => boolean): Promise<StoredAnswer | undefined> {
    const peers = [...this.#peers].filter((peer) => !this.network.peerTable.isQuiet(peer))
    if (peers.length === 0) return undefined
    const askedAt = this.clock.now()
    const offers = peers.map(async (peer) => {
      const offered = await this.#request(peer, siteFind, request)
      const match = offered.find((one) => fits(byOwnClock(one, askedAt)))
      return match ? { peer, variant: match.variant } : Promise.reject()
    })
    try {
      const offer = await within(PEER_WAIT_MS, Promise.any(offers))
      const copy =
        offer && (await this.#request(offer.peer, siteCopy, { ...request, variant: offer.variant }))
      const answer = copy ? byOwnClock(copy, askedAt) : undefined
      return answer && fits(answer) ? answer : undefined
    } catch {
      // No peer has it, or the one that had it failed. The origin is asked either way.
      return undefined
    }
  }

  /** Resolves when all have confirmed, so that the visitor's next request may go to any of them. */
  async tellOfWrite(keys: string[]): Promise<void> {
    const writes = keys.map((key): Write => [key, 0])
    const told = [...this.#peers].map((peer) => this.#request(peer, siteWrite, { writes }))
    await within(PEER_WAIT_MS, Promise.allSettled(told))
  }

  /** Learns of the writes that the peer took while the two were apart. */
  async #greet(peer: string): Promise<void> {
    this.#greeted.add(peer)
    try {
      const { writes, imageSecret } = await this.#request(peer, siteGreet, {})
      this.imageSecrets.set(peer, imageSecret)
      this.cache.applyWrites(writes)
    } catch {
      // It may not have heard of this node's proof yet.
      setTimeout(() => this.#greeted.delete(peer) && this.refresh(), PEER_WAIT_MS).unref()
    }
  }

  #request<Op extends Operation>(
    peer: string,
    op: Op,
    request: Omit<z.input<Op['request']>, 'proof'>,
  ): Promise<ReplyOf<Op>> {
    const payload = { ...request, proof: this.proofOf(peer) } as z.input<Op['request']>
    return this.network.rpc.request(peer, op, payload, { timeoutMs: COPY_TIMEOUT_MS })
  }
}

function byOwnClock<Answer extends Description>(answer: Answer, sentAt: number): Answer {
  return { ...answer, requestedAt: sentAt + answer.requestedAt }
}
