import type { Logger } from 'pino'
import { isLargePage } from '../../../engine/page-input.ts'
import { scaleImageTask } from '../../../ingest/pipeline.ts'
import type { Clock } from '../../../model/clock.ts'
import { hasCode, messageOf, W2mError } from '../../../model/errors.ts'
import type { Counter, Meter } from '../../../usage/meter.ts'
import { type RunOptions, type Task, task, type Workers } from '../../../workers/workers.ts'
import type { Miss, PageJob, snapshotForSite } from '../adapt/site-page.ts'
import type { Entrance } from '../addresses.ts'
import type { renderScreen, renderWhole } from '../screen/render-screen.ts'
import type { Screen } from '../screen/screen.ts'
import { nameOf, ruleFor, type Site } from '../site-file/site.ts'

const snapshotTask = task<typeof snapshotForSite>(import.meta.url, '../adapt/site-page', 'snapshotForSite')
const screenTask = task<typeof renderScreen>(import.meta.url, '../screen/render-screen', 'renderScreen')
const wholeTask = task<typeof renderWhole>(import.meta.url, '../screen/render-screen', 'renderWhole')

/** A broken rule fails on every page, and its log would drown all else. */
const WARNING_INTERVAL_MS = 60_000

/** One site's work in the workers. A rule or template that fails is reported, and the defaults take over. */
export class SiteWork {
  readonly #adapted: Counter
  readonly #misses: Counter
  readonly #faults: Counter
  readonly #warnedAt = new Map<string, number>()

  constructor(
    private readonly site: Site,
    private readonly workers: Workers,
    meter: Meter,
    private readonly log: Logger,
    private readonly clock: Clock,
  ) {
    this.#adapted = meter.counter('snapshots_made', 'Pages and images that this node adapted')
    this.#misses = meter.counter('site_rule_misses', "Pages on which a site's rule did not find its blocks")
    this.#faults = meter.counter('site_template_faults', "Pages on which a site's template failed")
  }

  snapshot(job: PageJob): Promise<ReturnType<typeof snapshotForSite>> {
    this.#adapted.add()
    return this.#adapt(snapshotTask, job, {})
  }

  async whole(
    job: PageJob & { entrance: Entrance },
    options: RunOptions,
  ): Promise<ReturnType<typeof renderWhole>> {
    const page = await this.#adapt(wholeTask, job, options)
    this.#noteFault(page.fault)
    return page
  }

  async screen(screen: Screen): Promise<string> {
    const { html, fault } = await this.workers.run(screenTask, screen)
    this.#noteFault(fault)
    return html
  }

  /** Gives nothing where the original should go out: it is narrow enough, or only a browser can read it. */
  async scale(
    bytes: Uint8Array,
    options: RunOptions,
  ): Promise<{ body: Uint8Array; mediaType: string } | undefined> {
    const job = { bytes, width: this.site.imageWidth, format: 'jpeg', onlyIfWider: true } as const
    try {
      return await this.workers.run(scaleImageTask, job, { ...options, isPicture: true })
    } catch (error) {
      if (hasCode(error, 'bad-image', 'too-large', 'adapt-timeout')) return undefined
      throw error
    }
  }

  /** The visitor's error page hides the cause, so the owner must find it here. */
  noteFailure(error: unknown): void {
    if (error instanceof W2mError) this.#warn(error.code, `a request failed: ${error.message}`)
    else this.log.error({ err: error }, 'a request failed')
  }

  async #adapt<Job extends PageJob, Output extends { miss?: Miss | undefined }>(
    job: Task<Job, Output>,
    input: Job,
    given: RunOptions,
  ): Promise<Output> {
    const options = { ...given, isLarge: isLargePage(input.bytes) }
    try {
      const output = await this.workers.run(job, input, options)
      if (output.miss) this.#noteMiss(output.miss, input.url)
      return output
    } catch (error) {
      const rule = input.usesRules ? ruleFor(this.site, input.url) : undefined
      if (rule === undefined || !hasCode(error, 'adapt-timeout', 'adapt-failed')) throw error
      this.#noteMiss({ rule: rule.number, cause: messageOf(error) }, input.url)
      return this.workers.run(job, { ...input, usesRules: false }, options)
    }
  }

  #noteMiss({ rule, cause }: Miss, url: string): void {
    this.#misses.add()
    this.log.debug({ site: nameOf(this.site), rule, url }, 'a rule did not find its blocks')
    const pattern = this.site.rules[rule - 1]?.url
    this.#warn(`rule ${rule}`, `rule ${rule} (${pattern}) failed, so the engine adapted the page: ${cause}`)
  }

  #noteFault(fault: string | undefined): void {
    if (fault === undefined) return
    this.#faults.add()
    this.#warn(fault.split(':', 1).join(), `a template failed, so the default was used: ${fault}`)
  }

  #warn(subject: string, message: string): void {
    const now = this.clock.now()
    if (now < (this.#warnedAt.get(subject) ?? Number.NEGATIVE_INFINITY) + WARNING_INTERVAL_MS) return
    this.#warnedAt.set(subject, now)
    this.log.warn({ site: nameOf(this.site) }, `${this.site.file}: ${message}`)
  }
}
