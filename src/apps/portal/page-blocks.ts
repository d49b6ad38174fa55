import { setImmediate } from 'node:timers/promises'
import type { Entry } from '../../model/snapshot/contents.ts'
import { holdsAnchor } from '../../render/anchors.ts'
import type { Snapshots } from '../../retrieval/snapshots.ts'
import type { ShownPage } from './collections/kept-page.ts'
import { outsideOf } from './collections/outside.ts'
import type { Loaded } from './screen/content.ts'
import type { Batches } from './screen/whole-page.ts'

/** Blocks asked for at once, for the whole page or in search of an anchor. */
export const BATCH_BLOCKS = 16

const utf8 = new TextDecoder()

/** Loads a page's blocks for its screens, from its collection or else from the Blocks Table. */
export class PageBlocks {
  constructor(private readonly snapshots: Snapshots) {}

  async load(page: ShownPage, entry: Entry, signal: AbortSignal): Promise<Loaded> {
    const [block] = await this.#blocks(page, [entry], signal)
    return loadedOf(page, entry, block as string)
  }

  async #blocks(page: ShownPage, entries: Entry[], signal: AbortSignal): Promise<string[]> {
    const ids = entries.map(({ id }) => id)
    const bodies = await (page.kept?.collection.blocks(page.contents, ids, signal) ??
      this.snapshots.blocks(page, ids, signal))
    return bodies.map((body) => utf8.decode(body))
  }

  /** Outlines do not list anchors, so the blocks are searched, in reading order. */
  async findAnchor(
    page: ShownPage,
    order: Entry[],
    at: string,
    signal: AbortSignal,
  ): Promise<Loaded | undefined> {
    for await (const batch of this.#plainBatches(page, order, signal)) {
      const found = batch.find(({ block }) => holdsAnchor(block)(at))
      if (found !== undefined) return loadedOf(page, found.entry, found.block)
    }
    return undefined
  }

  async *batches(page: ShownPage, entries: Entry[], signal: AbortSignal): Batches {
    for await (const batch of this.#plainBatches(page, entries, signal)) {
      const loaded: Loaded[] = []
      for (const { entry, block } of batch) loaded.push(await loadedOf(page, entry, block))
      yield loaded
    }
  }

  async *#plainBatches(page: ShownPage, entries: Entry[], signal: AbortSignal): Batches {
    for (let start = 0; start < entries.length; start += BATCH_BLOCKS) {
      const batch = entries.slice(start, start + BATCH_BLOCKS)
      const blocks = await this.#blocks(page, batch, signal)
      yield batch.map((entry, index) => ({ entry, block: blocks[index] as string }))
      // Blocks from memory come without a turn of the event loop, and other readers need one.
      await setImmediate()
    }
  }
}

async function loadedOf(page: ShownPage, entry: Entry, block: string): Promise<Loaded> {
  return { entry, block, outside: await outsideOf(page, block) }
}
