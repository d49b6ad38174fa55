import type { RE2JS } from 're2js'
import { type CrawlUrl, crawlUrl } from '../../origin/crawling/crawl-url.ts'
import { compilePattern } from '../../rules/pattern.ts'
import type { Database } from '../../storage/sqlite.ts'
import { readFact, writeFact } from './database/database.ts'
import type { Job } from './job.ts'
import { followsLinks, listUrl } from './source.ts'

/** Which addresses belong to a crawl, and under which source. */
export class Scope {
  readonly #db: Database
  readonly #hosts: string[]
  readonly #include: RE2JS[]
  readonly #exclude: RE2JS[]
  /** For each start site, the sources that start there and follow links. */
  readonly #sites: Map<string, number[]>

  constructor(db: Database, job: Job) {
    this.#db = db
    this.#hosts = job.hosts
    this.#include = job.include.map(compilePattern)
    this.#exclude = job.exclude.map(compilePattern)
    this.#sites = new Map(readFact<Array<[string, number[]]>>(db, 'sites'))
    job.sources.forEach((source, index) => {
      const { site } = crawlUrl(listUrl(source, 1)) as CrawlUrl
      this.#add(site, followsLinks(source) ? [index] : [])
    })
  }

  /** A start page that redirects to another host makes that a start host too. */
  adopt({ site }: CrawlUrl, sources: number[]): void {
    this.#add(site, sources)
    writeFact(this.#db, 'sites', [...this.#sites])
  }

  holds({ site }: CrawlUrl): boolean {
    if (this.#sites.has(site)) return true
    const name = site.replace(/:\d+$/, '')
    return this.#hosts.some(
      (host) => host === 'any' || host === site || host === name || name.endsWith(`.${host}`),
    )
  }

  isExcluded({ url }: CrawlUrl): boolean {
    return matchesAny(this.#exclude, url)
  }

  isIncluded({ url }: CrawlUrl): boolean {
    return this.#include.length === 0 || matchesAny(this.#include, url)
  }

  /** A link into another source's site is read by that source's rules. Gives `from` where no other claims it. */
  sourceOf({ site }: CrawlUrl, from: number): number {
    const sources = this.#sites.get(site)
    return sources === undefined || sources.includes(from) ? from : (sources[0] ?? from)
  }

  #add(site: string, sources: number[]): void {
    this.#sites.set(site, [...new Set([...(this.#sites.get(site) ?? []), ...sources])])
  }
}

/** A pattern may be written for the whole address or, as in a site file, for its path and query. */
function matchesAny(patterns: RE2JS[], url: string): boolean {
  return patterns.some((pattern) => pattern.test(url) || pattern.test(url.slice(url.indexOf('/', 8))))
}
