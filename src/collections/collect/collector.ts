import { parseAddress } from '../../model/address.ts'
import type { Clock } from '../../model/clock.ts'
import { parseCollectionName } from '../../model/collection/name.ts'
import type { CommandContext } from '../../model/command.ts'
import { hasCode, W2mError } from '../../model/errors.ts'
import { hostOf, type PageUrl } from '../../model/page-url.ts'
import { decodeOutline } from '../../model/snapshot/outline.ts'
import type { Store } from '../../storage/store.ts'
import type { Collections } from '../collections.ts'
import type { Description, Draft } from '../draft.ts'
import { type AddOptions, type CollectProgress, type CollectResult, DEFAULT_DELAY_MS } from './commands.ts'
import { parseEvery } from './duration.ts'
import { Outage } from './fetcher.ts'
import { Frontier } from './frontier.ts'
import { refuseLoss } from './loss.ts'
import { type Plan, Plans } from './plans.ts'
import type { SiteReader } from './site-reader.ts'

type Context = CommandContext<CollectProgress>

/** A refresh that has got less far starts again, since the pages that it has seen may change before it goes on. */
const MIN_RESUMED_REFRESH = 50

/** `collection add`, and `refresh` on the publisher. Readers see no change until a version is whole. */
export class Collector {
  readonly #plans: Plans
  readonly #unattended = new Map<string, { stopping: AbortController; ended: Promise<unknown> }>()

  constructor(
    private readonly collections: Collections,
    private readonly store: Store,
    private readonly reader: SiteReader,
    private readonly clock: Clock,
    private readonly peerId: string,
  ) {
    this.#plans = new Plans(store.db)
    collections.onChange(({ name, publisher, before, after }) => {
      if (publisher !== peerId) return
      // Whatever takes its place under that name, such as an import, comes from elsewhere.
      if (after?.start !== before?.start || after === undefined) this.#plans.delete(name)
      if (after === undefined) Frontier.delete(store.db, name)
    })
  }

  /** Whether this node fetches a collection of this name from an origin. */
  planOf(ref: string): { name: string; plan: Plan } | undefined {
    const name = parseCollectionName(ref.replace(`@${this.peerId}`, '').split('@')[0] as string)
    const plan = ref.includes('@') && !ref.endsWith(`@${this.peerId}`) ? undefined : this.#plans.get(name)
    return plan && { name, plan }
  }

  async add(
    typedName: string,
    typedUrl: string,
    options: AddOptions,
    context: Context,
  ): Promise<CollectResult> {
    const name = parseCollectionName(typedName)
    const { url, fallback } = parseAddress(typedUrl)
    const { maxPages, depth, delay = DEFAULT_DELAY_MS, every, force = false } = options
    const plan = {
      url,
      maxPages,
      depth,
      delayMs: delay,
      everyMs: every === undefined ? undefined : parseEvery(every),
    }
    // An address that was typed without its scheme goes on under the one that answered before.
    const known = [Frontier.planOf(this.store.db, name)?.url, this.#plans.get(name)?.url]
    if (fallback && known.includes(fallback))
      return this.collect(name, { ...plan, url: fallback }, force, context)
    return this.collect(name, plan, force, context).catch((error) => {
      if (!fallback || error instanceof Outage || !hasCode(error, 'origin-unreachable', 'origin-timeout'))
        throw error
      return this.collect(name, { ...plan, url: fallback }, force, context)
    })
  }

  /** A person's command takes over from a scheduled refresh. */
  async collect(name: string, plan: Plan, force: boolean, context: Context): Promise<CollectResult> {
    const unattended = this.#unattended.get(name)
    unattended?.stopping.abort(new W2mError('in-use', 'a command took over'))
    await unattended?.ended
    return this.#collect(name, plan, force, context)
  }

  collectUnattended(name: string, plan: Plan, { signal, report }: Context): Promise<CollectResult> {
    const stopping = new AbortController()
    const collecting = this.#collect(name, plan, false, {
      signal: AbortSignal.any([signal, stopping.signal]),
      report,
    })
    const ended = Promise.allSettled([collecting]).then(() => this.#unattended.delete(name))
    this.#unattended.set(name, { stopping, ended })
    return collecting
  }

