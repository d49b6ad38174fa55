import { setMaxListeners } from 'node:events'
import { performance } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { getHeapStatistics, setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { type Random, seededRandom } from '../../model/random.ts'
import { unlessAborted } from '../../model/waiting.ts'
import type { Workers } from '../../workers/workers.ts'
import { Browser } from './browser.ts'
import { Events } from './events.ts'
import { Fleet, type Member } from './fleet.ts'
import { type Read, Readers } from './readers.ts'
import { Census } from './results/census.ts'
import type { Work } from './results/measures.ts'
import { type Moment, type PhaseResult, type RunResult, summarise } from './results/results.ts'
import { newcomersIn, type Scenario, scheduleOf } from './scenario/scenario.ts'
import type { Phase } from './scenario/scenario-format.ts'
import type { Run } from './scenario/setup.ts'
import type { SourcePage } from './web/generated-pages.ts'
import { Origin, type OriginPage } from './web/origin.ts'

const MOMENT_MS = 1000
/** A census holds up every node, so on a large network it is taken only so often that it costs this share of the time. */
const CENSUS_TIME_SHARE = 0.01

/** The step that a run is in, and how much of that is done. */
export interface Progress {
  step: string
  share: number
}

/** Plays a scenario's phases in turn on one run's origin, network and readers. */
export class Runner {
  progress: () => Progress = () => ({ step: 'making the pages', share: 0 })
  readonly #origin: Origin
  readonly #fleet: Fleet
  readonly #browser = new Browser()
  readonly #seen = new Set<OriginPage>()
  /** The rows and records of every page that a reader has had. */
  readonly #kept = new Set<string>()
  readonly #timeline: Moment[] = []
  #tally = { served: 0, failed: 0 }
  #startedAt = 0
  #heapBefore = 0
  #nextCensusAt = 0

  constructor(
    private readonly scenario: Scenario,
    private readonly run: Run,
    workers: Workers,
    private readonly signal: AbortSignal,
  ) {
    this.#origin = new Origin(scenario.origin, workers)
    this.#fleet = new Fleet(run, workers, seededRandom(scenario.seed))
  }

  async play(sources: SourcePage[]): Promise<RunResult> {
    const { name, mode, nodes } = this.run
    const { phases, seed } = this.scenario
    let timer: NodeJS.Timeout | undefined
    try {
      await this.#origin.start(sources, this.signal)
      this.#heapBefore = liveHeapBytes()
      this.progress = () => ({ step: 'starting the nodes', share: this.#fleet.members.length / nodes })
      await this.#fleet.start(newcomersIn(phases), this.signal)
      this.#startedAt = performance.now()
      timer = setInterval(() => this.#noteMoment(), MOMENT_MS)
      const seeds = seededRandom(seed + 1)
      const results: PhaseResult[] = []
      for (const phase of phases) results.push(await this.#playPhase(phase, seededRandom(seeds() * 2 ** 32)))
      this.#noteMoment()
      return { name, mode, nodes, pages: this.#origin.pages.size, phases: results, timeline: this.#timeline }
    } finally {
      clearInterval(timer)
      await this.#browser.stop()
      await this.#fleet.stop()
      this.#origin.stop()
    }
  }

  async #playPhase(phase: Phase, random: Random): Promise<PhaseResult> {
    const [fleet, origin] = [this.#fleet, this.#origin]
    const pages = [...origin.pages.values()]
    const before = {
      at: performance.now(),
      thread: performance.eventLoopUtilization(),
      originRequests: origin.requests,
      wireBytes: fleet.links.traffic.wireBytes,
      requestsByPage: pages.map(({ requests }) => requests),
      counts: new Map(fleet.members.map((member) => [member, countsOf(member)])),
    }
    const { reads, events } = await this.#act(phase, random)
    const ms = performance.now() - before.at
    const threadBusy = performance.eventLoopUtilization(before.thread).utilization
    const workOf = (member: Member): Work => {
      const earlier = before.counts.get(member)
      const counts = Array.from(
        countsOf(member),
        ([name, count]) => [name, count - (earlier?.get(name) ?? 0)] as const,
      )
      return { member, counts: new Map(counts) }
    }
    return summarise(phase, this.run.name, before.at - this.#startedAt, {
      ms,
      reads,
      threadBusy,
      wireBytes: fleet.links.traffic.wireBytes - before.wireBytes,
      originRequests: origin.requests - before.originRequests,
      requestsByPage: pages.map(({ requests }, index) => requests - (before.requestsByPage[index] ?? 0)),
      work: fleet.members.filter(({ lie }) => lie === undefined).map(workOf),
      heapPerNode: Math.max(0, liveHeapBytes() - this.#heapBefore) / fleet.members.length,
      serving: fleet.serving(),
      liars: fleet.members.filter(({ lie }) => lie !== undefined),
      census: new Census(fleet.serving()),
      kept: [...this.#kept],
      repairTimes: events.repairTimes,
      mergeTimes: events.mergeTimes,
      catchUpTimes: events.catchUpTimes,
      followTimes: events.followTimes,
    })
  }

  /** Ends when the phase's time is up, its events have had their effect, and readers with a set task are done. */
  async #act(phase: Phase, random: Random): Promise<{ reads: Read[]; events: Events }> {
    const [fleet, origin, signal] = [this.#fleet, this.#origin, this.signal]
    const kept = this.run.mode === 'dht' ? this.#kept : undefined
    const events = new Events(fleet, origin, seededRandom(random() * 2 ** 32), kept, signal)
    const schedule = scheduleOf(phase)
    // What happens at the very start comes before the first read.
    for (const event of schedule.filter(({ at }) => at === 0)) await events.play(event)

    const start = performance.now()
    const until = (at: number): Promise<void> =>
      sleep(Math.max(0, start + at - performance.now()), undefined, { signal })
    const reads: Read[] = []
    const report = (read: Read): void => this.#noteRead(read, reads, phase.read?.collection ?? false)
    const readers = phase.read && new Readers(fleet, origin, this.#browser, phase.read, this.#seen, report)
    const lengthMs = Math.max(phase.for, schedule.at(-1)?.at ?? 0)
    this.progress = () => ({
      step: phase.name,
      share: Math.min(
        1,
        (performance.now() - start) / lengthMs,
        readers?.plannedVisits ? readers.visits / readers.plannedVisits : 1,
      ),
    })

    const ending = new AbortController()
    const stop = (): void => ending.abort()
    setMaxListeners(0, ending.signal)
    signal.addEventListener('abort', stop)
    const keepTime = async (): Promise<void> => {
      for (const event of schedule.filter(({ at }) => at > 0))
        await until(event.at).then(() => events.play(event))
      await Promise.all([until(phase.for), events.settled()])
      if (readers?.plannedVisits === undefined) stop()
    }
    try {
      await unlessAborted(Promise.all([keepTime(), readers?.run(random, ending.signal)]), signal)
    } finally {
      stop()
      signal.removeEventListener('abort', stop)
    }
    return { reads, events }
  }

  #noteRead(read: Read, reads: Read[], isOfCollection: boolean): void {
    const { page, edition } = read
    reads.push(read)
    this.#tally[edition ? 'served' : 'failed']++
    if (edition === undefined) return
    this.#seen.add(page)
    // Its holders keep a collection, and the Blocks Table does not.
    if (isOfCollection) return
    this.#kept.add(page.url)
    for (const id of edition.rowIds) this.#kept.add(id)
  }

  #noteMoment(): void {
    const start = performance.now()
    const serving = this.#fleet.serving()
    const isDue = start >= this.#nextCensusAt
    const fewestCopies = (isDue ? new Census(serving).fewestCopies(this.#kept) : undefined) ?? null
    if (isDue) this.#nextCensusAt = start + (performance.now() - start) / CENSUS_TIME_SHARE
    this.#timeline.push({ at: start - this.#startedAt, nodes: serving.length, ...this.#tally, fewestCopies })
    this.#tally = { served: 0, failed: 0 }
  }
}

function countsOf({ node: { meter } }: Member): Map<string, number> {
  const { peer, node } = meter.sinceStart
  return new Map([
    ...meter.counters().map(({ name, value }) => [name, value] as const),
    ['requests', peer.requests + node.requests],
    ['uploadBytes', peer.uploadBytes + node.uploadBytes],
    ['peerBytes', peer.uploadBytes],
  ])
}

/** After a full collection, so that garbage does not count. Buffers do, and SQLite's own memory does not. */
function liveHeapBytes(): number {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  const { used_heap_size, external_memory } = getHeapStatistics()
  return used_heap_size + external_memory
}
