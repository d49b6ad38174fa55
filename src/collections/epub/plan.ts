import { setImmediate } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import { type PageUrl, percentDecoded } from '../../model/page-url.ts'
import type { Contents, Entry } from '../../model/snapshot/contents.ts'
import type { SnapshotId } from '../../model/snapshot/ids.ts'
import { linksOf } from '../../render/anchors.ts'
import type { Collection } from '../collection.ts'
import { type Chapter, type LinkedPage, readingOrder } from './reading-order.ts'

export interface PlannedPage extends LinkedPage {
  snapshot: SnapshotId
  /** The fragments that links to it name, decoded, each with its ID in the book. */
  anchors: Map<string, string>
}

/** What must be known of all pages before the first can be written: their order, and what links lead to. */
export class Plan {
  readonly pages: PlannedPage[] = []
  order: Chapter[] = []
  readonly #numbers = new Map<string, number>()
  readonly #found = new LRUCache<string, { page?: number | undefined; fragment?: string | undefined }>({
    max: 20_000,
  })

  constructor(private readonly collection: Collection) {}

  async make(signal: AbortSignal, onProgress: (done: number) => void): Promise<this> {
    const entries = []
    for await (const entry of this.collection.entries()) if (entry.kind === 'page') entries.push(entry)
    entries.sort((a, b) => byName.compare(a.url, b.url))
    for (const { url, snapshot } of entries) {
      this.#numbers.set(url, this.pages.length)
      this.pages.push({ url, snapshot, links: [], menuLinks: [], anchors: new Map() })
    }
    for (const [number, page] of this.pages.entries()) {
      await setImmediate(undefined, { signal })
      await this.#readLinks(page)
      onProgress(number + 1)
    }
    const start = await this.targetOf(this.collection.root.start)
    this.order = readingOrder(this.pages, start?.page ?? 0)
    return this
  }

  /** The page of the book that a link leads to, and the decoded fragment. */
  async targetOf(href: string): Promise<{ page: number; fragment: string } | undefined> {
    const [, url = '', fragment] = /^(https?:[^#]*)(?:#(.*))?$/s.exec(href) ?? []
    if (!URL.canParse(url)) return undefined
    let found = this.#numbers.has(url) ? { page: this.#numbers.get(url) } : this.#found.get(url)
    if (found === undefined) {
      const listed = await this.collection.lookUp(url as PageUrl, ['page'])
      found = { page: listed && this.#numbers.get(listed.entry.url), fragment: listed?.fragment }
      this.#found.set(url, found)
    }
    return found.page === undefined
      ? undefined
      : { page: found.page, fragment: percentDecoded(fragment ?? found.fragment ?? '') }
  }

  async #readLinks(page: PlannedPage): Promise<void> {
    const contents = await this.collection.contents(page.snapshot)
    const [listed, mentioned, menuLinks] = [new Set<number>(), new Set<number>(), new Set<number>()]
    for (const { role, html } of await blocksOf(this.collection, contents, contents.leaves)) {
      const items = new Set(
        html
          .split(/(?=<\/?li[ >])/)
          .flatMap((part) => (part.startsWith('<li') ? linksOf(part).slice(0, 1) : [])),
      )
      for (const href of linksOf(html)) {
        const target = await this.targetOf(href)
        if (target === undefined) continue
        if (role !== 'main' && role !== 'list') menuLinks.add(target.page)
        else if (items.has(href)) listed.add(target.page)
        else mentioned.add(target.page)
        const { anchors } = this.pages[target.page] as PlannedPage
        if (target.fragment && !anchors.has(target.fragment))
          anchors.set(target.fragment, `a${anchors.size + 1}`)
      }
    }
    // An introduction mentions chapters in any order, and a list or a menu has the right one.
    page.links = [...new Set([...listed, ...[...mentioned].filter((link) => !menuLinks.has(link))])]
    page.menuLinks = [...menuLinks]
    page.next = contents.head.next && (await this.targetOf(contents.head.next))?.page
  }
}

const byName = new Intl.Collator('en', { numeric: true })

export async function blocksOf(
  collection: Collection,
  contents: Contents,
  leaves: Entry[],
): Promise<Array<Entry & { html: string }>> {
  const bodies = await collection.blocks(
    contents,
    leaves.map(({ id }) => id),
  )
  const utf8 = new TextDecoder()
  return leaves.map((leaf, index) => ({ ...leaf, html: utf8.decode(bodies[index]) }))
}
