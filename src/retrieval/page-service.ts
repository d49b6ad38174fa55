import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import { keyOf } from '../model/record.ts'
import { unlessAborted } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import { neverReachedOrigin } from '../origin/uplink.ts'
import type { Network } from '../p2p/network.ts'
import { parseMessage } from '../p2p/rpc/frames.ts'
import { type PageReply, type PageRequest, pageRequest } from '../replication/messages.ts'
import type { Owners } from '../replication/owners.ts'
import { frontOf, isBelieved, type PageCopy, type PageQuery, settles } from '../replication/page-copy.ts'
import type { Placement } from '../replication/placement.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { Home } from './home.ts'
import { checkMayPrefetch } from './prefetch.ts'

/** So that one stranger cannot take all of a node's fetches. */
const MAX_FETCHES_PER_STRANGER = 32

export interface PageServiceParts {
  network: Network
  origins: Origins
  owners: Owners
  replicas: ReplicaStore
  placement: Placement
  home: Home
  clock: Clock
}

/** Answers `page`: one message for warm and cold reads. It never passes the job on. */
export function servePages(parts: PageServiceParts): void {
  const fetchesFor = new Map<string, number>()
  const obtainFor = async (peer: string, ask: PageQuery): Promise<PageCopy> => {
    const count = fetchesFor.get(peer) ?? 0
    if (count >= MAX_FETCHES_PER_STRANGER && !parts.network.trust.knows(peer)) {
      throw new W2mError('overloaded', `this peer fetches ${count} pages for you already`, {
        retryAfterSeconds: 5,
      })
    }
    fetchesFor.set(peer, count + 1)
    return parts.home.obtain(ask).finally(() => {
      const left = (fetchesFor.get(peer) ?? 1) - 1
      if (left === 0) fetchesFor.delete(peer)
      else fetchesFor.set(peer, left)
    })
  }
  parts.network.handle('page', async (payload, { peer, signal }) => {
    const request = parseMessage(pageRequest, payload)
    return unlessAborted(
      answer(parts, request, (ask) => obtainFor(peer, ask)),
      signal,
    ).catch((error) => {
      throw neverReachedOrigin(error) ? new W2mError('no-uplink', error.message) : error
    })
  })
}

async function answer(
  parts: PageServiceParts,
  request: PageRequest,
  obtain: (ask: PageQuery) => Promise<PageCopy>,
): Promise<PageReply> {
  const { network, origins, owners, replicas, home, clock } = parts
  const { url, variant, mode, signers, lost, skip = [] } = request
  const ask: PageQuery = { url, variant, signers, lost, background: mode === 'prefetch' }
  if (origins.denies(url)) origins.checkHost(url)
  if (mode === 'await') await home.fetching(keyOf(ask))?.catch(() => {})

  const record = replicas.newestRecord(ask)
  if (mode === 'held' || mode === 'await' || (record && settles(record, ask, clock))) {
    return replyOf(parts, replicas.find(ask), mode)
  }
  if (!network.profile.fetches) throw new W2mError('no-fetcher', 'this peer does not fetch')
  if (!isBelieved({ signer: network.peerId }, ask))
    throw new W2mError('declined', 'this peer is not among the signers asked for')
  const closer = home.fetching(keyOf(ask)) ? [] : owners.betterHomes(ask, skip)
  if (closer.length > 0) return { closer }
  if (ask.background) await checkMayPrefetch(origins, url)
  return replyOf(parts, await obtain(ask), mode)
}

function replyOf(
  { placement }: PageServiceParts,
  found: PageCopy | undefined,
  mode: PageRequest['mode'],
): PageReply {
  if (found === undefined) return {}
  const { record, source, stale, shared } = found
  const facts = {
    record: record.signed,
    fetched: source === 'origin' || undefined,
    stale: stale || undefined,
  }
  if (mode === 'prefetch') return facts
  if (!shared) return { ...facts, rows: found.rows, unshared: true }
  if (mode === 'read') placement.noteRead(found)
  if (found.contents === undefined) return { ...facts, rows: found.rows }
  const front = new Set(frontOf(found.contents))
  return { ...facts, rows: found.rows.filter(({ id }) => front.has(id)) }
}
