import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { KeptEntry } from '../../model/collection/entry.ts'
import { hasCode, messageOf, W2mError } from '../../model/errors.ts'
import type { Store } from '../../storage/store.ts'
import type { Searchable, SearchSource } from '../source.ts'
import { ANALYSER_VERSION, PageTerms } from '../text/page-terms.ts'
import { searchedBlocks } from '../text/passages.ts'
import { stemmerFor } from '../text/stemmers.ts'
import { type AnalysedPage, type IndexedCollection, rangeOf, type TermIndex } from './term-index.ts'

/** It works this long at a time, and readers get their turns in between. */
const SLICE_MS = 10
const REST_MS = 2
/** In one transaction. Each costs about 1 µs, and 3 bytes on disk. */
const BATCH_TERMS = 15_000
const TERM_BYTES = 3
/** A page with no more blocks than this is read to find the one that holds the words. */
const FEW_BLOCKS = 2
/** Compacting rewrites the whole index, so a refresh that changed a smaller share of it leaves that to FTS5. */
const COMPACT_SHARE = 0.05
const RETRY_MS = 60_000
const REPORT_PAGES = 25

export interface IndexProgress {
  step: 'indexing'
  done: number
  total: number
}

/** Makes the index agree with the held collections. Whatever stops it, it goes on from where it was. */
export class Indexer {
  /** Why a version could not be indexed whole, by collection. */
  readonly #failures = new Map<string, { error: unknown; version: string; at: number }>()
  readonly #listeners = new Set<(progress: IndexProgress) => void>()
  #running: Promise<void> | undefined
  #isDue = false
  #isStopped = false
  #restedAt = 0
  #changedPages = 0

  constructor(
    private readonly source: SearchSource,
    private readonly store: Store,
    private readonly index: TermIndex,
    private readonly log: Logger,
  ) {}

  start(): void {
    this.source.onChange(() => void this.catchUp())
    void this.catchUp()
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    await this.#running
  }

  /** Resolves when nothing is left to do. It never throws: see `failureOf`. */
  async catchUp(onProgress?: (progress: IndexProgress) => void): Promise<void> {
    this.#isDue = true
    this.#running ??= this.#run()
    if (onProgress) this.#listeners.add(onProgress)
    await this.#running
    if (onProgress) this.#listeners.delete(onProgress)
  }

  /** Also tries at once what failed before. */
  retry(onProgress?: (progress: IndexProgress) => void): Promise<void> {
    this.#failures.clear()
    return this.catchUp(onProgress)
  }

  /** Makes one collection's index anew, or that of all. */
  rebuild(id: string | undefined, onProgress?: (progress: IndexProgress) => void): Promise<void> {
    this.index.outdate(id)
    return this.retry(onProgress)
  }

  failureOf(id: string): unknown {
    return this.#failures.get(id)?.error
  }

