/** Changes come in bursts. */
export const SETTLE_MS = 200
const FIRST_RETRY_MS = 500
/** Most retries wait for another holder that needs a second or two, so the early ones lie close. */
const GROWTH = 1.4
const LAST_RETRY_MS = 3600_000
/** A try that ran this long has made progress, so the next need not wait long. */
const LONG_TRY_MS = 60_000

/** Work that runs when asked, never twice at once, and again at growing intervals until it says that it is done. */
export class RetriedJob {
  #timer: NodeJS.Timeout | undefined
  #dueAt = Number.POSITIVE_INFINITY
  #retryMs = FIRST_RETRY_MS
  #last: Promise<void> = Promise.resolve()
  #isWaitingForLast = false
  #isStopped = false

  /** `work` does not reject. */
  constructor(private readonly work: () => Promise<boolean>) {}

  start(waitMs = SETTLE_MS): void {
    const dueAt = performance.now() + waitMs
    if (this.#isStopped || this.#isWaitingForLast || dueAt >= this.#dueAt) return
    clearTimeout(this.#timer)
    this.#dueAt = dueAt
    this.#timer = setTimeout(() => {
      this.#dueAt = Number.POSITIVE_INFINITY
      this.#isWaitingForLast = true
      this.#last = this.#last.then(() => this.#try())
    }, waitMs)
  }

  /** Starts it after the wait that its failures so far have earned. */
  retry(): void {
    this.start(this.#retryMs)
  }

  stop(): void {
    this.#isStopped = true
    clearTimeout(this.#timer)
  }

  async #try(): Promise<void> {
    this.#isWaitingForLast = false
    if (this.#isStopped) return
    const start = performance.now()
    const isDone = await this.work()
    if (isDone || performance.now() - start > LONG_TRY_MS) this.#retryMs = FIRST_RETRY_MS
    if (isDone) return
    this.retry()
    this.#retryMs = Math.min(GROWTH * this.#retryMs, LAST_RETRY_MS)
  }
}
