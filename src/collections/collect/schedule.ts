import type { Logger } from 'pino'
import type { Clock } from '../../model/clock.ts'
import type { CommandRunner } from '../../model/command.ts'
import { hasCode, messageOf } from '../../model/errors.ts'
import type { Uplink } from '../../origin/uplink.ts'
import { refreshUnattended } from './commands.ts'
import type { Plans } from './plans.ts'

/** The clock may be set at any time, so it is read at least this often. */
const LONGEST_SLEEP_MS = 60_000
const FIRST_RETRY_MS = 15_000
/** A try that does not reach the site costs nothing, so the link's return is soon noticed. */
const OUTAGE_RETRY_MS = 120_000

/** Runs the refreshes that `--every` asks for, one at a time. One that fails is tried again, ever more rarely. */
export class RefreshSchedule {
  readonly #failures = new Map<string, { count: number; at: number; waitMs: number; message: string }>()
  #timer: NodeJS.Timeout | undefined
  #state: 'stopped' | 'idle' | 'busy' = 'stopped'

  constructor(
    private readonly plans: Plans,
    private readonly commands: CommandRunner,
    private readonly uplink: Uplink,
    private readonly clock: Clock,
    private readonly log: Logger,
  ) {}

  start(): void {
    this.#state = 'idle'
    this.uplink.onChange(() => {
      if (!this.uplink.isUp) return
      for (const failure of this.#failures.values()) failure.waitMs = 0
      this.review()
    })
    this.review()
  }

  stop(): void {
    this.#state = 'stopped'
    clearTimeout(this.#timer)
  }

  /** Looks at what is due. */
  readonly review = (): void => {
    if (this.#state !== 'idle') return
    clearTimeout(this.#timer)
    const now = this.clock.now()
    // A time in the future was written by a wrong clock.
    const leftMs = (since: number | undefined, waitMs: number): number =>
      since === undefined || since > now ? 0 : since + waitMs - now
    const [next] = this.plans
      .all()
      .flatMap(({ name, plan: { everyMs }, checkedAt }) => {
        if (everyMs === undefined) return []
        const { at, waitMs = 0 } = this.#failures.get(name) ?? {}
        const dueMs = leftMs(checkedAt, everyMs)
        if (dueMs > 0) this.#failures.delete(name)
        return { name, everyMs, inMs: dueMs > 0 || at === undefined ? dueMs : leftMs(at, waitMs) }
      })
      .sort((a, b) => a.inMs - b.inMs)
    if (next === undefined) return
    if (next.inMs <= 0) void this.#refresh(next.name, next.everyMs)
    else this.#timer = setTimeout(this.review, Math.min(next.inMs, LONGEST_SLEEP_MS)).unref()
  }

  async #refresh(name: string, everyMs: number): Promise<void> {
    this.#state = 'busy'
    try {
      const { isNew, collection } = await this.commands.run(refreshUnattended, { name })
      this.#failures.delete(name)
      if (isNew) this.log.info(`collection "${name}" has a new version, of ${collection.pages} pages`)
    } catch (error) {
      if (this.#state === 'busy') this.#noteFailure(name, everyMs, error)
    }
    if (this.#state !== 'busy') return
    this.#state = 'idle'
    this.review()
  }

  #noteFailure(name: string, everyMs: number, error: unknown): void {
    const last = this.#failures.get(name)
    const [count, message] = [last?.count ?? 0, messageOf(error)]
    const mostMs = hasCode(error, 'origin-unreachable', 'origin-timeout') ? OUTAGE_RETRY_MS : everyMs
    const waitMs = Math.min(FIRST_RETRY_MS * 2 ** count, mostMs, everyMs)
    this.#failures.set(name, { count: count + 1, at: this.clock.now(), waitMs, message })
    if (message !== last?.message && !hasCode(error, 'in-use'))
      this.log.warn(`collection "${name}" was not refreshed, and will be tried again: ${message}`)
  }
}
