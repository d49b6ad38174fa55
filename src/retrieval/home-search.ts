import type { Clock } from '../model/clock.ts'
import { type ErrorCode, hasCode, W2mError } from '../model/errors.ts'
import { parsePageUrl } from '../model/page-url.ts'
import { keyOf } from '../model/record.ts'
import { neverReachedOrigin, type Uplink } from '../origin/uplink.ts'
import type { Network } from '../p2p/network.ts'
import { MAX_NAMED_PEERS, reachedOp } from '../replication/messages.ts'
import type { Owners } from '../replication/owners.ts'
import { isBelieved, type PageCopy, type PageQuery, satisfies } from '../replication/page-copy.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { Meter } from '../usage/meter.ts'
import type { Home } from './home.ts'
import { countLookUp, countLookUpRequest } from './look-ups.ts'
import { CANCELLED, type PageAnswer, type RecordSearch } from './record-search.ts'

export const MAX_HOMES_TRIED = 3
const MAX_STEPS = 10

/** A fetch, a wait for a worker, and the adapting, each at its limit. */
export const PAGE_TIMEOUT_MS = 120_000

/** These are about the peer, not the page, so the next peer may do better. Any other error is the answer. */
const PEERS_OWN_TROUBLE: ErrorCode[] = [
  'peer-unreachable',
  'bad-message',
  'declined',
  'no-fetcher',
  'no-uplink',
  'overloaded',
  'rate-limited',
  'quota-exceeded',
  'refused-host',
  'refused-address',
  'internal',
]

/** The homes that did not give the page, each with its error if it had one. */
type Failures = Map<string, W2mError | undefined>

/** A gateway's side of `page`: finds a home that gives the page. */
export class HomeSearch {
  constructor(
    private readonly network: Network,
    private readonly owners: Owners,
    private readonly replicas: ReplicaStore,
    private readonly records: RecordSearch,
    private readonly home: Home,
    private readonly uplink: Uplink,
    private readonly meter: Meter,
    private readonly clock: Clock,
  ) {}

  /**
   * Asks the best home, then the next, and in the end this node's own `Home`. An origin counts as unreachable
   * only when all of them have failed to connect to it.
   */
  async find(query: PageQuery): Promise<PageCopy> {
    const self = this.network.localPeer
    const failures: Failures = new Map()
    const referred = new Set<string>()
    for (let step = 0; ; step++) {
      const hasTriesLeft = step < MAX_STEPS && failures.size - Number(failures.has(self.id)) < MAX_HOMES_TRIED
      const [home = self.id] = hasTriesLeft ? this.owners.homes(query, 1, new Set(failures.keys())) : []
      const isSelf = home === self.id
      if (isSelf && (failures.has(home) || !self.profile.fetches)) break
      if (step === 0 && !isSelf) countLookUp(this.meter)
      try {
        const { copy, closer = [] }: PageAnswer = isSelf
          ? { copy: await this.home.obtain(query) }
          : await this.#askPeer(home, query, [...failures.keys(), ...referred])
        if (copy?.source === 'origin') this.#reportOriginReached(query, failures)
        if (copy?.source === 'origin' && !isSelf) this.uplink.noteFetchByPeer('answered')
        if (copy) return copy
        const better = closer.find(({ id }) => !referred.has(id) && isBelieved({ signer: id }, query))
        if (better) {
          await this.network.discovery.meet(home, [better])
          referred.add(better.id)
        } else failures.set(home, undefined)
      } catch (error) {
        const mayOthersSucceed = isSelf ? neverReachedOrigin(error) : hasCode(error, ...PEERS_OWN_TROUBLE)
        // A prefetch is not worth a second home, which would also cost the origin a second request.
        if (!mayOthersSucceed || query.background) throw error
        if (hasCode(error, 'no-uplink')) this.uplink.noteFetchByPeer('missed')
        failures.set(home, error as W2mError)
      }
    }
    throw failures.get(self.id) ?? noFetcher([...failures.values()].findLast((error) => error !== undefined))
  }

  async #askPeer(home: string, query: PageQuery, passed: string[]): Promise<PageAnswer> {
    const near = this.owners.of(keyOf(query), 8)
    const closer = near.slice(0, near.includes(home) ? near.indexOf(home) : undefined)
    const skip = [...new Set([...passed, ...closer])].slice(0, MAX_NAMED_PEERS)
    const done = new AbortController()
    const elsewhere = Promise.withResolvers<PageAnswer>()

    // A silent home may only be slow, and turning to another would fetch the page twice. So until the
    // connection is given up, it is left only if the page turns out to be stored somewhere already.
    const onQuiet = async (): Promise<void> => {
      const copy = await this.records.find(query, 'hurried')
      if (copy && satisfies(copy.record, query, this.clock)) elsewhere.resolve({ copy })
      else if (copy || this.replicas.newestRecord(query)) elsewhere.resolve({})
    }
    countLookUpRequest(this.meter)
    const terms = { mode: query.background ? 'prefetch' : 'read', lost: query.lost, skip } as const
    const priority = query.background ? 'background' : 'reader'
    const options = { signal: done.signal, timeoutMs: PAGE_TIMEOUT_MS, onQuiet, priority } as const
    try {
      return await Promise.race([this.records.request(home, query, terms, options), elsewhere.promise])
    } finally {
      done.abort(CANCELLED)
    }
  }

  /** A node cannot tell a dead origin from a dead uplink, until it hears that another node got through. */
  #reportOriginReached({ url }: PageQuery, failures: Failures): void {
    const { origin } = new URL(url)
    if (failures.has(this.owners.self.id) || !this.uplink.isUp) this.uplink.noteAnswerToPeer(origin)
    for (const [peer, error] of failures) {
      if (error?.code === 'no-uplink')
        this.network.rpc.request(peer, reachedOp, { origin: parsePageUrl(origin) }).catch(() => {})
    }
  }
}

export function noFetcher(trouble: W2mError | undefined): W2mError {
  if (trouble?.code === 'no-uplink') return new W2mError('origin-unreachable', trouble.message)
  if (trouble && !hasCode(trouble, 'peer-unreachable', 'no-fetcher')) return trouble
  return new W2mError(
    'no-fetcher',
    'this node does not fetch (--no-fetch), and no peer that it trusts can fetch this page now',
    { retryAfterSeconds: 30 },
  )
}
