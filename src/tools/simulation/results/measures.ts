import { gzipSync } from 'node:zlib'
import { COPIES } from '../../../p2p/routing/distance.ts'
import { DAY_MS } from '../../../usage/days.ts'
import type { Member } from '../fleet.ts'
import type { Read } from '../readers.ts'
import { mean, percentile, sum, type Unit } from '../scenario/quantities.ts'
import { currentHolders } from '../site-collection.ts'
import type { Edition } from '../web/origin.ts'
import type { Census } from './census.ts'

/** What one node did during a phase. */
export interface Work {
  member: Member
  /** By the name of the node's own counter, and `requests`, `uploadBytes` and `peerBytes`. */
  counts: Map<string, number>
}

/** All that was seen of one phase. */
export interface Observed {
  ms: number
  reads: Read[]
  originRequests: number
  requestsByPage: number[]
  wireBytes: number
  /** Of the honest nodes, those that have gone included. */
  work: Work[]
  /** These and the census are of the phase's end. */
  serving: Member[]
  liars: Member[]
  census: Census
  kept: string[]
  repairTimes: number[]
  mergeTimes: number[]
  catchUpTimes: number[]
  followTimes: number[]
  /** How much the process's heap has grown since before the first node started, for each running node. */
  heapPerNode: number
  /** The share of the time that the thread which all nodes share was at work. */
  threadBusy: number
}

interface Measure {
  label: string
  unit: Unit
  /** Undefined where the phase had nothing of the kind. */
  of(observed: Observed): number | undefined
}

const measure = (label: string, unit: Unit, of: Measure['of']): Measure => ({ label, unit, of })
const most = (values: number[]): number | undefined => percentile(values, 1)
const ratio = (part: number, whole: number): number | undefined => (whole === 0 ? undefined : part / whole)
const shareOf = <Item>(items: Item[], fits: (item: Item) => boolean): number | undefined =>
  ratio(items.filter(fits).length, items.length)

const isServed = ({ edition }: Read): boolean => edition !== undefined
const countReads =
  (fits: (read: Read) => boolean): Measure['of'] =>
  ({ reads }) =>
    reads.length === 0 ? undefined : reads.filter(fits).length
const latency =
  (share: number, fits: (read: Read) => boolean = () => true): Measure['of'] =>
  (observed) =>
    percentile(
      firstAnswers(observed)
        .filter(fits)
        .map(({ ms }) => ms),
      share,
    )
const countsOf = ({ work }: Observed, name: string): number[] =>
  work.map(({ counts }) => counts.get(name) ?? 0)
const total = (observed: Observed, name: string): number => sum(countsOf(observed, name))
const storesOf = ({ serving }: Observed): number[] => serving.map(({ node }) => node.store.stats().bytes)
const blocksOf = ({ serving }: Observed): number[] => serving.map(({ node }) => node.store.stats().blocks)
const ofLiars =
  (count: (liar: Member, observed: Observed) => number): Measure['of'] =>
  (observed) =>
    observed.liars.length === 0 ? undefined : sum(observed.liars.map((liar) => count(liar, observed)))

/** The editions that came from the origin in this phase. */
const newEditions = ({ reads }: Observed): Edition[] => [
  ...new Set(reads.flatMap(({ edition, waitedForOrigin }) => (edition && waitedForOrigin ? edition : []))),
]

/** The served first screens, or first answers of the API. */
export function firstAnswers({ reads }: Pick<Observed, 'reads'>): Read[] {
  return reads.filter((read) => read.kind !== 'block' && isServed(read))
}

/** How many honest nodes have found this one at fault. */
export function accusersOf({ node }: Member, serving: Member[]): number {
  return serving.filter((other) => other.node.network.scores.avoids(node.peerId)).length
}

