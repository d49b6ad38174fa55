import { setImmediate } from 'node:timers/promises'
import { hasCode, W2mError } from '../../model/errors.ts'
import type { Draft } from '../draft.ts'
import type { Outcome } from './convert.ts'
import type { Content } from './download.ts'
import { feedPagesOf } from './feed.ts'
import { type Fetcher, Outage } from './fetcher.ts'
import type { Ending, Frontier, Level, Role, Visit } from './frontier.ts'
import { type Held, heldAt } from './held.ts'
import type { Keeper } from './keeper.ts'
import type { Plan } from './plans.ts'
import { looksLikeFile, twinsOf } from './scope.ts'

const HOSTS_AT_ONCE = 4

export interface RunSteps {
  /** How many answers of one host may wait for the workers. */
  lanes: number
  convert(content: Content, role: Role): Promise<Outcome>
  /** Called once a visit is in the draft. */
  afterVisit(visit: Visit, outcome: Outcome, ending: Ending): Promise<void>
}

/** Works through a frontier: several hosts at once, and each host's next request while its last answer is converted. */
export class Run {
  constructor(
    private readonly plan: Plan,
    private readonly draft: Draft,
    private readonly frontier: Frontier,
    private readonly fetcher: Fetcher,
    private readonly keeper: Keeper,
    private readonly steps: RunSteps,
    /** The first fault aborts it, which ends all other work. */
    private readonly stopping: AbortController,
  ) {}

  /** Nothing is still running when this ends. */
  async toEnd(): Promise<void> {
    this.frontier.add({ url: this.plan.url, role: 'start', depth: 0 })
    for (let level = this.frontier.nextLevel(); level; level = this.frontier.nextLevel()) {
      const hosts = this.frontier.hostsAt(level).values()
      const work = async (at: Level): Promise<void> => {
        for (const host of hosts) await this.#workOn(at, host)
      }
      const at = level
      await Promise.all(Array.from({ length: HOSTS_AT_ONCE }, () => work(at).catch(this.#stop)))
      this.stopping.signal.throwIfAborted()
    }
  }

  async #workOn(level: Level, host: string): Promise<void> {
    const running: Promise<void>[] = []
    // Answers are kept in the order of their requests, so the same site always gives the same frontier.
    let lastKept: Promise<unknown> = Promise.resolve()
    try {
      for (const queued of this.frontier.queuedAt(level, host)) {
        if (running.length >= this.steps.lanes) await running.shift()
        const mayReachLimit = this.draft.counts().pages + running.length >= this.#maxPages()
        await (mayReachLimit || twinsOf(queued.url).length > 0 ? lastKept : undefined)
        await setImmediate()
        this.stopping.signal.throwIfAborted()

        const { visit, known } = this.#prepare(queued)
        const held = known ? { entries: [] } : await heldAt(this.draft, visit)
        const { outcome, sitemaps = [] } = known
          ? { outcome: Promise.resolve(known) }
          : await this.#fetch(visit, held)
        const kept = Promise.all([outcome, lastKept]).then(async ([result]) => {
          return [result, await this.keeper.keep(visit, held, result, sitemaps)] as const
        })
        const done = kept.then(([result, ending]) => this.steps.afterVisit(visit, result, ending))
        lastKept = kept
        running.push(Promise.allSettled([outcome, done.catch(this.#stop)]).then(() => {}))
      }
    } finally {
      await Promise.all(running)
    }
  }

  /** `known` is the outcome of a visit that needs no request. */
  #prepare(visit: Visit): { visit: Visit; known?: Outcome } {
    const { url, role, depth } = visit
    const { draft, plan } = this
    if (role === 'picture') return draft.get(url, 'picture') ? { visit, known: { type: 'kept' } } : { visit }
    if (role === 'start' || role === 'sitemap' || role === 'file') return { visit }
    // A collection answers for `/guide/` with `/guide/index.html` by itself.
    if (twinsOf(url).some((twin) => draft.get(twin, 'page'))) return { visit, known: { type: 'kept' } }

    const isTooDeep = depth > (plan.depth ?? depth)
    const isFull = draft.counts().pages >= this.#maxPages() && !draft.get(url, 'page')
    if (!isTooDeep && !isFull) return { visit }
    // The pages that are kept still get the files that they link to.
    if (role === 'link' && looksLikeFile(url)) return { visit: { ...visit, role: 'file' } }
    const reason = isTooDeep
      ? `it lies beyond --depth ${plan.depth}`
      : `--max-pages ${this.#maxPages()} was reached`
    return { visit, known: { type: 'left', reason } }
  }

  /** Resolves when the host is free again. The outcome may take longer. */
  async #fetch(visit: Visit, held: Held): Promise<{ outcome: Promise<Outcome>; sitemaps?: string[] }> {
    try {
      const { download, robots } = await this.fetcher.fetch(visit, held.validators)
      const outcome =
        download.type === 'content'
          ? this.steps.convert(download, visit.role).catch(this.#failure)
          : Promise.resolve(download)
      return { outcome, sitemaps: robots.sitemaps }
    } catch (error) {
      return { outcome: Promise.resolve(this.#failure(error)) }
    }
  }

  /** Throws what is no fault of one address. */
  readonly #failure = (error: unknown): Outcome => {
    this.stopping.signal.throwIfAborted()
    const isOurs = hasCode(error, 'store-full', 'store-failed', 'quota-exceeded', 'no-fetcher', 'declined')
    if (isOurs || error instanceof Outage || !(error instanceof W2mError)) throw error
    return { type: 'failed', error }
  }

  readonly #stop = (error: unknown): void => this.stopping.abort(error)

  #maxPages(): number {
    return this.frontier.state.isFeed
      ? feedPagesOf(this.plan)
      : (this.plan.maxPages ?? Number.POSITIVE_INFINITY)
  }
}
