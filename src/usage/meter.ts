import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import {
  type Amounts,
  DAY_MS,
  Day,
  MEASURES,
  type Measure,
  noAmounts,
  type Scope,
  type UsageRow,
} from './days.ts'
import { formatBytes, formatDuration } from './units.ts'

/** 0 is no limit. */
export interface MeterSettings {
  maxUploadBytesPerDay?: number | undefined
  maxOriginBytesPerDay?: number | undefined
}

/** A count since the node started. */
export class Counter {
  #value = 0

  constructor(
    readonly name: string,
    readonly help: string,
  ) {}

  get value(): number {
    return this.#value
  }

  add(amount = 1): void {
    if (isAmount(amount)) this.#value += amount
  }
}

export interface Count {
  name: string
  amount: number
}

const QUOTAS = {
  upload: {
    measure: 'uploadBytes',
    setting: 'maxUploadBytesPerDay',
    flag: '--max-upload-bytes-per-day',
    verb: 'sent',
  },
  origin: {
    measure: 'originBytes',
    setting: 'maxOriginBytesPerDay',
    flag: '--max-origin-bytes-per-day',
    verb: 'fetched from origins',
  },
} as const

export type QuotaKind = keyof typeof QUOTAS

export interface Quota {
  usedBytes: number
  /** 0 is no limit. */
  limitBytes: number
  /** Until midnight UTC. */
  renewsInSeconds: number
}

/** Counts what the node does, in memory, and holds it to its daily limits. `keepUsage` puts it on disk. */
export class Meter {
  readonly startedAt: number
  readonly sinceStart: Record<Scope, Amounts> = { peer: noAmounts(), site: noAmounts(), node: noAmounts() }
  readonly #clock: Clock
  readonly #settings: MeterSettings
  readonly #counters = new Map<string, Counter>()
  readonly #savedCounts = new Map<Counter, number>()
  #day: Day
  #unsaved = new Set<UsageRow>()

  constructor({ clock }: { clock: Clock }, settings: MeterSettings) {
    this.#clock = clock
    this.#settings = settings
    this.startedAt = clock.now()
    this.#day = new Day(Math.floor(this.startedAt / DAY_MS))
  }

  /**
   * The same name gives the same counter. `/metrics` shows `blocks_stored` as `w2m_blocks_stored_total`.
   *
   * @example meter.counter('blocks_stored', 'Blocks written to the store').add()
   */
  counter(name: string, help: string): Counter {
    const counter = this.#counters.get(name) ?? new Counter(name, help)
    this.#counters.set(name, counter)
    return counter
  }

  counters(): Counter[] {
    return [...this.#counters.values()]
  }

  /** Upload and origin bytes of every scope count towards the day's limits, so add each byte once. */
  add(scope: Scope, who: string, measure: Measure, amount: number): void {
    if (!isAmount(amount)) return
    const row = this.#today().add(scope, who, measure, amount)
    this.#unsaved.add(row)
    this.sinceStart[scope][measure] += amount
  }

  /** Throws `quota-exceeded` once the day's limit is reached. */
  check(kind: QuotaKind): void {
    const { measure, setting, flag, verb } = QUOTAS[kind]
    const limit = this.#settings[setting]
    if (!limit || this.#today().total[measure] < limit) return
    const retryAfterSeconds = this.quota(kind).renewsInSeconds
    throw new W2mError(
      'quota-exceeded',
      `this node has ${verb} its limit of ${formatBytes(limit)} a day (${flag}); ` +
        `try again in ${formatDuration(retryAfterSeconds)}, at midnight UTC`,
      { retryAfterSeconds },
    )
  }

  quota(kind: QuotaKind): Quota {
    const { measure, setting } = QUOTAS[kind]
    return {
      usedBytes: this.#today().total[measure],
      limitBytes: this.#settings[setting] ?? 0,
      renewsInSeconds: Math.ceil((DAY_MS - (this.#clock.now() % DAY_MS)) / 1000),
    }
  }

  /** The sums of all scopes since midnight UTC. */
  today(): Amounts & { day: number } {
    const { total, number } = this.#today()
    return { ...total, day: number }
  }

  rowsToday(scope: Scope): UsageRow[] {
    return this.#today().rows(scope)
  }

  now(): number {
    return this.#clock.now()
  }

  /** Takes up today's rows from before a restart. */
  restore(rows: UsageRow[]): void {
    const day = this.#today()
    for (const row of rows) {
      if (row.day !== day.number) continue
      for (const measure of MEASURES) day.add(row.scope, row.who, measure, row[measure])
    }
  }

  /** What each counter has gained since the last `save`. */
  unsavedCounts(): Count[] {
    return this.counters()
      .map((counter) => ({
        name: counter.name,
        amount: counter.value - (this.#savedCounts.get(counter) ?? 0),
      }))
      .filter(({ amount }) => amount > 0)
  }

  /** Hands what has changed to `write`. If that throws, it is all handed over again next time. */
  save(write: (rows: UsageRow[], counts: Count[]) => void): void {
    write([...this.#unsaved], this.unsavedCounts())
    this.#unsaved.clear()
    for (const counter of this.#counters.values()) this.#savedCounts.set(counter, counter.value)
  }

  #today(): Day {
    const number = Math.floor(this.#clock.now() / DAY_MS)
    if (number !== this.#day.number) {
      // Yesterday's last rows still wait for the disk. Older ones found none, and must not pile up.
      this.#unsaved = new Set([...this.#unsaved].filter((row) => row.day === this.#day.number))
      this.#day = new Day(number)
    }
    return this.#day
  }
}

/** One NaN would switch a limit off for the rest of the day. */
function isAmount(amount: number): boolean {
  return amount > 0 && amount < Number.POSITIVE_INFINITY
}
