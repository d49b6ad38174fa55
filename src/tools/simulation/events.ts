import { setTimeout as sleep } from 'node:timers/promises'
import { type Random, shuffle } from '../../model/random.ts'
import { COPIES } from '../../p2p/routing/distance.ts'
import type { Fleet, Member } from './fleet.ts'
import { Census } from './results/census.ts'
import type { TimedEvent } from './scenario/setup.ts'
import {
  addSite,
  currentHolders,
  followSite,
  holdsSite,
  publishesSite,
  refreshSite,
} from './site-collection.ts'
import type { Origin } from './web/origin.ts'

const WATCH_EVERY_MS = 100
const REST_FACTOR = 20
/** A repair or a merge that takes longer counts as never done. */
const PATIENCE_MS = 60_000

interface Watch {
  since: number
  isDone(census: Census): boolean
  /** The list to which its duration is added. */
  times: number[]
}

/** Makes the events of one phase happen, and times what the network does about them. */
export class Events {
  /** For each loss of nodes, how long it took until every row that survived had its copies again. */
  readonly repairTimes: number[] = []
  readonly mergeTimes: number[] = []
  /** For each thaw, how long it took until all owners held all that had been read. */
  readonly catchUpTimes: number[] = []
  /** For each follower, how long its first copy took; for each refresh, how long until all had the version. */
  readonly followTimes: number[] = []
  readonly #watches = new Set<Watch>()
  readonly #pending: Array<Promise<unknown>> = []

  constructor(
    private readonly fleet: Fleet,
    private readonly origin: Origin,
    private readonly random: Random,
    /** The rows and records that the network is to keep. Undefined outside the DHT, where nothing is repaired. */
    private readonly kept: Set<string> | undefined,
    private readonly signal: AbortSignal,
  ) {}

  /** Resolves once the event has happened. Joining, handing over and repair continue in the background. */
  async play(event: TimedEvent): Promise<void> {
    const { fleet, origin, signal } = this
    if (event.origin === 'change') await origin.change(signal)
    else if (event.origin) origin.isOn = event.origin === 'on'

    if (event.links) fleet.changeLinks(event.links)
    await this.#playCollection(event)
    if (event.thaw) this.#thaw()
    for (const member of this.#pick(event.crash, event)) this.#track(fleet.remove(member, 'crash'))
    for (const member of this.#pick(event.leave, event)) this.#track(fleet.remove(member, 'stop'))
    for (const member of this.#pick(event.restart, event)) this.#track(fleet.restart(member))
    for (const member of this.#pick(event.freeze, event)) member.isFrozen = true
    if ((event.crash || event.leave || event.freeze) && this.kept) this.#watchRepair([...this.kept])
    for (let count = 0; count < (event.join ?? 0); count++) this.#track(fleet.join())

    if (event.partition) fleet.links.isSplit = event.partition === 'split'
    if (event.partition === 'heal') this.#time(this.mergeTimes, () => fleet.isMerged())
  }

  async settled(): Promise<void> {
    await Promise.all(this.#pending)
  }

  async #playCollection(event: TimedEvent): Promise<void> {
    const { fleet, signal } = this
    const [oldest] = fleet.serving()
    if (event.collection === 'add' && oldest) await addSite(oldest, this.origin.indexUrl, signal)
    const publisher = fleet.serving().find(publishesSite)
    if (event.collection === 'refresh' && publisher) {
      await refreshSite(publisher, signal)
      const holders = (): Member[] => fleet.serving().filter(holdsSite)
      this.#time(this.followTimes, () => currentHolders(holders()).length === holders().length)
    }
    const since = performance.now()
    const others = fleet.serving().filter((member) => !holdsSite(member))
    const follow = async (member: Member): Promise<void> => {
      const isWhole = await followSite(member, signal).then(
        () => true,
        () => false,
      )
      this.followTimes.push(isWhole ? performance.now() - since : Number.POSITIVE_INFINITY)
    }
    await Promise.all(this.#pick(event.follow, event, others).map(follow))
  }

  #thaw(): void {
    const { fleet } = this
    const frozen = fleet.running().filter(({ isFrozen }) => isFrozen)
    for (const member of frozen) member.isFrozen = false
    if (frozen.length > 0) this.#time(this.mergeTimes, () => frozen.every((member) => fleet.isBack(member)))
    const keys = frozen.length > 0 ? [...(this.kept ?? [])] : []
    if (keys.length > 0)
      this.#time(this.catchUpTimes, (census) => keys.every((key) => census.isWithOwners(key)))
  }

  #pick(count: number | undefined, { which }: TimedEvent, serving = this.fleet.serving()): Member[] {
    if (count === undefined) return []
    if (which === 'fullest') return new Census(serving).fullest(count)
    if (which === 'newest') return serving.slice(-count)
    return (which === 'random' ? shuffle(serving, this.random) : serving).slice(0, count)
  }

  #watchRepair(keys: string[]): void {
    this.#time(this.repairTimes, (census) => {
      // A row with no copy left cannot be repaired, and counts among the lost.
      const isWhole = (copies: number): boolean => copies === 0 || copies >= Math.min(COPIES, census.size)
      return keys.every((key) => isWhole(census.holdersOf(key).length))
    })
  }

  #time(times: number[], isDone: Watch['isDone']): void {
    this.#watches.add({ times, isDone, since: performance.now() })
    if (this.#watches.size === 1) this.#track(this.#watch())
  }

  /** One loop checks every watch. It sleeps in proportion to its cost, since it shares a thread with the nodes. */
  async #watch(): Promise<void> {
    for (;;) {
      const now = performance.now()
      const census = new Census(this.fleet.serving())
      for (const watch of this.#watches) {
        const isDone = watch.isDone(census)
        if (!isDone && now - watch.since < PATIENCE_MS) continue
        watch.times.push(isDone ? now - watch.since : Number.POSITIVE_INFINITY)
        this.#watches.delete(watch)
      }
      if (this.#watches.size === 0) return
      const restMs = Math.max(WATCH_EVERY_MS, REST_FACTOR * (performance.now() - now))
      await sleep(restMs, undefined, { signal: this.signal })
    }
  }

  #track(work: Promise<unknown>): void {
    // A failure is thrown by `settled`. Until then it must not count as unhandled.
    work.catch(() => {})
    this.#pending.push(work)
  }
}
