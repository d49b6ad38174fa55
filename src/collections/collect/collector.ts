import { parseAddress } from '../../model/address.ts'
import type { Clock } from '../../model/clock.ts'
import { parseCollectionName } from '../../model/collection/name.ts'
import type { CommandContext } from '../../model/command.ts'
import { hasCode, messageOf, W2mError } from '../../model/errors.ts'
import { hostOf, type PageUrl } from '../../model/page-url.ts'
import { decodeOutline } from '../../model/snapshot/outline.ts'
import type { Store } from '../../storage/store.ts'
import type { Collections } from '../collections.ts'
import type { Description, Draft } from '../draft.ts'
import { type AddOptions, type CollectProgress, type CollectResult, DEFAULT_DELAY_MS } from './commands.ts'
import { parseEvery } from './duration.ts'
import { Outage } from './fetcher.ts'
import { Frontier, type Summary } from './frontier.ts'
import { type Plan, Plans } from './plans.ts'
import type { SiteReader } from './site-reader.ts'

type Context = CommandContext<CollectProgress>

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
    const { db } = this.store
    const draft = await this.#draftFor(name, plan)
    try {
      const frontier = new Frontier(db, name, plan)
      const { state } = frontier
      try {
        if (!state.summary) await this.reader.read(plan, draft, frontier, force, context)
        const summary = state.summary ?? frontier.finish()
        const changes = draft.last && (await draft.compare())
        const isSameFeed = state.isFeed && draft.last?.root.start === state.start
        if (changes && !force) refuseLoss(name, isSameFeed ? { ...changes, removed: 0 } : changes, summary)

        const { collection, isNew } = await draft.publish(this.#describe(draft, state.start), {
          signal: context.signal,
          onProgress: (done, total) => context.report({ step: 'packing', done, total }),
        })
        db.transaction(() => {
          this.#plans.put(name, plan, this.clock.now())
          Frontier.delete(db, name)
        })
        await this.store.shrink()
        const { failures, stale } = summary
        const { downloadedBytes } = state
        return {
          collection: this.collections.summaryOf(collection),
          isNew,
          changes,
          failures,
          stale,
          downloadedBytes,
        }
      } catch (error) {
        const isInterrupted =
          context.signal.aborted || error instanceof Outage || hasCode(error, 'quota-exceeded')
        if (isInterrupted && state.start !== undefined && draft.isOpen) throw resumable(error)
        Frontier.delete(db, name)
        await draft.discard()
        throw error
      }
    } finally {
      draft.close()
    }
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

function resumable(error: unknown): unknown {
  if (!(error instanceof W2mError)) return error
  return new Outage(
    error.code,
    `${messageOf(error)}. What was fetched is saved: run the command again to go on`,
  )
}

/** Most pages gone, or all alike, is what a captive portal or a broken site looks like. */
function refuseLoss(
  name: string,
  { removed, changed, unchanged }: { removed: number; changed: number; unchanged: number },
  { endings: { replaced = 0, doubted = 0 } }: Summary,
): void {
  const held = removed + changed + unchanged
  const lost = Math.min(held, removed + replaced + doubted)
  if (lost > held / 2) {
    throw new W2mError(
      'declined',
      `"${name}" stays as it was: ${lost} of its ${held} pages would be lost or wholly replaced, as happens behind ` +
        'a captive portal. If the site has really changed so, add --force',
    )
  }
}
