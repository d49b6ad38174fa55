import { hash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { SingleFlight } from '../../model/waiting.ts'
import type { PeerScores } from '../peers/peer-scores.ts'
import type { Peer, PeerTable } from '../peers/peer-table.ts'
import { defineOperation, type ReplyToSend } from '../rpc/operation.ts'
import type { Rpc } from '../rpc/rpc.ts'
import { type Entry, MAX_ENTRY_BYTES } from './entry.ts'
import type { Membership } from './membership.ts'
import { MAX_ENTRIES, type Roster } from './roster.ts'

const DIGEST_BYTES = 16
const ENTRIES_PER_BUCKET = 16
const MAX_BUCKETS = 1024

/** More than this are announced by the digest alone, since most peers will have them. */
const MAX_NEWS = 8
/** About 40 kB, which a short window of a slow link carries. */
const MAX_PULLED = 200
const RETRY_MS = 10_000
const LONGEST_WAIT_MS = 4000

const bytes = (max: number) =>
  z.custom<Uint8Array>((value) => value instanceof Uint8Array && value.length <= max)
const digest = bytes(DIGEST_BYTES)
const entries = (max: number) => z.array(bytes(4 * MAX_ENTRY_BYTES)).max(max)

/** Gives new entries and the sender's digest. The reply is the receiver's digest, or null if it has another founder. */
export const newsOp = defineOperation(
  'members-news',
  z.object({ founder: z.string().max(64), digest, entries: entries(MAX_NEWS) }),
  digest.nullable(),
  { isUpkeep: true },
)

/** Asks for the entries of each bucket whose digest differs. `next` is where to go on from. */
export const pullOp = defineOperation(
  'members-pull',
  z.object({ digests: z.array(digest).min(1).max(MAX_BUCKETS), from: z.int().min(0) }),
  z.object({ entries: entries(MAX_PULLED), next: z.int().optional() }),
  { isUpkeep: true },
)

/** Keeps the roster the same on all members. Two that agree exchange one digest when they meet, and then nothing. */
export class RosterSync {
  readonly #pulls = new SingleFlight<void>()
  /** Peers that had news while a pull from them was under way. */
  readonly #pullAgain = new Set<string>()
  readonly #greeted = new WeakSet<Peer>()
  readonly #retrying = new WeakSet<Peer>()
  #digest: Buffer | undefined

  constructor(
    private readonly membership: Membership,
    private readonly peers: PeerTable,
    private readonly rpc: Rpc,
    private readonly scores: PeerScores,
  ) {
    rpc.handle(newsOp, ({ founder, digest, entries }, { peer }) => {
      const roster = membership.member?.roster
      if (roster?.founder !== founder) return null
      roster.add(entries, peer)
      void this.#catchUp(roster, peer, digest)
      return this.#digestOf(roster)
    })
    rpc.handle(pullOp, ({ digests, from }, { peer }) => {
      const roster = membership.member?.roster
      return roster?.admits(peer) ? differing(roster, digests, from) : { entries: [] }
    })
    peers.on('hello', (peer) => {
      // Both sides ask, so that a removal is heard even if one side's request is lost.
      if (!this.#greeted.has(peer)) setImmediate(() => void this.#tell(peer.id, []))
      this.#greeted.add(peer)
    })
    membership.on('begin', () => this.#announce())
    membership.on('added', (added, sender) => {
      this.#digest = undefined
      this.#announce(added.length > MAX_NEWS ? [] : added, sender)
    })
  }

  /** Tells every peer how the roster stands, and waits a while for those that are behind. Gives those that agree. */
  async spread(): Promise<string[]> {
    const peers = [...this.peers.live.keys()]
    const agrees = await Promise.all(
      peers.map(async (peer) => {
        for (let waitMs = 100; ; waitMs *= 2) {
          const doesAgree = await this.#tell(peer, [])
          if (doesAgree !== false || waitMs > LONGEST_WAIT_MS) return doesAgree
          await sleep(waitMs)
        }
      }),
    )
    return peers.filter((_, index) => agrees[index])
  }

  #announce(news: Entry[] = [], except?: string): void {
    for (const peer of this.peers.live.keys()) if (peer !== except) void this.#tell(peer, news)
  }

  /** Whether the peer then has the same roster. Undefined if it has none of this founder, or gives no answer. */
  async #tell(peer: string, news: Entry[]): Promise<boolean | undefined> {
    const roster = this.membership.member?.roster
    if (!roster?.admits(peer)) return undefined
    const entries = news.map(({ bytes }) => bytes)
    try {
      const theirs = await this.rpc.request(peer, newsOp, {
        founder: roster.founder,
        digest: this.#digestOf(roster),
        entries,
      })
      if (theirs === null) return undefined
      void this.#catchUp(roster, peer, theirs)
      return this.#digestOf(roster).equals(theirs)
    } catch {
      this.#retry(peer)
      return undefined
    }
  }

  async #catchUp(roster: Roster, peer: string, theirs: Uint8Array): Promise<void> {
    if (this.#digestOf(roster).equals(theirs)) return
    this.#pullAgain.add(peer)
    await this.#pulls.join(peer, async () => {
      try {
        while (this.#pullAgain.delete(peer)) await this.#pull(roster, peer)
      } catch (error) {
        this.#pullAgain.delete(peer)
        this.scores.blame(peer, error)
        this.#retry(peer)
      }
    })
  }

  async #pull(roster: Roster, peer: string): Promise<void> {
    const count = Math.min(MAX_BUCKETS, Math.ceil(roster.entries.size / ENTRIES_PER_BUCKET))
    const digests = digestsOf(roster, count)
    for (let from = 0; from < 2 * MAX_ENTRIES; ) {
      // A removal is urgent, but a long roster must not hold readers up.
      const priority = from === 0 ? 'reader' : 'background'
      const { entries, next = 0 } = await this.rpc.request(peer, pullOp, { digests, from }, { priority })
      roster.add(entries, peer)
      if (next < from + MAX_PULLED) return
      from = next
    }
  }

  /** A removal must not be lost to one busy moment. A peer that has left is told when it is back. */
  #retry(peer: string): void {
    const live = this.peers.live.get(peer)
    if (live === undefined || this.#retrying.has(live) || this.scores.avoids(peer)) return
    this.#retrying.add(live)
    setTimeout(() => {
      this.#retrying.delete(live)
      if (this.peers.live.get(peer) === live) void this.#tell(peer, [])
    }, RETRY_MS).unref()
  }

  #digestOf(roster: Roster): Buffer {
    this.#digest ??= digestsOf(roster, 1)[0] as Buffer
    return this.#digest
  }
}

function bucketOf(id: string, count: number): number {
  return Number.parseInt(id.slice(0, 4), 16) % count
}

/** A hash of the sorted IDs. With a sum of them, a member could make up entries that hide a removal. */
function digestsOf(roster: Roster, count: number): Buffer[] {
  const buckets = Array.from({ length: count }, (): string[] => [])
  for (const id of roster.entries.keys()) buckets[bucketOf(id, count)]?.push(id)
  return buckets.map((ids) => hash('sha256', ids.sort().join(''), 'buffer').subarray(0, DIGEST_BYTES))
}

/** In the roster's order, so that the asker has whatever an entry rests on by the time that it comes. */
function differing(roster: Roster, theirs: Uint8Array[], from: number): ReplyToSend<typeof pullOp> {
  const differs = digestsOf(roster, theirs.length).map(
    (own, index) => !own.equals(theirs[index] as Uint8Array),
  )
  const entries: Uint8Array[] = []
  for (const [next, { id, bytes }] of [...roster.entries.values()].entries()) {
    if (next < from || !differs[bucketOf(id, theirs.length)]) continue
    if (entries.length === MAX_PULLED) return { entries, next }
    entries.push(bytes)
  }
  return { entries }
}