  async #run(): Promise<void> {
    do {
      // Whoever changed a collection finishes first.
      await sleep(0)
      this.#isDue = false
      await this.#pass().catch((error) => {
        if (!this.#isStopped) this.log.warn(`the search index cannot be kept up: ${messageOf(error)}`)
      })
    } while (this.#isDue && !this.#isStopped)
    this.#running = undefined
  }

  async #pass(): Promise<void> {
    if (this.#isStopped) return
    const { index, store } = this
    let hasDropped = false
    for (const indexed of index.collections()) {
      const isHeld = this.source.held().some(({ id }) => id === indexed.id)
      if (isHeld && indexed.analyser === ANALYSER_VERSION) continue
      index.outdate(indexed.id)
      await this.#removePages(indexed, () => true)
      index.forget(indexed)
      hasDropped = true
    }
    let hasWorked = hasDropped
    for (const collection of this.source.held()) {
      const { id, root } = collection
      const failure = this.#failures.get(id)
      if (failure?.version === root.version && performance.now() < failure.at + RETRY_MS) continue
      this.#failures.delete(id)
      if (index.collections().some((one) => one.id === id && one.version === root.version)) continue
      hasWorked = true
      await this.#update(collection).catch((error) => {
        if (this.#isStopped || !this.#isCurrent(collection)) return
        this.#failures.set(id, { error, version: root.version, at: performance.now() })
        this.log.warn(`collection "${root.name}" cannot be searched whole: ${messageOf(error)}`)
      })
    }
    if (!hasWorked || this.#isStopped) return
    const pages = index.collections().reduce((sum, one) => sum + one.pages, 0)
    if (hasDropped || this.#changedPages > COMPACT_SHARE * pages) {
      await store.disk.inSlices(this.#untilStopped(index.compact()))
      this.#changedPages = 0
    }
    await store.shrink()
  }

  /** Reads only the pages that the index lacks, and then drops those that the listing no longer has. */
  async #update(collection: Searchable): Promise<void> {
    const { index, store } = this
    const indexed = index.begin(collection.id)
    const { connection } = store.db
    const write = (work: () => void): void =>
      store.db.transaction(() => {
        if (store.db.connection === connection) return work()
        throw new W2mError('store-failed', 'the store was salvaged meanwhile, so its index starts anew')
      })
    const [listed, total] = [new Set<number>(), collection.root.pages]
    let [batch, terms, done, written] = [[] as AnalysedPage[], 0, 0, 0]
    let damage: unknown
    const flush = async (): Promise<void> => {
      written += terms * TERM_BYTES
      await store.pins.makeRoom(terms * TERM_BYTES, 0).catch((error) => {
        // That error names the room for one batch, and this one for all that is left.
        const bytesPerPage = written / (done - listed.size)
        if (hasCode(error, 'store-full'))
          store.pins.checkRoom(bytesPerPage * (total - done + batch.length), 0)
        throw error
      })
      write(() => index.add(indexed, batch))
      store.disk.noteWrite(terms * TERM_BYTES)
      this.#changedPages += batch.length
      ;[batch, terms] = [[], 0]
    }
    for await (const entry of collection.entries()) {
      await this.#rest()
      if (!this.#isCurrent(collection)) return
      if (entry.kind !== 'page') continue
      if (done++ % REPORT_PAGES === 0 || done === total)
        for (const listener of this.#listeners) listener({ step: 'indexing', done, total })
      const id = indexed.pages > 0 ? index.find(indexed, entry.url, entry.snapshot) : undefined
      if (id !== undefined) {
        listed.add(id)
        continue
      }
      const page = await this.#analyse(collection, entry).catch((error) => {
        // One page that the disk has lost must not hide the rest.
        if (!hasCode(error, 'not-found', 'bad-message', 'too-large')) throw error
        damage = error
      })
      if (!page) continue
      batch.push(page)
      terms += page.blocks.reduce((sum, keys) => sum + keys.length / 10, page.weights.size + 20)
      if (terms >= BATCH_TERMS) await flush()
    }
    if (batch.length > 0) await flush()
    await this.#removePages(indexed, (id) => id < indexed.next_page && !listed.has(id))
    if (damage) throw damage
    write(() => index.finish(indexed, collection.root.version))
  }

  async #analyse(collection: Searchable, { url, snapshot }: KeptEntry): Promise<AnalysedPage> {
    const contents = await collection.contents(snapshot)
    const stemmer = await stemmerFor(contents.head.language || collection.root.language)
    const terms = new PageTerms(contents.head.title, stemmer)
    const blocks: string[] = []
    for (const { id, role } of searchedBlocks(contents)) {
      const [block] = await collection.blocks(contents, [id])
      blocks.push([...terms.add(block as Uint8Array, role)].join(' '))
      await this.#rest()
    }
    const { language } = stemmer
    return {
      url,
      snapshot,
      language,
      weights: terms.weights(),
      blocks: blocks.length > FEW_BLOCKS ? blocks : [],
    }
  }

  async #removePages(indexed: IndexedCollection, isGone: (id: number) => boolean): Promise<void> {
    await this.store.disk.inSlices(this.#untilStopped(this.#removals(indexed, isGone)))
  }

  *#removals(indexed: IndexedCollection, isGone: (id: number) => boolean): Generator<void> {
    const [first, last] = rangeOf(indexed)
    for (let ids = this.index.pageIds([first, last]); ids.length > 0; ) {
      for (const id of ids.filter(isGone)) {
        this.index.remove(id)
        this.#changedPages++
        yield
      }
      yield
      ids = this.index.pageIds([(ids.at(-1) as number) + 1, last])
    }
  }

  *#untilStopped(steps: Iterable<void>): Generator<void> {
    for (const _ of steps) yield this.#checkStop()
  }

  async #rest(): Promise<void> {
    if (performance.now() < this.#restedAt + SLICE_MS) return
    await sleep(REST_MS)
    this.#restedAt = performance.now()
    this.#checkStop()
  }

  #checkStop(): void {
    if (this.#isStopped) throw new W2mError('declined', 'the node is stopping')
  }

  #isCurrent({ id, root }: Searchable): boolean {
    return this.source.held().some((held) => held.id === id && held.root.version === root.version)
  }
}
