import { isAction } from '../../../model/action-links.ts'
import type { Clock } from '../../../model/clock.ts'
import { type CrawlUrl, crawlUrl, routedUrl } from '../../../origin/crawling/crawl-url.ts'
import { trapIn, trapsFrom } from '../../../origin/crawling/traps.ts'
import type { Database } from '../../../storage/sqlite.ts'
import type { Job } from '../job.ts'
import type { Outcome } from '../peers/messages.ts'
import { RecordTable } from '../records/record-table.ts'
import { Scope } from '../scope.ts'
import { followsLinks, isList, isNumbered, listUrl, type Source } from '../source.ts'
import { type Kind, selectJson, tally } from './database.ts'
import type { Frontier, Target, UrlRow } from './frontier.ts'

export const MAX_TRIES = 4
/** The wait before the second try. It doubles for each one after. */
export const RETRY_MS = 1000
/** Paging goes on past this many lists in a row that failed, or whose new records were all incomplete. */
const MAX_FRUITLESS_LISTS = 2
/** Frames and redirects add no depth, so nothing else would end a chain of them. */
const MAX_HOPS = 10

type Fetched = Extract<Outcome, { type: 'fetched' }>
type Failed = Extract<Outcome, { type: 'failed' }>
type Trap = (url: string) => string | undefined

/**
 * Enters what a visit gave in the database, and queues what it leads to. Whatever a peer reports, every
 * address is normalised and judged again here. The caller holds a transaction, so a visit is stored whole or not at all.
 */
export class Ledger {
  readonly #scope: Scope
  readonly #records: RecordTable

