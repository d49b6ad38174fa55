import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import { keyOf } from '../model/record.ts'
import { isNewer, newest } from '../model/record-order.ts'
import { within } from '../model/waiting.ts'
import type { Network } from '../p2p/network.ts'
import type { Contact } from '../p2p/peers/profile.ts'
import { COPIES } from '../p2p/routing/distance.ts'
import type { RequestOptions } from '../p2p/rpc/channel.ts'
import type { RequestOf } from '../p2p/rpc/operation.ts'
import type { Audit } from '../replication/audit.ts'
import { pageOp } from '../replication/messages.ts'
import type { Owners } from '../replication/owners.ts'
import {
  checkPageReply,
  isBelieved,
  type PageCopy,
  type PageQuery,
  satisfies,
} from '../replication/page-copy.ts'

/** A peer's own time to answer. That of its link comes on top. */
const HURRIED_MS = 700
const PATIENT_MS = 5000
const USUAL_REPLY_BYTES = 8000

export const CANCELLED = new W2mError('declined', 'the answer is no longer needed')

/**
 * How long a search waits for each peer. `hurried` is for a caller that has another way on, and `patient` for
 * one that has none. `before-origin` also waits for a believed peer that is fetching the page right now.
 */
export type Patience = 'hurried' | 'patient' | 'before-origin'

/** What a peer said to `page`: a checked copy, or better homes, or neither. */
export interface PageAnswer {
  copy?: PageCopy | undefined
  closer?: Contact[]
}

/** Asks peers which record they hold for a page. It makes none of them fetch. */
export class RecordSearch {
  constructor(
    private readonly network: Network,
    private readonly owners: Owners,
    private readonly audit: Audit,
    private readonly clock: Clock,
  ) {}

  /** Asks the record's owners and its likely signers. Returns the newest copy that the query believes. */
  async find(query: PageQuery, patience: Patience): Promise<PageCopy | undefined> {
    const key = keyOf(query)
    const peers = new Set([
      ...this.owners.of(key, patience === 'patient' ? 2 * COPIES : COPIES + 1),
      ...this.owners.homes(query, COPIES),
    ])
    peers.delete(this.owners.self.id)
    if (peers.size === 0) return undefined
    const done = new AbortController()
    const satisfied = Promise.withResolvers<void>()
    const copies = new Map<string, PageCopy | undefined>()

    const askPeer = async (peer: string): Promise<void> => {
      const isPeerBelieved = isBelieved({ signer: peer }, query)
      const mode = patience === 'before-origin' && isPeerBelieved ? 'await' : 'held'
      const quiet = Promise.withResolvers<void>()
      const answer = this.request(peer, query, { mode }, { signal: done.signal, onQuiet: quiet.resolve })
        .then(({ copy }) => {
          copies.set(peer, copy?.shared ? { ...copy, source: 'peer', stale: false } : undefined)
          // A stranger's answer may be a replay, so it does not end the wait for the others.
          if (isPeerBelieved && copy?.shared && satisfies(copy.record, query, this.clock)) satisfied.resolve()
        })
        .catch(() => {})
      const linkMs = this.network.peerTable.expectedMs(peer, USUAL_REPLY_BYTES)
      if (patience === 'patient') await within(PATIENT_MS + 2 * linkMs, answer)
      else if (!this.network.peerTable.isQuiet(peer))
        await (mode === 'await' ? Promise.race([answer, quiet.promise]) : within(HURRIED_MS + linkMs, answer))
    }
    await Promise.race([Promise.all(Array.from(peers, askPeer)), satisfied.promise])
    done.abort(CANCELLED)

    // Of equal records, the one that came with the most rows.
    const best = newest([...copies.values()].sort((a, b) => (b?.rows.length ?? 0) - (a?.rows.length ?? 0)))
    for (const peer of this.owners.of(key)) {
      const copy = copies.get(peer)
      if (best && copies.has(peer) && (!copy || isNewer(best.record, copy.record)))
        this.audit.lackedRecord(peer, best)
    }
    return best
  }

  /** Sends one `page` request and checks the reply. A false one counts against the peer. */
  async request(
    peer: string,
    query: PageQuery,
    terms: Pick<RequestOf<typeof pageOp>, 'mode' | 'skip' | 'lost'>,
    options: RequestOptions,
  ): Promise<PageAnswer> {
    const { url, variant, signers } = query
    const reply = await this.network.rpc.request(peer, pageOp, { url, variant, signers, ...terms }, options)
    let copy: PageCopy | undefined
    try {
      copy = checkPageReply(reply, query, this.clock)
    } catch (error) {
      this.network.scores.blame(peer, error)
      throw error
    }
    if (!copy || !this.network.trust.refuses(copy.record.signer)) return { copy, closer: reply.closer }
    // No fault: the peer may not have heard of a removal, or may have only the network key. Its own word still counts.
    if (signers) throw new W2mError('declined', 'a peer gave a copy whose signer is not a member')
    return this.request(peer, { ...query, signers: [peer] }, terms, options)
  }
}
