import type { Clock } from '../model/clock.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import { keyOf } from '../model/record.ts'
import { isNewer, newest } from '../model/record-order.ts'
import { within } from '../model/waiting.ts'
import type { Network } from '../p2p/network.ts'
import { COPIES } from '../p2p/routing/distance.ts'
import type { Audit } from '../replication/audit.ts'
import type { PageRequest } from '../replication/messages.ts'
import type { Owners } from '../replication/owners.ts'
import {
  admitPageReply,
  isBelieved,
  type PageCopy,
  type PageQuery,
  settles,
} from '../replication/page-copy.ts'

/** How long a peer is waited for when there is another way on. */
const HURRIED_MS = 700
const PATIENT_MS = 5000

const CANCELLED = new W2mError('declined', 'the record is no longer needed')

export interface RecordSearchParts {
  network: Network
  owners: Owners
  audit: Audit
  clock: Clock
}

/**
 * `hurried` is for a reader whose home is silent, and `patient` for one with nowhere else to turn.
 * `before-origin` waits for a trusted peer that is fetching the page right now.
 */
export type Pace = 'hurried' | 'patient' | 'before-origin'

/** Asks a record's owners, and its likely signers, what they hold. Gives the newest that the asker believes. */
export async function searchRecord(
  parts: RecordSearchParts,
  ask: PageQuery,
  pace: Pace,
): Promise<PageCopy | undefined> {
  const { network, owners, audit, clock } = parts
  const key = keyOf(ask)
  const peers = new Set([
    ...owners.of(key, pace === 'patient' ? 2 * COPIES : COPIES + 1),
    ...owners.homes(ask, COPIES),
  ])
  peers.delete(owners.self.id)
  if (peers.size === 0) return undefined
  const done = new AbortController()
  const settled = Promise.withResolvers<void>()
  const answers = new Map<string, PageCopy | undefined>()

  const askPeer = async (peer: string): Promise<void> => {
    const awaits = pace === 'before-origin' && isBelieved({ signer: peer }, ask)
    const quiet = Promise.withResolvers<void>()
    const request: PageRequest = {
      url: ask.url,
      variant: ask.variant,
      mode: awaits ? 'await' : 'held',
      signers: ask.signers,
    }
    const answer = network
      .request(peer, 'page', request, { signal: done.signal, onQuiet: quiet.resolve })
      .then((reply) => {
        const found = admitHeld(parts, peer, reply, ask)
        answers.set(peer, found)
        // A stranger's answer may be a replay, so it does not end the wait for the others.
        if (found && settles(found.record, ask, clock) && isBelieved({ signer: peer }, ask)) settled.resolve()
      })
      .catch(() => {})
    if (pace === 'patient') await within(PATIENT_MS, answer)
    else if (!network.isQuiet(peer))
      await (awaits ? Promise.race([answer, quiet.promise]) : within(HURRIED_MS, answer))
  }
  await Promise.race([Promise.all(Array.from(peers, askPeer)), settled.promise])
  done.abort(CANCELLED)

  // Of equal records, the one that came with the most rows.
  const best = newest([...answers.values()].sort((a, b) => (b?.rows.length ?? 0) - (a?.rows.length ?? 0)))
  for (const peer of owners.of(key)) {
    const found = answers.get(peer)
    if (best && answers.has(peer) && (!found || isNewer(best.record, found.record)))
      audit.lackedRecord(peer, best)
  }
  return best
}

function admitHeld(
  { network, clock }: RecordSearchParts,
  peer: string,
  reply: unknown,
  ask: PageQuery,
): PageCopy | undefined {
  try {
    const { found } = admitPageReply(reply, ask, clock)
    return found?.shared ? { ...found, source: 'peer', stale: false } : undefined
  } catch (error) {
    if (hasCode(error, 'bad-message')) network.scores.fault(peer, error.message)
    throw error
  }
}