  /** `refusalOf` says why the starter's own settings rule an address out, which holds for its peers too. */
  constructor(
    private readonly db: Database,
    private readonly frontier: Frontier,
    private readonly clock: Clock,
    private readonly job: Job,
    private readonly refusalOf: (url: string) => string | undefined,
  ) {
    this.#scope = new Scope(db, job)
    this.#records = new RecordTable(db, job, ({ link, image, source, depth }) => {
      if (link !== undefined && this.#sourceOf({ source }).itemPage)
        this.#queue([link], { kind: 'item', source, depth: depth + 1 })
      if (image !== undefined && job.pictures) this.#queue([image], { kind: 'picture', source, depth: 0 })
    })
  }

  addStarts(): void {
    const targets = this.job.sources.map((source, index): Target => {
      const [address] = addressesOf([listUrl(source, 1)], source) as [CrawlUrl]
      const kind = isList(source)
        ? 'list'
        : /sitemap[^/]*\.(?:xml|txt)(?:\.gz)?$/i.test(address.url)
          ? 'sitemap'
          : 'page'
      return { address, kind, source: index, depth: 0, pageNumber: 1, isWanted: true }
    })
    this.frontier.add(targets)
  }

  /** Queues the sitemaps that the robots.txt at `url` names, if links are followed there. */
  addSitemaps(url: string, source: number, sitemaps: string[]): void {
    const address = crawlUrl(url) as CrawlUrl
    const follower = this.#scope.sourceOf(address, source)
    if (
      !this.job.sitemaps ||
      !this.#scope.holds(address) ||
      !followsLinks(this.#sourceOf({ source: follower }))
    )
      return
    this.#queue(sitemaps, { kind: 'sitemap', source: follower, depth: 1 })
  }

  enter(id: number, outcome: Exclude<Outcome, { type: 'refused' }>, peer: string): void {
    const row = this.frontier.row(id)
    if (outcome.type === 'forbidden') this.frontier.settle(row, 'forbidden', 'robots.txt forbids it')
    else if (outcome.type === 'failed') this.#enterFailure(row, outcome, peer)
    else this.#enterAnswer(row, outcome, peer)
  }

  #enterFailure(row: UrlRow, { reason, status, retry }: Failed, peer: string): void {
    const now = this.clock.now()
    if (retry !== 'never' && row.tries + 1 < MAX_TRIES) {
      this.frontier.postpone(row.id, now + RETRY_MS * 2 ** row.tries)
      return
    }
    this.db.run('UPDATE urls SET tries = tries + 1, status = ?, fetched_at = ?, peer = ? WHERE id = ?', [
      status ?? null,
      now,
      peer,
      row.id,
    ])
    const isCounting = row.kind === 'list' && isNumbered(this.#sourceOf(row))
    const isPastTheEnd = isCounting && row.pageNumber > 1 && (status === 404 || status === 410)
    if (isPastTheEnd) this.frontier.settle(row, 'fetched', 'it lies past the last page')
    else
      this.frontier.settle(row, 'failed', row.tries > 0 ? `${reason} (tried ${row.tries + 1} times)` : reason)
    if (isCounting && retry !== 'never' && row.hops < MAX_FRUITLESS_LISTS)
      this.#queueNextList(row, undefined, row.hops + 1)
  }

  #enterAnswer(row: UrlRow, answer: Fetched, peer: string): void {
    const { status, mediaType, bytes, title, language, details, picture } = answer
    this.db.run(
      `UPDATE urls SET tries = tries + 1, status = ?, media_type = ?, bytes = ?, title = ?, language = ?, details = ?,
        saved = ?, fetched_at = ?, peer = ? WHERE id = ?`,
      [
        status,
        mediaType,
        bytes,
        title ?? null,
        language ?? null,
        details ? JSON.stringify(details) : null,
        Number(answer.saved === true),
        this.clock.now(),
        peer,
        row.id,
      ],
    )
    const target = answer.redirect === undefined ? undefined : crawlUrl(answer.redirect)
    const fault = target && this.#enterRedirect(row, target)
    this.frontier.settle(row, fault ? 'failed' : 'fetched', fault ?? answer.missing)
    if (row.kind === 'picture') {
      if (picture)
        this.db.run('INSERT OR REPLACE INTO pictures VALUES (?, ?, ?)', [row.id, mediaType, picture])
      return
    }
    if (row.kind === 'sitemap' || row.pageNumber === 1) this.#enterSitemap(row, answer)
    if (row.kind === 'sitemap') return
    if (details !== undefined || target !== undefined) this.#records.reviseFrom(row.id)
    const harvest = this.#records.add(row, answer.records ?? [])
    if (row.kind === 'list' && harvest.kept > 0) this.#queueNextList(row, answer.next, 0)
    else if (row.kind === 'list' && harvest.incomplete > 0 && row.hops < MAX_FRUITLESS_LISTS) {
      this.#queueNextList(row, answer.next, row.hops + 1)
    }
    this.#enterLinks(row, answer)
  }

  /** The target takes the place of the address that led to it. Gives the fault if the redirects loop or are too many. */
  #enterRedirect(row: UrlRow, address: CrawlUrl): string | undefined {
    if (row.hops >= MAX_HOPS) return `it redirects more often than the limit of ${MAX_HOPS} times`
    if (row.pageNumber === 1)
      this.#scope.adopt(address, followsLinks(this.#sourceOf(row)) ? [row.source] : [])
    const isWanted = row.kind !== 'page' || this.#scope.holds(address)
    const [id = 0] = this.frontier.add([
      this.#judge(address, { ...row, hops: row.hops + 1 }, isWanted, () => undefined),
    ])
    if (row.kind !== 'picture' && row.kind !== 'sitemap') this.frontier.link(row.id, [id], 0)
    const onward = selectJson<number>(
      this.db,
      `WITH RECURSIVE way (id) AS (SELECT ? UNION SELECT redirect FROM urls JOIN way USING (id))
      SELECT json_group_array(id) AS json FROM way`,
      [id],
    )
    if (onward.includes(row.id)) return 'it redirects in a loop'
    this.db.run('UPDATE urls SET redirect = ? WHERE id = ?', [id, row.id])
    return undefined
  }

  #enterSitemap({ source, hops }: UrlRow, { listed = [], sitemaps = [] }: Fetched): void {
    const place = { kind: 'page', source, depth: 1 } as const
    const wanted = addressesOf(listed, this.#sourceOf({ source })).filter(
      (address) => this.#scope.holds(address) && this.#scope.isIncluded(address),
    )
    this.frontier.add(wanted.map((address) => this.#judge(address, place, true, trapIn)))
    if (hops < 3) this.#queue(sitemaps, { kind: 'sitemap', source, depth: 1, hops: hops + 1 })
  }

  #enterLinks(row: UrlRow, { links = [], frames = [], marks, noFollow }: Fetched): void {
    const { id, source, depth, hops } = row
    const follows = followsLinks(this.#sourceOf(row))
    let trap: Trap = trapIn
    if (noFollow) trap = () => 'the page that links to it says nofollow'
    else if (follows && marks) trap = trapsFrom(row, marks, (name, amount) => tally(this.db, name, amount))
    const scope = this.#scope
    const framed = addressesOf(frames, this.#sourceOf({ source })).map((address) => {
      const isWanted = (follows || row.kind === 'list') && hops < MAX_HOPS && scope.holds(address)
      return this.#judge(address, { kind: 'page', source, depth, hops: hops + 1 }, isWanted, trap)
    })
    this.frontier.link(id, this.frontier.add(framed), 0)
    const linkTrap: Trap = (url) => trap(url) ?? (isAction(url) ? 'it looks like an action' : undefined)
    const linked = addressesOf(links, this.#sourceOf({ source })).map((address) => {
      const isWanted = follows && scope.holds(address) && scope.isIncluded(address)
      return this.#judge(address, { kind: 'page', source, depth: depth + 1 }, isWanted, linkTrap)
    })
    this.frontier.link(id, this.frontier.add(linked), 1)
  }

  #queueNextList(row: UrlRow, next: string | undefined, hops: number): void {
    const source = this.#sourceOf(row)
    const pageNumber = row.pageNumber + 1
    const url = isNumbered(source) ? listUrl(source, pageNumber) : next
    if (url !== undefined)
      this.#queue([url], { kind: 'list', source: row.source, depth: row.depth, pageNumber, hops })
  }

  /** Queues what the job asks for by name, on whatever host it lies. */
  #queue(urls: string[], place: Place): void {
    this.frontier.add(
      addressesOf(urls, this.#sourceOf(place)).map((address) =>
        this.#judge(address, place, true, () => undefined),
      ),
    )
  }

  #judge(
    address: CrawlUrl,
    { kind, source, depth, pageNumber, hops }: Place,
    isWanted: boolean,
    trap: Trap,
  ): Target {
    const isLeftOut = !isWanted || this.#scope.isExcluded(address)
    const reason = isLeftOut ? undefined : (this.refusalOf(address.url) ?? trap(address.url))
    const owner = kind === 'page' && !pageNumber ? this.#scope.sourceOf(address, source) : source
    return {
      address,
      kind,
      source: owner,
      depth,
      pageNumber,
      hops,
      isWanted: !isLeftOut && reason === undefined,
      reason,
    }
  }

  #sourceOf({ source }: { source: number }): Source {
    return this.job.sources[source] as Source
  }
}

interface Place {
  kind: Kind
  source: number
  depth: number
  pageNumber?: number
  hops?: number
}

function addressesOf(urls: string[], { render }: Source): CrawlUrl[] {
  return urls.flatMap((url) => (render ? routedUrl(url) : crawlUrl(url)) ?? [])
}
