import { basename } from 'node:path'
import type { Pipeline } from '../../ingest/pipeline.ts'
import type { Clock } from '../../model/clock.ts'
import type { KeptEntry } from '../../model/collection/entry.ts'
import { nameFrom, parseCollectionName } from '../../model/collection/name.ts'
import { summaryOf } from '../../model/collection/summary.ts'
import type { CommandContext } from '../../model/command.ts'
import { hasCode, W2mError } from '../../model/errors.ts'
import { hostOf } from '../../model/page-url.ts'
import { decodeOutline } from '../../model/snapshot/outline.ts'
import type { Store } from '../../storage/store.ts'
import { harmless } from '../../usage/harmless.ts'
import type { Workers } from '../../workers/workers.ts'
import type { Collections } from '../collections.ts'
import type { Description, Draft } from '../draft.ts'
import { type Archive, ArchiveFault, checkCount } from './archive.ts'
import type { ArchiveProgress, ImportResult } from './commands.ts'
import { Filler } from './filler.ts'
import { measure, type Need } from './measure.ts'
import { openArchive } from './open.ts'
import { webAddress } from './warc/warc.ts'

type Context = CommandContext<ArchiveProgress>

/** With room for this many times the file, measuring is skipped. */
const SURELY_FITS = 10
const MAX_START_REDIRECTS = 10

/** Makes a collection of this node's from a ZIM, WARC or WACZ file. Nothing that is held changes until all is in. */
export class ArchiveImporter {
  constructor(
    private readonly collections: Collections,
    private readonly store: Store,
    private readonly pipeline: Pipeline,
    private readonly workers: Workers,
    private readonly clock: Clock,
  ) {}

  async import(
    file: string,
    options: { name?: string | undefined; force?: boolean | undefined },
    context: Context,
  ): Promise<ImportResult> {
    const { signal, report } = context
    const stem = basename(file).replace(/\.(?:zim(?:[a-z]{2})?|warc(?:\.gz)?|wacz)$/i, '')
    const name = options.name === undefined ? nameFrom(stem) : parseCollectionName(options.name)
    let archive: Archive | undefined
    try {
      const onChecked = (done: number, total: number): void => report({ step: 'checking', done, total })
      archive = await openArchive(file, this.workers, { signal, onChecked })
      return await this.#keep(archive, name, options.force === true, context)
    } catch (error) {
      throw error instanceof ArchiveFault
        ? new W2mError('bad-file', harmless(`${file} ${error.message}`))
        : error
    } finally {
      await archive?.close()
    }
  }

  async #keep(archive: Archive, name: string, force: boolean, context: Context): Promise<ImportResult> {
    const { signal, report } = context
    checkCount(archive.count)
    const draft = await this.collections.emptyDraft(name)
    try {
      // A new edition shares most of its bodies with the last, which no sample can tell.
      const need = draft.last ? undefined : await this.#checkRoom(archive, context)
      const filler = new Filler(draft, this.pipeline, signal, this.clock.now())
      const onProgress = (done: number): void => report({ step: 'importing', done, total: archive.count })
      // One more than the workers, so that none waits while a result is stored.
      await filler.fill(archive, this.workers.size + 1, onProgress).catch(async (error) => {
        if (!hasCode(error, 'store-full')) throw error
        await draft.discard()
        throw this.#tooLarge(need ?? (await this.#measure(archive, context)), error)
      })
      const description = this.#describe(archive, draft, filler)
      if (!force) await refuseLoss(draft)
      const { collection, isNew } = await draft.publish(description, {
        signal,
        onProgress: (done, total) => report({ step: 'packing', done, total }),
      })
      const { root } = collection
      const { unused, failures } = filler
      return { collection: summaryOf(root, this.collections.refOf(root), true), isNew, unused, failures }
    } finally {
      await draft.discard()
    }
  }

  /** Refuses what does not fit before any cache is evicted for it. */
  async #checkRoom(archive: Archive, context: Context): Promise<Need | undefined> {
    if (this.#refusal({ bytes: SURELY_FITS * archive.bytes, bodies: archive.count }) === undefined)
      return undefined
    const need = await this.#measure(archive, context)
    this.store.pins.checkRoom(need.bytes, need.bodies)
    return need
  }

  #measure(archive: Archive, { signal, report }: Context): Promise<Need> {
    return measure(archive, this.pipeline, signal, (done) =>
      report({ step: 'measuring', done, total: archive.count }),
    )
  }

  /** The store's own error names only the room for one more write. Where the estimate was too low, it is raised. */
  #tooLarge({ bytes, bodies }: Need, error: unknown): unknown {
    for (let factor = 1; factor < 4; factor *= 1.25) {
      const refusal = this.#refusal({ bytes: bytes * factor, bodies: bodies * factor })
      if (refusal) return refusal
    }
    // It is the disk that is full, not the store.
    return error
  }

  #refusal({ bytes, bodies }: Need): W2mError | undefined {
    try {
      this.store.pins.checkRoom(bytes, bodies)
      return undefined
    } catch (error) {
      if (!hasCode(error, 'store-full')) throw error
      return error
    }
  }

  #describe(archive: Archive, draft: Draft, { shortestPage, failures }: Filler): Description {
    const page = [...archive.starts, shortestPage ?? ''].map((url) => pageAt(draft, url)).find(Boolean)
    const start = page ?? firstKept(draft)
    if (start === undefined) {
      const example = failures[0] ? `: ${failures[0].url} is left out, since ${failures[0].reason}` : ''
      throw new ArchiveFault(`holds no page, picture or file that can be kept${example}`)
    }
    const { head } = decodeOutline(this.store.row(start.snapshot) as Uint8Array, true)
    return {
      title: archive.title ?? (page && head?.title) ?? hostOf(start.url),
      start: start.url,
      language: archive.language ?? head?.language,
    }
  }
}

function pageAt(draft: Draft, address: string): KeptEntry | undefined {
  let url = webAddress(address)
  for (let hops = 0; url !== undefined && hops < MAX_START_REDIRECTS; hops++) {
    const entry = draft.get(url, 'page') ?? draft.get(url, 'redirect')
    if (entry?.kind !== 'redirect') return entry
    url = entry.to
  }
  return undefined
}

function firstKept(draft: Draft): KeptEntry | undefined {
  for (const entry of draft.entries()) if (entry.kind !== 'redirect') return entry
  return undefined
}

/** A new edition may take the place of the last. Another site under the same name is most likely a slip. */
async function refuseLoss(draft: Draft): Promise<void> {
  const { removed, changed, unchanged } = await draft.compare()
  const held = removed + changed + unchanged
  if (removed > held / 2 || (held === 0 && draft.last && !draft.has(draft.last.root.start))) {
    throw new W2mError(
      'declined',
      `"${draft.name}" is held already, and this archive lacks most of it: choose another --name, or replace it with --force`,
    )
  }
}
