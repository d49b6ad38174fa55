import { type ErrorCode, hasCode, W2mError } from '../model/errors.ts'
import { keyOf } from '../model/record.ts'
import type { Origins } from '../origin/origins.ts'
import type { Meter } from '../usage/meter.ts'
import { type Ask, admitPageReply, type Found, isBelieved, type PageAnswer, settles } from './found.ts'
import type { Holdings } from './holdings.ts'
import type { Home } from './home.ts'
import { countLookUp, countLookUpRequest } from './look-ups.ts'
import { MAX_NAMED_PEERS, type PageRequest } from './messages.ts'
import { checkMayPrefetch } from './prefetch.ts'
import { type RecordSearchParts, searchRecord } from './record-search.ts'

const MAX_HOMES_TRIED = 3
const MAX_STEPS = 10

/** A fetch, a wait for a worker, and the adapting, each at its limit. */
const PAGE_TIMEOUT_MS = 120_000

/** These are about the peer, not the page, so the next peer may do better. Any other error is the answer. */
const PEERS_OWN_TROUBLE: ErrorCode[] = [
  'peer-unreachable',
  'bad-message',
  'declined',
  'no-fetcher',
  'overloaded',
  'rate-limited',
  'quota-exceeded',
  'refused-host',
  'refused-address',
  'internal',
]

export interface HomeSearchParts extends RecordSearchParts {
  holdings: Holdings
  home: Home
  origins: Origins
  meter: Meter
}

/** A gateway's side of `page`: asks the home, then the next, and in the end does the work itself. */
export async function askHome(parts: HomeSearchParts, ask: Ask): Promise<Found> {
  const { network, owners, meter } = parts
  const passed = new Set<string>()
  const named = new Set<string>()
  let trouble: W2mError | undefined
  for (let step = 0; step < MAX_STEPS && passed.size < MAX_HOMES_TRIED; step++) {
    const [home] = owners.homes(ask, 1, passed)
    if (home === undefined || home === owners.self.id) break
    if (step === 0) countLookUp(meter)
    try {
      const { found, closer } = await askPeer(parts, home, ask, [...passed, ...named])
      if (found) return found
      const unheard = closer.filter(({ id }) => !named.has(id) && isBelieved({ signer: id }, ask))
      if (unheard.length === 0) passed.add(home)
      await network.introductions.meet(home, unheard.slice(0, 1))
      for (const { id } of unheard.slice(0, 1)) named.add(id)
    } catch (error) {
      // A prefetch is not worth a second home, which would also cost the origin a second request.
      if (!hasCode(error, ...PEERS_OWN_TROUBLE) || ask.background) throw error
      passed.add(home)
      trouble = error
    }
  }
  if (!network.profile.fetches) throw noFetcher(trouble)
  if (ask.background) await checkMayPrefetch(parts.origins, ask.url)
  return parts.home.obtain(ask)
}

async function askPeer(
  parts: HomeSearchParts,
  home: string,
  ask: Ask,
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
    else if (parts.holdings.newestRecord(ask)) elsewhere.resolve({ found: undefined, closer: [] })
  }
  countLookUpRequest(meter)
  const reply = network
    .request(home, 'page', request, { signal: done.signal, timeoutMs: PAGE_TIMEOUT_MS, onQuiet })
    .then((value) => {
      try {
        return admitPageReply(value, ask, clock)
      } catch (error) {
        if (hasCode(error, 'bad-message')) network.conduct.fault(home, error.message)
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

function noFetcher(trouble: W2mError | undefined): W2mError {
  if (trouble && !hasCode(trouble, 'peer-unreachable', 'no-fetcher')) return trouble
  return new W2mError(
    'no-fetcher',
    'this node does not fetch (--no-fetch), and no peer that it trusts can fetch this page now',
    { retryAfterSeconds: 30 },
  )
}
