import { randomUUID } from 'node:crypto'
import type { Logger } from 'pino'
import { W2mError } from '../../../model/errors.ts'
import { crawlUrl } from '../../../origin/crawling/crawl-url.ts'
import type { Network } from '../../../p2p/network.ts'
import type { ReplyOf, RequestOf } from '../../../p2p/rpc/operation.ts'
import type { Fetcher, FetcherOptions } from '../fetch/fetcher.ts'
import { type Capacity, capacityOf } from '../fetch/slots.ts'
import {
  CRAWL_VERSION,
  type crawlClose,
  type crawlCollect,
  type crawlLease,
  type crawlOpen,
  LEASE_MS,
  planSchema,
  type Renewal,
} from './messages.ts'

const MAX_SESSIONS = 16

interface Session {
  id: string
  starter: string
  fetcher: Fetcher
  sources: number
  /** Milliseconds since it was opened. */
  now(): number
  until: number
  timer?: NodeJS.Timeout
}

/** The crawls that a node fetches for. Nothing of them is stored: a session that lapses is simply opened again. */
export class Sessions {
  readonly #capacity: Capacity
  readonly #sessions = new Map<string, Session>()
  #isStopped = false

  constructor(
    private readonly network: Network,
    private readonly createFetcher: (options: FetcherOptions) => Fetcher,
    private readonly log: Logger,
    concurrency: number,
  ) {
    this.#capacity = capacityOf(concurrency)
  }

  open(starter: string, opening: RequestOf<typeof crawlOpen>): ReplyOf<typeof crawlOpen> {
    if (!this.network.trusts(starter)) {
      throw new W2mError(
        'declined',
        `it takes crawls only from peers that it trusts: start it with --trust ${starter}`,
      )
    }
    if (opening.version !== CRAWL_VERSION) {
      throw new W2mError('declined', `it takes crawls of version ${CRAWL_VERSION}, not ${opening.version}`)
    }
    if (this.#isStopped || this.#sessions.size >= MAX_SESSIONS) {
      throw new W2mError('overloaded', `it is stopping, or works for its limit of ${MAX_SESSIONS} crawls`)
    }
    // A later release may have keys in a source that this one lacks, which is no fault of the starter's.
    const { data: plan } = planSchema.safeParse(opening.plan)
    if (plan === undefined) throw new W2mError('declined', 'it cannot read this job; it may need an upgrade')
    const [openedAt, openedOn] = [performance.now(), Date.now()]
    const session: Session = {
      id: randomUUID(),
      starter,
      fetcher: this.createFetcher({
        plan,
        capacity: this.#capacity,
        isLeased: () => session.now() < session.until,
      }),
      sources: plan.sources.length,
      // The steady clock stops while a machine sleeps, and the wall clock may be set back.
      now: () => Math.max(performance.now() - openedAt, Date.now() - openedOn),
      until: 0,
    }
    this.#sessions.set(session.id, session)
    this.#extend(session, LEASE_MS)
    this.log.info({ peer: starter }, 'took crawl work from a peer')
    return { session: session.id, now: session.now(), maxHosts: session.fetcher.maxHosts }
  }

  lease(starter: string, { batches, ...renewal }: RequestOf<typeof crawlLease>): null {
    const { fetcher, sources } = this.#renew(starter, renewal)
    const isSound = batches.every(({ host, visits }) =>
      visits.every(({ url, source }) => source < sources && crawlUrl(url)?.host === host),
    )
    if (!isSound || !fetcher.hasRoomFor(batches)) {
      throw new W2mError('bad-message', 'a batch mixes hosts, repeats one, or is one too many')
    }
    fetcher.lease(batches)
    return null
  }

  async collect(
    starter: string,
    request: RequestOf<typeof crawlCollect>,
  ): Promise<ReplyOf<typeof crawlCollect>> {
    const session = this.#renew(starter, request)
    return { ...(await session.fetcher.collect(request.drain)), now: session.now() }
  }

  async close(starter: string, request: RequestOf<typeof crawlClose>): Promise<null> {
    const session = this.#sessions.get(request.session)
    if (session?.starter === starter) await this.#end(session)
    return null
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    await Promise.all(Array.from(this.#sessions.values(), (session) => this.#end(session)))
  }

  #renew(starter: string, { session: id, until }: Renewal): Session {
    const session = this.#sessions.get(id)
    if (session?.starter !== starter || session.now() >= session.until) {
      throw new W2mError('declined', 'its lease has ended')
    }
    this.#extend(session, Math.min(until, session.now() + LEASE_MS))
    return session
  }

  #extend(session: Session, until: number): void {
    // `open` sets a provisional end, which the starter's first renewal may bring forward.
    session.until = until
    clearTimeout(session.timer)
    session.timer = setTimeout(() => void this.#end(session), Math.max(0, until - session.now()))
  }

  async #end(session: Session): Promise<void> {
    clearTimeout(session.timer)
    this.#sessions.delete(session.id)
    await session.fetcher.stop()
  }
}