/** The names are public: scenario files and `simulate --json` use them. `docs/scenarios.md` defines each. */
export const MEASURES = {
  reads: measure(
    'Reads',
    'count',
    countReads(() => true),
  ),
  success: measure('Reads served', 'share', ({ reads }) => shareOf(reads, isServed)),
  movedReads: measure(
    'Reads moved to another gateway',
    'count',
    countReads(({ wasMoved }) => wasMoved),
  ),
  alteredReads: measure(
    'Altered reads',
    'count',
    countReads((read) => !isServed(read) && read.failure === undefined),
  ),
  outdatedReads: measure(
    'Outdated reads',
    'count',
    countReads(({ isOutdated }) => isOutdated),
  ),
  pagesServed: measure('Pages served without a fault', 'share', ({ reads }) => {
    const pagesOf = (some: Read[]): number => new Set(some.map(({ page }) => page)).size
    return ratio(pagesOf(reads) - pagesOf(reads.filter((read) => !isServed(read))), pagesOf(reads))
  }),
  pagesInDispute: measure('Pages given with differing records', 'count', ({ reads }) => {
    const told = reads.filter(({ record }) => record !== undefined)
    const last = new Map(told.map(({ page, record }) => [page, record]))
    const disputed = told.filter(({ page, record }) => last.get(page) !== record)
    return told.length === 0 ? undefined : new Set(disputed.map(({ page }) => page)).size
  }),

  medianLatency: measure('Median latency', 'time', latency(0.5)),
  p95Latency: measure('95th percentile of latency', 'time', latency(0.95)),
  meanLatency: measure('Mean latency', 'time', (observed) =>
    mean(firstAnswers(observed).map(({ ms }) => ms)),
  ),
  slowestFirstScreen: measure('Slowest first screen', 'time', latency(1)),
  slowestBlock: measure('Slowest further block', 'time', ({ reads }) =>
    most(reads.filter(({ kind }) => kind === 'block').map(({ ms }) => ms)),
  ),
  slowestRead: measure('Slowest read', 'time', ({ reads }) => most(reads.map(({ ms }) => ms))),
  peerLatency: measure(
    'Median for a page that a peer held',
    'time',
    latency(0.5, (read) => read.wasForwarded && !read.waitedForOrigin),
  ),
  coldLatency: measure(
    'Median for a page from the origin',
    'time',
    latency(0.5, (read) => read.waitedForOrigin),
  ),
  linkLatency: measure(
    'Median for a followed link',
    'time',
    latency(0.5, ({ kind }) => kind === 'followed'),
  ),
  blockLatency: measure('Median for a further block', 'time', ({ reads }) =>
    percentile(
      reads.filter((read) => read.kind === 'block' && isServed(read)).map(({ ms }) => ms),
      0.5,
    ),
  ),

  hitRate: measure('Hit rate', 'share', (observed) =>
    shareOf(firstAnswers(observed), (read) => !read.waitedForOrigin),
  ),
  linkHitRate: measure('Hit rate of followed links', 'share', (observed) =>
    shareOf(
      firstAnswers(observed).filter(({ kind }) => kind === 'followed'),
      (read) => !read.waitedForOrigin,
    ),
  ),
  originRequests: measure('Origin requests', 'count', ({ originRequests }) => originRequests),
  originRequestsPerPage: measure('Most origin requests for one page', 'count', ({ requestsByPage }) =>
    most(requestsByPage),
  ),
  pagesPrefetched: measure('Pages prefetched', 'count', (observed) => total(observed, 'pages_prefetched')),
  readerBytes: measure('Bytes to the reader, a first screen', 'bytes', (observed) =>
    mean(firstAnswers(observed).map(({ bytes }) => bytes)),
  ),
  originalBytes: measure('The same pages from the origin, gzipped', 'bytes', (observed) =>
    mean(firstAnswers(observed).map(({ edition }) => edition?.gzipped.length ?? 0)),
  ),

  peerBytes: measure('Bytes between peers', 'bytes', (observed) => total(observed, 'peerBytes')),
  wireBytes: measure('Bytes on the links, with all headers', 'bytes', ({ wireBytes }) => wireBytes),
  dailyTraffic: measure(
    'Bytes a day that a node sends and gets, at this rate',
    'bytes',
    ({ wireBytes, serving, ms }) => ratio(2 * wireBytes * DAY_MS, serving.length * ms),
  ),
  peerTraffic: measure('Bytes a second from a node to its peers', 'bytes', (observed) =>
    ratio(total(observed, 'peerBytes'), (observed.serving.length * observed.ms) / 1000),
  ),
  bytesPerNewPage: measure('Bytes between peers for a new page', 'bytes', (observed) =>
    ratio(total(observed, 'peerBytes'), newEditions(observed).length),
  ),
  copyCost: measure("A copy's cost, over its blocks gzipped", 'count', (observed) => {
    const sizes = newEditions(observed).map(({ blocks }) => gzipSync([...blocks.values()].join('')).length)
    return ratio(total(observed, 'peerBytes'), sum(sizes) * Math.min(COPIES, observed.serving.length - 1))
  }),
  toCopy: measure('Rows and records still to be copied', 'count', ({ serving }) =>
    sum(serving.flatMap(({ node }) => node.network.peers().map(({ id }) => node.repair.pendingFor(id)))),
  ),
  lookUps: measure('Look-ups', 'count', (observed) => total(observed, 'look_ups')),
  requestsPerLookUp: measure('Requests for a look-up', 'count', (observed) =>
    ratio(total(observed, 'look_up_requests'), total(observed, 'look_ups')),
  ),
  kademliaWalks: measure('Look-ups that needed a Kademlia walk', 'count', (observed) =>
    total(observed, 'kademlia_look_ups'),
  ),
  busiestRequests: measure('Busiest node: requests answered', 'count', (observed) =>
    most(countsOf(observed, 'requests')),
  ),
  busiestAdapted: measure('Busiest node: pages adapted', 'count', ({ work }) =>
    most(
      work.map(({ counts }) => (counts.get('snapshots_made') ?? 0) - (counts.get('snapshots_copied') ?? 0)),
    ),
  ),
  busiestUpload: measure('Busiest node: bytes sent', 'bytes', (observed) =>
    most(countsOf(observed, 'uploadBytes')),
  ),

  fullestStore: measure('Fullest store', 'bytes', (observed) => most(storesOf(observed))),
  allStores: measure('All stores together', 'bytes', (observed) => sum(storesOf(observed))),
  storageSpread: measure('Blocks on the fullest node, over the mean', 'count', (observed) =>
    ratio(most(blocksOf(observed)) ?? 0, mean(blocksOf(observed)) ?? 0),
  ),
  rows: measure('Rows and records to keep', 'count', ({ kept }) => kept.length),
  rowsLost: measure('Rows and records lost', 'count', ({ kept, census }) =>
    kept.length === 0 ? undefined : kept.filter((key) => census.holdersOf(key).length === 0).length,
  ),
  fewestCopies: measure('Fewest copies of any', 'count', ({ kept, census }) => census.fewestCopies(kept)),
  meanCopies: measure('Copies of each, on average', 'count', ({ kept, census }) =>
    mean(kept.map((key) => census.holdersOf(key).length)),
  ),
  blockCopies: measure('Copies of a new block, on average', 'count', (observed) =>
    mean(
      newEditions(observed).flatMap(({ blocks }) =>
        Array.from(blocks.keys(), (id) => observed.census.holdersOf(id).length),
      ),
    ),
  ),
  rowsWithOwners: measure('Held by all three owners', 'share', ({ kept, census }) =>
    shareOf(kept, (key) => census.isWithOwners(key)),
  ),
  repairTime: measure('Longest repair', 'time', ({ repairTimes }) => most(repairTimes)),
  catchUpTime: measure('Time to catch up', 'time', ({ catchUpTimes }) => most(catchUpTimes)),
  mergeTime: measure('Time to merge', 'time', ({ mergeTimes }) => most(mergeTimes)),

  collectionHolders: measure(
    "Nodes with the collection's newest version",
    'count',
    ({ serving }) => currentHolders(serving).length,
  ),
  followTime: measure('Longest wait of a follower', 'time', ({ followTimes }) => most(followTimes)),

  nodes: measure('Honest nodes serving', 'count', ({ serving }) => serving.length),
  firstNodesLeft: measure(
    'Of the first nodes, still serving',
    'count',
    ({ serving }) => serving.filter(({ isNewcomer }) => !isNewcomer).length,
  ),
  reachable: measure('Nodes that know that peers can dial them', 'share', ({ serving }) =>
    shareOf(serving, ({ node }) => node.network.profile.owns),
  ),
  peersGivenUp: measure('Peers given up after a silence', 'count', (observed) =>
    total(observed, 'peers_fallen_silent'),
  ),
  peersPerNode: measure('Peers that a node knows', 'count', ({ serving }) =>
    mean(serving.map(({ node }) => node.network.peers().length)),
  ),
  connectionsPerNode: measure('Connections of a node', 'count', ({ serving }) =>
    mean(serving.map(({ node }) => node.network.connectionCount())),
  ),
  memoryPerNode: measure('Heap of a node', 'bytes', ({ heapPerNode, serving }) =>
    serving.length === 0 ? undefined : heapPerNode,
  ),

  liarsActive: measure(
    'Dishonest nodes that have lied',
    'count',
    ofLiars(({ liesTold }) => Number(liesTold > 0)),
  ),
  liarsAvoided: measure(
    'Dishonest nodes found out and avoided',
    'count',
    ofLiars((liar, { serving }) => Number(accusersOf(liar, serving) > 0)),
  ),
  honestAvoided: measure(
    'Honest nodes wrongly avoided',
    'count',
    ({ serving }) => serving.filter((member) => accusersOf(member, serving) > 0).length,
  ),
  faults: measure('Faults counted', 'count', (observed) => total(observed, 'peer_faults')),

  duration: measure('Duration', 'time', ({ ms }) => ms),
  threadBusy: measure("The simulation's thread was busy", 'share', ({ threadBusy }) => threadBusy),
}

export type MeasureName = keyof typeof MEASURES
export const MEASURE_NAMES = Object.keys(MEASURES) as MeasureName[]
