import { type Clock, EARLIEST_TIME } from '../../../model/clock.ts'
import type { Network } from '../../../p2p/network.ts'
import type { OutdatedPeer } from '../../../p2p/peers/outdated-peers.ts'
import type { Health } from '../../../storage/recovering-database.ts'
import type { Store } from '../../../storage/store.ts'
import { type HourCount, readCounts, readDays } from '../../../storage/usage-table.ts'
import { type Amounts, DAY_MS, type UsageRow } from '../../../usage/days.ts'
import type { Meter, Quota } from '../../../usage/meter.ts'

/** The counters that tell how a read was answered. Only the last costs an origin anything. */
const HITS = ['response_cache_hits', 'pages_from_memory', 'pages_from_store', 'pages_from_peer']
const MISS = 'pages_from_origin'
const SAVED = 'bytes_saved'

/**
 * Who asks. A tunnel or a proxy that adds no header makes a stranger look `local`, so the sites that
 * readers visit go only to the `volunteer`, who has shown the key.
 */
export type Audience = 'stranger' | 'local' | 'volunteer'

export interface Served {
  reads: number
  /** Reads that no origin was asked for. */
  hits: number
  bytesSaved: number
}

/** The answer of `/api/status`. It is public: add to it, never rename. */
export interface Status extends Served {
  peerId: string
  addresses: string[]
  peers: number
  blocks: number
  uptimeSeconds: number
  reachability: { owns: boolean; reason: string }
  clock: {
    /** ISO 8601. */
    time: string
    /** It has never been set, or most of the believed peers differ from it by over five minutes. */
    inDoubt: boolean
    /** Negative if it is behind. Null if no believed peer has told its time. */
    aheadOfPeersSeconds: number | null
  }
  keySpaceShare: number
  storage: {
    usedBytes: number
    limitBytes: number
    /** Of packed bodies, like `cacheBytes`. The rest of `usedBytes` is indexes and records. */
    pinnedBytes: number
    cacheBytes: number
    /** Since the folder was made. */
    evicted: { snapshots: number; bytes: number }
  }
  store: Health
  quotas: { upload: Quota; origin: Quota }
  /** Why each site file that serves nothing was refused. Only for the volunteer, since it quotes the files. */
  sitesLeftOut?: string[]
  /** Not for strangers, since it tells who the members are. */
  details?: Details
}

type NamedUsage = { name: string } & Amounts

export interface PeerStatus {
  id: string
  /** From the invitation that it joined with. */
  name?: string | undefined
  roundTripMs: number
  /** Sent and received. */
  bytesToday: number
  /** The rows and records that are still to be copied. */
  toCopy: number
  faults: number
  trusted: boolean
}

export interface Details {
  peers: PeerStatus[]
  /** Peers that speak an earlier version of the protocol, and were heard from in the last 15 minutes. */
  outdatedPeers: OutdatedPeer[]
  /** Today's, the most bytes first. */
  usage: { peers: NamedUsage[]; sites?: NamedUsage[] }
  /** Oldest first. `date` is in UTC. */
  days: Array<{ date: string } & Amounts>
}

/** Gathers what `/status` and `w2m-node status` show. */
export class StatusReader {
  constructor(
    private readonly network: Network,
    private readonly store: Store,
    private readonly meter: Meter,
    private readonly clock: Clock,
    private readonly repair: { pendingFor(peer: string): number },
    private readonly sites: { leftOut(): string[] } | undefined,
  ) {}

  read(audience: Audience): Status {
    const { network, store, meter } = this
    const { blocks, bytes, limitBytes, pinnedBytes, cacheBytes } = store.stats()
    const counts = readCounts(store.db, meter)
    const evicted = { snapshots: sumOf(counts, 'snapshots_evicted'), bytes: sumOf(counts, 'bytes_evicted') }
    const { owns, reason } = network.reachability
    return {
      peerId: network.peerId,
      addresses: network.addresses(),
      peers: network.peers().length,
      blocks,
      uptimeSeconds: Math.floor(network.clocks.runningMs() / 1000),
      reachability: { owns, reason },
      clock: this.#clockStatus(),
      keySpaceShare: network.keySpaceShare(),
      storage: { usedBytes: bytes, limitBytes, pinnedBytes, cacheBytes, evicted },
      store: store.db.health(),
      quotas: { upload: meter.quota('upload'), origin: meter.quota('origin') },
      ...servedIn(counts),
      ...(audience === 'volunteer' && this.sites && { sitesLeftOut: this.sites.leftOut() }),
      ...(audience !== 'stranger' && { details: this.#details(audience) }),
    }
  }

  /** What the node counted in each recent hour, and the time at which to end their chart. */
  hours(): { counts: HourCount[]; now: number } {
    return { counts: readCounts(this.store.db, this.meter), now: this.clock.now() }
  }

  /** Why the store cannot write, if it cannot. */
  problem(): Health['problem'] {
    return this.store.db.health().problem
  }

  #clockStatus(): Status['clock'] {
    const { network, clock } = this
    const { peers, disagrees, aheadMs } = network.clocks.compare()
    return {
      time: new Date(clock.now()).toISOString(),
      inDoubt: disagrees || clock.now() < EARLIEST_TIME,
      aheadOfPeersSeconds: peers === 0 ? null : Math.round(aheadMs / 1000),
    }
  }

  #details(audience: Audience): Details {
    const { network, store, meter } = this
    const bytesOf = (row: Amounts): number => row.uploadBytes + row.downloadBytes + row.originBytes
    const ranked = (rows: UsageRow[]): NamedUsage[] =>
      rows
        .map(({ day: _day, scope: _scope, who, ...amounts }) => ({ name: who, ...amounts }))
        .sort((one, other) => bytesOf(other) - bytesOf(one))
    const bytesToday = new Map(meter.rowsToday('peer').map((row) => [row.who, bytesOf(row)]))
    return {
      peers: network.peers().map(({ id, roundTripMs, faults }) => ({
        id,
        name: network.trust.nameOf(id),
        roundTripMs: Math.round(roundTripMs),
        bytesToday: bytesToday.get(id) ?? 0,
        toCopy: this.repair.pendingFor(id),
        faults,
        trusted: network.trusts(id),
      })),
      outdatedPeers: network.outdated.list(),
      usage: {
        peers: ranked(meter.rowsToday('peer')),
        ...(audience === 'volunteer' && { sites: ranked(meter.rowsToday('site')) }),
      },
      days: readDays(store.db, meter).map(({ day, ...amounts }) => ({ date: dateOf(day), ...amounts })),
    }
  }
}

export function servedIn(counts: HourCount[]): Served {
  return {
    reads: sumOf(counts, ...HITS, MISS),
    hits: sumOf(counts, ...HITS),
    bytesSaved: sumOf(counts, SAVED),
  }
}

function sumOf(counts: HourCount[], ...names: string[]): number {
  return counts.reduce((total, { name, amount }) => total + (names.includes(name) ? amount : 0), 0)
}

export function dateOf(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10)
}
