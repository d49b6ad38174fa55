import { setMaxListeners } from 'node:events'
import type { Pipeline } from '../../ingest/pipeline.ts'
import type { Clock } from '../../model/clock.ts'
import type { CommandContext } from '../../model/command.ts'
import type { IngestResult } from '../../model/page.ts'
import type { PageUrl } from '../../model/page-url.ts'
import type { Origins } from '../../origin/origins.ts'
import type { Store } from '../../storage/store.ts'
import type { Workers } from '../../workers/workers.ts'
import type { Draft } from '../draft.ts'
import type { CollectProgress } from './commands.ts'
import { convert, type Outcome } from './convert.ts'
import { Downloader } from './download.ts'
import { carryPastArticles } from './feed.ts'
import { Fetcher } from './fetcher.ts'
import type { Frontier } from './frontier.ts'
import { Keeper } from './keeper.ts'
import { Links } from './links.ts'
import { Pace } from './pace.ts'
import type { Plan } from './plans.ts'
import { RoomCheck } from './room.ts'
import { Run, type RunSteps } from './run.ts'

/** The Blocks Table. */
export interface PageCache {
  publish(url: PageUrl, result: IngestResult): Promise<boolean>
}

/** Fills a draft from a live site. */
export class SiteReader {
  readonly #pace: Pace

  constructor(
    private readonly store: Store,
    private readonly origins: Origins,
    private readonly pipeline: Pipeline,
    private readonly workers: Workers,
    private readonly cache: PageCache,
    private readonly clock: Clock,
  ) {
    this.#pace = new Pace(origins, clock)
  }

  async read(
    plan: Plan,
    draft: Draft,
    frontier: Frontier,
    force: boolean,
    context: CommandContext<CollectProgress>,
  ): Promise<void> {
    const { store, origins, pipeline, workers, clock } = this
    const { state } = frontier
    const stopping = new AbortController()
    const { signal } = stopping
    setMaxListeners(0, signal)
    const stop = (): void => stopping.abort(context.signal.reason)
    const report = (waiting?: string): void =>
      context.report({ step: 'fetching', done: frontier.done, total: frontier.total, waiting })

    const room = new RoomCheck(store, draft, frontier, plan)
    const downloader = new Downloader(origins, draft, room, clock, signal, (bytes) => {
      state.downloadedBytes += bytes
    })
    const fetchContext = { delayMs: plan.delayMs, signal, start: () => state.start, onWait: report }
    const fetcher = new Fetcher(origins, this.#pace, downloader, fetchContext)
    const keeper = new Keeper(store.db, draft, frontier, new Links(plan, frontier, draft), clock, force)
    const steps: RunSteps = {
      // One more than the workers, so that none waits while a result is stored.
      lanes: workers.size + 1,
      convert: (content, role) => convert(content, role, pipeline, workers, signal),
      afterVisit: async ({ url }, outcome, ending) => {
        report()
        await room.checkEarly()
        if (ending === 'done') await this.#share(url, outcome)
      },
    }

    context.signal.throwIfAborted()
    context.signal.addEventListener('abort', stop)
    try {
      report()
      await new Run(plan, draft, frontier, fetcher, keeper, steps, stopping).toEnd()
      if (state.isFeed) await carryPastArticles(draft, frontier, plan)
    } catch (error) {
      throw await room.explain(error)
    } finally {
      context.signal.removeEventListener('abort', stop)
    }
  }

  async #share(url: PageUrl, outcome: Outcome): Promise<void> {
    if (outcome.type !== 'converted' || outcome.page === undefined || outcome.isNoArchive) return
    const { page, freshness, validators, resource } = outcome
    const result = { snapshot: page, ...freshness, ...validators, sourceBytes: resource.bytes.length }
    // A full cache costs the network a page. The collection has what it came for.
    await this.cache.publish(url, result).catch(() => false)
  }
}