  async #collect(name: string, plan: Plan, force: boolean, context: Context): Promise<CollectResult> {
    const draft = await this.#draftFor(name, plan)
    try {
      const frontier = new Frontier(this.store.db, name, plan)
      return await this.#complete(plan, draft, frontier, force, context).catch(async (error) => {
        throw await this.#settle(error, plan, draft, frontier, context.signal)
      })
    } finally {
      draft.close()
    }
  }

  async #complete(
    plan: Plan,
    draft: Draft,
    frontier: Frontier,
    force: boolean,
    context: Context,
  ): Promise<CollectResult> {
    const { state } = frontier
    if (!state.summary) await this.reader.read(plan, draft, frontier, force, context)
    const summary = state.summary ?? frontier.finish()
    const changes = draft.last && (await draft.compare())
    // A feed is meant to lose its old articles.
    const rolls = state.isFeed && draft.last?.root.start === state.start
    if (changes && !force) refuseLoss(draft.name, rolls ? { ...changes, removed: 0 } : changes, summary)

    const published = await draft.publish(this.#describe(draft, state.start), {
      signal: context.signal,
      onProgress: (done, total) => context.report({ step: 'packing', done, total }),
    })
    // Publishing ends by tidying the store. After a removal in that time, a plan would bring the collection back.
    if (!this.collections.find(published.collection.id))
      throw new W2mError('declined', `"${draft.name}" was removed meanwhile`)
    this.store.db.transaction(() => {
      this.#plans.put(draft.name, plan, this.clock.now())
      Frontier.delete(this.store.db, draft.name)
    })
    await this.store.shrink()
    const { failures, stale } = summary
    const collection = this.collections.summaryOf(published.collection)
    return {
      collection,
      isNew: published.isNew,
      changes,
      failures,
      stale,
      downloadedBytes: state.downloadedBytes,
    }
  }

  /** Keeps a failed run for the next command if that can go on with it, and gives the error to show. */
  async #settle(
    error: unknown,
    plan: Plan,
    draft: Draft,
    frontier: Frontier,
    signal: AbortSignal,
  ): Promise<unknown> {
    const isInterrupted =
      signal.aborted || error instanceof Outage || hasCode(error, 'quota-exceeded', 'no-fetcher')
    const isWorthKeeping = draft.last
      ? frontier.done >= MIN_RESUMED_REFRESH
      : frontier.state.start !== undefined
    if (!isInterrupted || !isWorthKeeping || !draft.isOpen) {
      Frontier.delete(this.store.db, draft.name)
      await draft.discard()
      return error
    }
    // The schedule goes on with an `add` that the node's stop cut short, but not with one that its user cancelled.
    if (signal.aborted && !(signal.reason instanceof W2mError))
      frontier.setPlan({ ...plan, everyMs: undefined })
    if (!(error instanceof W2mError)) return error
    return new Outage(
      error.code,
      `${error.message}. What was fetched is saved: run the command again to go on`,
    )
  }

  /** What an interrupted command left under this name is of use only if it was after the same pages. */
  async #draftFor(name: string, plan: Plan): Promise<Draft> {
    const draft = this.collections.draft(name)
    const before = Frontier.planOf(this.store.db, name)
    const isSame = (['url', 'maxPages', 'depth'] as const).every((key) => before?.[key] === plan[key])
    if (draft.isResumed && isSame) return draft
    Frontier.delete(this.store.db, name)
    if (!draft.isResumed) return draft
    await draft.discard()
    return this.collections.draft(name)
  }

  #describe(draft: Draft, start: PageUrl | undefined): Description {
    const entry = start && (draft.get(start, 'page') ?? draft.get(start, 'file'))
    if (!start || !entry || entry.kind === 'redirect')
      throw new W2mError('redirect-loop', `the start of "${draft.name}" redirects in a loop`)
    const { head } = decodeOutline(this.store.row(entry.snapshot) as Uint8Array, true)
    return { title: head?.title || hostOf(start), start, language: head?.language }
  }
}
