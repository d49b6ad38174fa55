import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { hasCode } from '../../../model/errors.ts'
import type { Network } from '../../../p2p/network.ts'
import type { Fetcher } from '../fetch/fetcher.ts'
import {
  type Batch,
  CRAWL_VERSION,
  crawlClose,
  crawlCollect,
  crawlLease,
  crawlOpen,
  LEASE_MS,
  type News,
  type Plan,
  type Renewal,
} from './messages.ts'

/** Allows for clocks that run at different rates, and for a request that was already on its way. */
const LEASE_MARGIN_MS = 500
const OPEN_TIMEOUT_MS = 5000

/** A node that fetches for a crawl, as the starter sees it. After any error it is closed, and not used again. */
export interface Member {
  readonly id: string
  /** False for the starter itself. */
  readonly isPeer: boolean
  readonly maxHosts: number
  /** How long it may go on fetching after the starter has died. */
  readonly leaseMs: number
  lease(batches: Batch[]): Promise<void>
  collect(drain: boolean): Promise<News>
  /** Gives the time from now after which it surely asks no host any more. */
  close(): Promise<number>
}

export function localMember(id: string, fetcher: Fetcher): Member {
  return {
    id,
    isPeer: false,
    maxHosts: fetcher.maxHosts,
    leaseMs: 0,
    lease: async (batches) => fetcher.lease(batches),
    collect: (drain) => fetcher.collect(drain),
    close: () => fetcher.stop().then(() => 0),
  }
}

/**
 * Opens a session on a peer. Each request renews its lease, to a time on the peer's own clock. That
 * time is reckoned from a reading which is already old when it arrives, so the peer's lease always ends
 * before the starter takes it to, however late a message is and whatever the two clocks say.
 */
export async function remoteMember({ rpc }: Network, id: string, plan: Plan): Promise<Member> {
  const { session, now, maxHosts } = await rpc.request(
    id,
    crawlOpen,
    { version: CRAWL_VERSION, plan },
    { timeoutMs: OPEN_TIMEOUT_MS },
  )
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)
  let clockAheadMs = now - performance.now()
  let leasedUntil = 0

  const options = { signal: closing.signal, timeoutMs: LEASE_MS }
  const renewing = async <Reply>(send: (renewal: Renewal) => Promise<Reply>): Promise<Reply> => {
    const givesUpAt = performance.now() + LEASE_MS
    for (;;) {
      closing.signal.throwIfAborted()
      leasedUntil = performance.now() + LEASE_MS
      try {
        return await send({ session, until: leasedUntil + clockAheadMs })
      } catch (error) {
        if (!hasCode(error, 'rate-limited') || performance.now() > givesUpAt) throw error
        await sleep(500)
      }
    }
  }

  return {
    id,
    isPeer: true,
    maxHosts,
    leaseMs: LEASE_MS + LEASE_MARGIN_MS,
    async lease(batches) {
      await renewing((renewal) => rpc.request(id, crawlLease, { ...renewal, batches }, options))
    },
    async collect(drain) {
      const news = await renewing((renewal) => rpc.request(id, crawlCollect, { ...renewal, drain }, options))
      clockAheadMs = news.now - performance.now()
      return news
    },
    async close() {
      closing.abort()
      // Only the peer's own word shows that it has stopped. A broken connection does not.
      const hasStopped = await rpc.request(id, crawlClose, { session }, { timeoutMs: 1000 }).then(
        () => true,
        () => false,
      )
      return hasStopped ? 0 : Math.max(0, leasedUntil + LEASE_MARGIN_MS - performance.now())
    },
  }
}
