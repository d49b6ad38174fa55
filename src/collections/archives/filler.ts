import { setImmediate } from 'node:timers/promises'
import { file } from '../../ingest/formats/file.ts'
import type { Pipeline } from '../../ingest/pipeline.ts'
import { referencesOf } from '../../ingest/references.ts'
import { type PageUrl, withoutQuery } from '../../model/page-url.ts'
import type { Chunks } from '../../model/snapshot/file.ts'
import type { Snapshot } from '../../model/snapshot/snapshot.ts'
import type { Draft } from '../draft.ts'
import { type Archive, type Content, UnpackBudget } from './archive.ts'
import { bytesOf } from './byte-reader.ts'
import type { ImportResult } from './commands.ts'
import { convert, sort } from './intake.ts'
import { Scratch } from './scratch.ts'
import { isMadeUp } from './zim/addresses.ts'

const PICTURE_NAME = /\.(?:jpe?g|png|gif|webp|avif|svg)(?:\?|$)/i
/** Some reasons hold a figure, so there is no end to them. */
const MAX_REASONS = 20

/** Puts an archive's items into a draft. One reads the archive while the workers convert what it has read. */
export class Filler {
  done = 0
  unused = 0
  /** The start, where the archive names none: most likely the top of its site. */
  shortestPage: PageUrl | undefined
  readonly #failures = new Map<string, ImportResult['failures'][number]>()
  readonly #running = new Set<Promise<void>>()
  /** What pages refer to that needs an entry of its own, if the archive turns out to have it. */
  readonly #wanted = new Scratch(
    'CREATE TEMP TABLE originals (url UNIQUE); CREATE TEMP TABLE queries (url UNIQUE)',
  )
  #fault: { error: unknown } | undefined

  constructor(
    private readonly draft: Draft,
    private readonly pipeline: Pipeline,
    private readonly signal: AbortSignal,
    private readonly now: number,
  ) {}

  get failures(): ImportResult['failures'] {
    return [...this.#failures.values()].sort((a, b) => b.count - a.count)
  }

  /** At most `lanes` pages or pictures are in memory at once. Nothing is still running when this ends. */
  async fill(archive: Archive, lanes: number, onProgress: (done: number) => void): Promise<void> {
    // Many entries may name one blob, so what is kept is counted as well as what is unpacked.
    const budget = new UnpackBudget(archive.bytes)
    try {
      for await (const item of archive.items()) {
        if (item.kind === 'failure') this.#fail(item.url, item.reason)
        else if (item.kind === 'redirect') this.draft.redirect(item.url, item.to)
        else await this.#take(item, lanes, budget)
        this.done += item.kind === 'content' ? item.urls.length : 1
        onProgress(this.done)
        await this.#wait(lanes)
      }
      await this.#wait(1)
      await this.#addQueries()
      await this.#addOriginals(archive)
    } finally {
      await Promise.all(this.#running)
      this.#wanted.close()
    }
  }

  async #take(content: Content, lanes: number, budget: UnpackBudget): Promise<void> {
    const [url, ...others] = content.urls
    const sorted = await sort(content)
    if (!('chunks' in sorted)) {
      if (sorted.kind === 'unused') this.unused += content.urls.length
      else this.#fail(url, 'it is over 2 GiB, the limit for a file')
      return
    }
    const { kind, chunks } = sorted
    budget.spend(content.size * (kind === 'page' ? content.urls.length : 1))
    // A page's relative links depend on its address, so each address gets its own snapshot.
    if (kind !== 'page') for (const other of others) this.draft.redirect(other, url)
    if (kind === 'file') return this.#keepFile(url, content, chunks)
    const bytes = await bytesOf(chunks)
    for (const each of kind === 'page' ? content.urls : [url]) {
      await this.#wait(lanes)
      const running: Promise<void> = this.#keep(kind, each, content, bytes)
        .catch((error) => {
          this.#fault ??= { error }
        })
        .finally(() => this.#running.delete(running))
      this.#running.add(running)
    }
  }

  async #wait(lanes: number): Promise<void> {
    await setImmediate()
    while (this.#running.size >= lanes) await Promise.race(this.#running)
    if (this.#fault) throw this.#fault.error
    this.signal.throwIfAborted()
  }

  async #keep(kind: 'page' | 'picture', url: PageUrl, content: Content, bytes: Buffer): Promise<void> {
    const resource = { ...content, url, bytes }
    const { snapshot, isFile, follow, failure } = await convert(this.pipeline, kind, resource, this.signal)
    if (failure) this.#fail(url, failure)
    if (follow) this.draft.redirect(url, follow)
    if (isFile) await this.#keepFile(url, content, [bytes])
    if (snapshot === undefined) return
    this.draft.keep({ kind, url, savedAt: content.savedAt ?? this.now, sourceBytes: bytes.length }, snapshot)
    if (kind === 'page') this.#notePage(url, snapshot)
  }

  async #keepFile(
    url: PageUrl,
    { contentType, disposition, savedAt }: Content,
    chunks: Chunks,
  ): Promise<void> {
    const { head } = await file.extract({ url, contentType, disposition, bytes: undefined })
    const signal = this.signal
    async function* untilAborted(): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        signal.throwIfAborted()
        yield chunk
      }
    }
    await this.draft.keepFile({ url, savedAt: savedAt ?? this.now }, head, untilAborted())
  }

  #notePage(url: PageUrl, snapshot: Snapshot): void {
    // Workers finish in any order, and the same archive must give the same collection.
    if (
      this.shortestPage === undefined ||
      (url.length - this.shortestPage.length || (url < this.shortestPage ? -1 : 1)) < 0
    )
      this.shortestPage = url
    const { links, pictures } = referencesOf(snapshot)
    for (const link of links.filter((link) => PICTURE_NAME.test(link)))
      this.#wanted.run('INSERT OR IGNORE INTO originals VALUES (?)', [
        isMadeUp(link) ? withoutQuery(link) : link,
      ])
    for (const link of [...links, ...pictures].filter((link) => link.includes('?') && isMadeUp(link)))
      this.#wanted.run('INSERT OR IGNORE INTO queries VALUES (?)', [link])
  }

  /** Kiwix ignores the query in a link such as `logo.png?v=2`, and ZIM files rely on that. */
  async #addQueries(): Promise<void> {
    for (const { url } of this.#wanted.rowsOf<{ url: PageUrl }>('queries')) {
      if (this.draft.has(withoutQuery(url))) this.draft.redirect(url, withoutQuery(url))
      await this.#wait(1)
    }
  }

  /** A picture that a page links to, such as a map, is kept at its full size too. It may have come before that page. */
  async #addOriginals(archive: Archive): Promise<void> {
    let left = 0
    const lacksOriginal = (url: PageUrl): boolean =>
      !!this.draft.get(url, 'picture') && !this.draft.get(url, 'file')
    for (const { url } of this.#wanted.rowsOf<{ url: PageUrl }>('originals'))
      left += Number(lacksOriginal(url))
    if (left === 0) return
    for await (const item of archive.items()) {
      await this.#wait(1)
      if (item.kind !== 'content') return
      const [url] = item.urls
      if (!this.#wanted.get('SELECT 1 FROM originals WHERE url = ?', [url]) || !lacksOriginal(url)) continue
      await this.#keepFile(url, item, item.chunks)
      if (--left === 0) return
    }
  }

  #fail(url: string, cause: string): void {
    const reason = this.#failures.has(cause) || this.#failures.size < MAX_REASONS ? cause : 'another reason'
    const failure = this.#failures.get(reason) ?? { reason, count: 0, url }
    failure.count++
    this.#failures.set(reason, failure)
  }
}
