import { LRUCache } from 'lru-cache'
import { entriesOf, isFeed } from '../../ingest/formats/feed/entries.ts'
import { referencesOf } from '../../ingest/references.ts'
import { isAction } from '../../model/action-links.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { secrecyOf } from '../../model/sharing.ts'
import { contentsOf } from '../../model/snapshot/contents.ts'
import type { Snapshot } from '../../model/snapshot/snapshot.ts'
import { crawlUrl } from '../../origin/crawling/crawl-url.ts'
import type { Sitemap } from '../../origin/crawling/sitemap.ts'
import { marksOf, trapIn, trapsFrom } from '../../origin/crawling/traps.ts'
import type { Draft } from '../draft.ts'
import type { Redirect } from './download.ts'
import { feedPagesOf, MAX_ARTICLE_PAGES } from './feed.ts'
import type { Frontier, Role, Visit, Wanted } from './frontier.ts'
import type { Plan } from './plans.ts'
import { looksLikeFile, Scope } from './scope.ts'

const MAX_REDIRECTS = 10
const MAX_SITEMAP_DEPTH = 3
/** The sitemaps of a large site are not worth their download for one of its folders. */
const MAX_SITEMAPS = { site: 1000, folder: 20 }

const ACTS = 'it looks like a link that does something, such as logging out'

/** Decides which addresses belong to a collection, and queues them. */
export class Links {
  /** Menus repeat on every page, and this spares the store their look-ups. */
  readonly #seen = new LRUCache<string, true>({ maxSize: 1_000_000, sizeCalculation: (_, url) => url.length })
  #scope: Scope | undefined

  constructor(
    private readonly plan: Plan,
    private readonly frontier: Frontier,
    private readonly draft: Draft,
  ) {}

  /** Known once the start has been found. */
  get scope(): Scope {
    this.#scope ??= new Scope(this.plan.url, this.frontier.state.start as PageUrl)
    return this.#scope
  }

  /** Takes note of where the start is, and queues the sitemaps that may list its pages. */
  fromStart(url: PageUrl, page: Snapshot | undefined, named: string[]): void {
    const { state } = this.frontier
    state.start = url
    state.isFeed = page !== undefined && isFeed(contentsOf(page).head)
    // A sitemap does not say how many links away a page is.
    if (page === undefined || state.isFeed || this.plan.depth !== undefined) return
    const guesses = [
      ...(named.length > 0 ? [] : ['/sitemap.xml']),
      ...(this.scope.isWholeSite ? [] : ['sitemap.xml']),
    ]
    for (const sitemap of [...guesses.map((path) => new URL(path, url).href), ...named])
      this.#addSitemap(sitemap, 0)
  }

