import { file } from '../../ingest/formats/file.ts'
import type { Clock } from '../../model/clock.ts'
import { hasCode, messageOf, W2mError } from '../../model/errors.ts'
import { percentDecoded, withoutQuery } from '../../model/page-url.ts'
import { sharesAlmostNothing } from '../../model/sharing.ts'
import { contentsOf } from '../../model/snapshot/contents.ts'
import { digestOf } from '../../model/snapshot/digest.ts'
import type { Snapshot } from '../../model/snapshot/snapshot.ts'
import type { Database } from '../../storage/sqlite.ts'
import type { Draft } from '../draft.ts'
import type { Converted, Outcome } from './convert.ts'
import type { Redirect } from './download.ts'
import type { Ending, Frontier, Visit } from './frontier.ts'
import type { Held } from './held.ts'
import { type Links, textOf } from './links.ts'
import { refuseOtherSite } from './loss.ts'

const SAME_ANSWER = 'several addresses now give one and the same answer, as behind a login'

/** The origin means these, so the last copy goes. */
const GONE = [404, 410, 451]

/** How a visit ended, why, and the page whose links are to be followed. */
interface Verdict {
  ending: Ending
  reason?: string | undefined
  page?: Snapshot | undefined
}

/** Puts what a visit brought into the draft, or else its last copy. A visit is written whole or not at all. */
export class Keeper {
  constructor(
    private readonly db: Database,
    private readonly draft: Draft,
    private readonly frontier: Frontier,
    private readonly links: Links,
    private readonly clock: Clock,
    /** Believes the origin even where it looks like a captive portal. */
    private readonly force: boolean,
  ) {}

  /** `sitemaps` are those that the host's robots.txt names. Throws if the start cannot be had. */
  async keep(visit: Visit, held: Held, outcome: Outcome, sitemaps: string[]): Promise<Ending> {
    const { draft, frontier, links } = this
    if (outcome.type === 'converted' && outcome.isFile) {
      const { resource, validators } = outcome
      const { head } = await file.extract(resource)
      await draft.keepFile({ url: visit.url, savedAt: this.clock.now(), validators }, head, [resource.bytes])
    }
    if (visit.role === 'sitemap' && outcome.type === 'failed' && isPassing(outcome.error)) {
      // Pages that only this sitemap names must not be taken for gone.
      for await (const { kind, url } of draft.last?.entries() ?? []) if (kind === 'page') links.addListed(url)
    }
    return this.db.transaction(() => {
      const { ending, reason, page } = this.#judge(visit, held, outcome)
      if (visit.role === 'start' && reason !== undefined) {
        const code =
          outcome.type === 'failed' && outcome.error instanceof W2mError ? outcome.error.code : 'declined'
        throw new W2mError(code, `${visit.url} cannot be kept: ${reason}`)
      }
      if (visit.role === 'start' && outcome.type !== 'redirect') {
        if (!this.force) refuseOtherSite(draft, visit.url)
        links.fromStart(visit.url, page, sitemaps)
      }
      if (page) links.fromPage(visit, page)
      frontier.end(visit, ending, reason)
      return ending
    })
  }

  #judge(visit: Visit, held: Held, outcome: Outcome): Verdict {
    switch (outcome.type) {
      case 'kept':
        return { ending: 'done' }
      case 'left':
        return { ending: visit.role === 'sitemap' ? 'done' : 'left', reason: outcome.reason }
      case 'unchanged':
        return this.#carry(visit, held, 'done')
      case 'sitemap':
        this.links.fromSitemap(visit, outcome)
        return { ending: 'done' }
      case 'redirect':
        return this.#redirect(visit, held, outcome)
      case 'converted':
        return this.#converted(visit, held, outcome)
      case 'failed': {
        const { error } = outcome
        // Most sites have no sitemap where one is looked for.
        if (visit.role === 'sitemap' && !isPassing(error)) return { ending: 'done' }
        const isGone = hasCode(error, 'refused-host') || GONE.includes(statusOf(error))
        return isGone
          ? { ending: 'left', reason: messageOf(error) }
          : this.#carry(visit, held, 'stale', messageOf(error))
      }
    }
  }

  #redirect(visit: Visit, held: Held, redirect: Redirect): Verdict {
    const isDoubtful = !this.force && !redirect.isPermanent && held.entries.length > 0
    if (isDoubtful && this.#isRepeated(visit, withoutQuery(redirect.to)))
      return this.#carry(visit, held, 'doubted', SAME_ANSWER)
    const reason = this.links.follow(visit, redirect)
    if (reason === undefined || visit.role === 'sitemap') return { ending: 'done' }
    return isDoubtful ? this.#carry(visit, held, 'doubted', reason) : { ending: 'left', reason }
  }

  #converted(visit: Visit, held: Held, { page, picture, isFile, resource, validators }: Converted): Verdict {
    const saved = {
      url: visit.url,
      savedAt: this.clock.now(),
      sourceBytes: resource.bytes.length,
      validators,
    }
    if (picture) this.draft.keep({ ...saved, kind: 'picture' }, picture)
    if (page === undefined) return { ending: 'done' }
    if (!this.force && !isFile && held.entries.some(({ kind }) => kind === 'file'))
      return this.#carry(visit, held, 'doubted', 'a page is now there in place of the file')
    if (visit.role === 'file') return { ending: 'left', reason: 'it is a page outside the collection' }
    const isReplaced = held.page !== undefined && sharesAlmostNothing(contentsOf(page), contentsOf(held.page))
    if (isReplaced && !this.force && this.#isRepeated(visit, wordsOf(page, visit.url)))
      return this.#carry(visit, held, 'doubted', SAME_ANSWER)
    this.draft.keep({ ...saved, kind: 'page' }, page)
    return { ending: isReplaced ? 'replaced' : 'done', page }
  }

  /**
   * Whether another address has changed to the same answer. A captive portal that steps in half way would otherwise
   * spoil too few pages to stop the refresh. The first such address is asked again, and so gets its last copy back.
   */
  #isRepeated({ id, role }: Visit, answer: string): boolean {
    if (role === 'start') return false
    const name = digestOf(answer)
    const first = this.frontier.tally(`first ${name}`, 0) || this.frontier.tally(`first ${name}`, id)
    const count = this.frontier.tally(`same ${name}`, 1)
    if (count === 2) this.frontier.repeat(first)
    return count > 1
  }

  #carry(visit: Visit, held: Held, ending: Ending, reason?: string): Verdict {
    if (held.entries.length > 0) this.draft.delete(visit.url, 'redirect')
    const carried = held.entries.filter((entry) => this.draft.carry(entry))
    if (carried.length > 0) return { ending, reason, page: held.page }
    const isFollowed =
      held.redirect && this.links.follow(visit, { ...held.redirect, isShared: true }) === undefined
    return isFollowed
      ? { ending, reason }
      : { ending: 'left', reason: reason ?? 'the disk has lost its last copy' }
  }
}

function statusOf(error: unknown): number {
  return (error instanceof W2mError && error.originStatus) || 0
}

/** Whether the same request may well succeed later. */
export function isPassing(error: unknown): boolean {
  return hasCode(error, 'origin-busy', 'origin-timeout', 'origin-unreachable') || statusOf(error) >= 500
}

/** What stays the same on a login page: it may show the address that was asked for, the time, or a token. */
function wordsOf(page: Snapshot, url: string): string {
  const path = percentDecoded(new URL(url).pathname)
  const words = `${contentsOf(page).head.title} ${textOf(page)}`.split(/\s+/)
  return words.filter((word) => !/\d/.test(word) && !percentDecoded(word).includes(path)).join(' ')
}
