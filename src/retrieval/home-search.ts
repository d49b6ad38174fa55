import { type ErrorCode, hasCode, W2mError } from '../model/errors.ts'
import { keyOf } from '../model/record.ts'
import type { Origins } from '../origin/origins.ts'
import { neverReachedOrigin } from '../origin/uplink.ts'
import { MAX_NAMED_PEERS, type PageRequest } from '../replication/messages.ts'
import {
  admitPageReply,
  isBelieved,
  type PageAnswer,
  type PageCopy,
  type PageQuery,
  settles,
} from '../replication/page-copy.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { Meter } from '../usage/meter.ts'
import type { Home } from './home.ts'
import { countLookUp, countLookUpRequest } from './look-ups.ts'
import { checkMayPrefetch } from './prefetch.ts'
import { type RecordSearchParts, searchRecord } from './record-search.ts'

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

export interface HomeSearchParts extends RecordSearchParts {
  replicas: ReplicaStore
  home: Home
  origins: Origins
  meter: Meter
}

/**
 * A gateway's side of `page`: asks the home, then the next, and in the end does the work itself. An origin
 * counts as out of reach only when all of them have missed it.
 */
export async function askHome(parts: HomeSearchParts, ask: PageQuery): Promise<PageCopy> {
  const { network, owners, meter } = parts
  const self = owners.self.id
  /** The nodes that did not give the page, each with its error if it had one. */
  const passed = new Map<string, W2mError | undefined>()
  const named = new Set<string>()
  for (let step = 0; ; step++) {
    const hasTriesLeft = step < MAX_STEPS && passed.size - Number(passed.has(self)) < MAX_HOMES_TRIED
    const [home = self] = hasTriesLeft ? owners.homes(ask, 1, new Set(passed.keys())) : []
    if (home === self && (passed.has(self) || !network.profile.fetches)) break
    if (step === 0 && home !== self) countLookUp(meter)
    try {
      const { found, closer } =
        home === self
          ? await askSelf(parts, ask)
          : await askPeer(parts, home, ask, [...passed.keys(), ...named])
      if (found?.source === 'origin') tellWhoMissed(parts, ask, passed)
      if (found) return found
      const unheard = closer.filter(({ id }) => !named.has(id) && isBelieved({ signer: id }, ask))
      if (unheard.length === 0) passed.set(home, undefined)
      await network.introductions.meet(home, unheard.slice(0, 1))
      for (const { id } of unheard.slice(0, 1)) named.add(id)
    } catch (error) {
      const mayOthersSucceed =
        home === self ? neverReachedOrigin(error) : hasCode(error, ...PEERS_OWN_TROUBLE)
      // A prefetch is not worth a second home, which would also cost the origin a second request.
      if (!mayOthersSucceed || ask.background) throw error
      passed.set(home, error as W2mError)
    }
  }
  throw passed.get(self) ?? noFetcher([...passed.values()].findLast((error) => error !== undefined))
}

async function askSelf({ origins, home }: HomeSearchParts, ask: PageQuery): Promise<PageAnswer> {
  if (ask.background) await checkMayPrefetch(origins, ask.url)
  return { found: await home.obtain(ask), closer: [] }
}

/** A node cannot tell a dead origin from a dead uplink, until it hears that another got through. */
function tellWhoMissed(
  { network, owners, origins }: HomeSearchParts,
  ask: PageQuery,
  passed: Map<string, W2mError | undefined>,
): void {
  const { origin } = new URL(ask.url)
  if (passed.has(owners.self.id) || !origins.uplink.isUp) origins.uplink.noteAnswerToPeer(origin)
  for (const [peer, error] of passed) {
    if (error?.code === 'no-uplink')
      network.request(peer, 'reached', { origin: `${origin}/` }).catch(() => {})
  }
}

async function askPeer(
  parts: HomeSearchParts,
  home: string,
  ask: PageQuery,
  passed: string[],
): Promise<PageAnswer> {
  const { network, owners, meter, clock } = parts
  const { url, variant, signers, lost } = ask
  const near = owners.of(keyOf(ask), 8)
  const closer = near.slice(0, near.includes(home) ? near.indexOf(home) : undefined)
  const skip = [...new Set([...passed, ...closer])].slice(0, MAX_NAMED_PEERS)
  const request: PageRequest = {
    url,
    variant,
    signers,
    lost,
    skip,
    mode: ask.background ? 'prefetch' : 'read',
  }
  const done = new AbortController()
  const elsewhere = Promise.withResolvers<PageAnswer>()

  // A home that is only slow must not be doubled, or the origin is. So while it is silent but not yet
  // given up, it is left only for a page that others hold.
  const onQuiet = async (): Promise<void> => {
    const found = await searchRecord(parts, ask, 'hurried')
    if (found) elsewhere.resolve({ found: settles(found.record, ask, clock) ? found : undefined, closer: [] })
    else if (parts.replicas.newestRecord(ask)) elsewhere.resolve({ found: undefined, closer: [] })
  }
  countLookUpRequest(meter)
  const reply = network
    .request(home, 'page', request, { signal: done.signal, timeoutMs: PAGE_TIMEOUT_MS, onQuiet })
    .then((value) => {
      try {
        return admitPageReply(value, ask, clock)
      } catch (error) {
        if (hasCode(error, 'bad-message')) network.scores.fault(home, error.message)
        throw error
      }
    })
  try {
    return await Promise.race([reply, elsewhere.promise])
  } finally {
    done.abort(CANCELLED)
  }
}

const CANCELLED = new W2mError('declined', 'the page is no longer needed')

export function noFetcher(trouble: W2mError | undefined): W2mError {
  if (trouble?.code === 'no-uplink') return new W2mError('origin-unreachable', trouble.message)
  if (trouble && !hasCode(trouble, 'peer-unreachable', 'no-fetcher')) return trouble
  return new W2mError(
    'no-fetcher',
    'this node does not fetch (--no-fetch), and no peer that it trusts can fetch this page now',
    { retryAfterSeconds: 30 },
  )
}