  fromPage(visit: Visit, page: Snapshot): void {
    const { links, pictures } = referencesOf(page)
    const depth = visit.depth + 1
    if (!this.frontier.state.isFeed) {
      const trapOf = trapsFrom(visit, marksOf(visit.url, textOf(page), links), this.frontier.tally)
      for (const link of links) this.#addLink(link, 'link', depth, trapOf)
    } else if (visit.role === 'start') {
      const articles = new Set(entriesOf(page).flatMap(({ url }) => url?.replace(/#.*/s, '') ?? []))
      for (const url of [...articles].slice(0, feedPagesOf(this.plan) - 1))
        this.#addLink(url, 'article', depth)
    } else {
      const { next } = contentsOf(page).head
      if (next !== undefined && visit.depth < MAX_ARTICLE_PAGES) this.#addLink(next, 'article', depth)
    }
    for (const picture of pictures) {
      if (this.#seen.get(`picture ${picture}`) || crawlUrl(picture) === undefined) continue
      this.#seen.set(`picture ${picture}`, true)
      this.frontier.add({ url: new URL(picture).href as PageUrl, role: 'picture', depth: 0 })
    }
  }

  fromSitemap({ depth }: Visit, { listed = [], sitemaps = [] }: Sitemap): void {
    for (const url of listed) this.addListed(url)
    if (depth < MAX_SITEMAP_DEPTH) for (const url of sitemaps) this.#addSitemap(url, depth + 1)
  }

  addListed(url: string): void {
    const address = crawlUrl(url)
    if (address && this.scope.holds(url)) this.#add({ url: address.url, role: 'listed', depth: 0 }, trapIn)
  }

  /** Lists a redirect and queues its target, or else says why not. */
  follow(
    visit: Visit,
    { to, fragment, isShared }: Omit<Redirect, 'type' | 'isPermanent'>,
  ): string | undefined {
    const { url, role, depth } = visit
    // The operator chose the start and the feed, and their redirects are often marked so only to be counted.
    const isChosen = (role === 'start' || role === 'article') && secrecyOf(to) === 'ordinary'
    if (!isShared && !isChosen && role !== 'sitemap') return 'its origin marks it as private or no-store'
    if (visit.hops >= MAX_REDIRECTS) return `it redirects more than ${MAX_REDIRECTS} times`
    const isOutside = (role === 'link' || role === 'listed') && !this.scope.holds(to)
    // Downloads are often served from another host.
    if (isOutside && !looksLikeFile(url) && !looksLikeFile(to)) return 'it redirects out of the collection'
    const isExact = role === 'picture' || role === 'sitemap'
    const target = {
      url: (!isExact && crawlUrl(to)?.url) || to,
      role: isOutside ? 'file' : role,
      depth,
    } as const
    if (this.#leadsTo(target.url, url)) return 'it redirects in a loop'
    if (!isExact && role !== 'start' && isAction(target.url)) return ACTS
    const found = this.frontier.add({ ...target, hops: visit.hops + 1 })
    if (role !== 'sitemap') this.draft.redirect(url, found, fragment)
    return undefined
  }

  #leadsTo(from: PageUrl, end: PageUrl): boolean {
    let url: PageUrl | undefined = from
    for (let hops = 0; url !== undefined && url !== end && hops < MAX_REDIRECTS; hops++) {
      const entry = this.draft.get(url, 'redirect')
      url = entry?.kind === 'redirect' ? entry.to : undefined
    }
    return url === end
  }

  #addLink(link: string, role: Role, depth: number, trapOf = trapIn): void {
    if (this.#seen.get(link)) return
    const address = crawlUrl(link)
    if (address && (role === 'article' || this.scope.holds(link))) {
      const url = this.#add({ url: address.url, role, depth }, trapOf)
      if (url === undefined) return
      // A reader follows the link as it is written, with its tracking parameters.
      this.draft.redirect(new URL(link).href as PageUrl, url)
    }
    this.#seen.set(link, true)
  }

  #add(wanted: Wanted, trapOf: typeof trapIn): PageUrl | undefined {
    // An article's address is made of its title, which may hold any verb.
    const acts = isAction(wanted.url) && (wanted.role !== 'article' || wanted.url.includes('?'))
    const refusal = acts ? ACTS : trapOf(wanted.url)
    const url = this.frontier.add(wanted, refusal)
    return refusal === undefined ? url : undefined
  }

  #addSitemap(text: string, depth: number): void {
    const url = crawlUrl(text)?.url
    const most = MAX_SITEMAPS[this.scope.isWholeSite ? 'site' : 'folder']
    if (url === undefined || this.frontier.tally('sitemaps', 0) >= most) return
    this.frontier.tally('sitemaps', 1)
    this.frontier.add({ url, role: 'sitemap', depth })
  }
}

export function textOf(page: Snapshot): string {
  const { outlines } = contentsOf(page)
  const blocks = page.rows.filter(({ id }) => !outlines.has(id)).map(({ body }) => body)
  return Buffer.concat(blocks)
    .toString()
    .replace(/<[^<>]*>/g, ' ')
}
