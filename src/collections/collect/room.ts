import { hasCode } from '../../model/errors.ts'
import { PIECE_BYTES } from '../../model/snapshot/file.ts'
import { mostIndexBytesFor } from '../../storage/search-tables.ts'
import type { Store } from '../../storage/store.ts'
import type { Draft } from '../draft.ts'
import type { Frontier } from './frontier.ts'
import type { Plan } from './plans.ts'

/** Fewer addresses say too little about the rest. */
const FIRST_CHECK = 25
/** Some of the queue will fail or be small, so only a need of twice the room is sure. */
const SURE_SHARE = 0.5
/** Whoever raises the limit should not be refused a second time. */
const MARGIN = 1.5

const PACKED_TYPE = /^video\/|^audio\/(?:mp|ogg)|zip$/

/** A site's size shows only as it is read, so this projects it from what is kept and what is queued. */
export class RoomCheck {
  #nextCheck = FIRST_CHECK
  /** The largest file that was begun and not finished. */
  #fileBytes = 0

  constructor(
    private readonly store: Store,
    private readonly draft: Draft,
    private readonly frontier: Frontier,
    private readonly plan: Plan,
  ) {}

  /** Refuses a site that cannot fit before much is downloaded, or cache evicted, for it. */
  async checkEarly(): Promise<void> {
    // A refresh shares most of its bodies with the last version.
    if (this.draft.last || this.frontier.done < this.#nextCheck) return
    this.#nextCheck = 2 * this.frontier.done
    const { bytes, bodies } = await this.#rest()
    this.store.pins.checkRoom(bytes * SURE_SHARE, bodies * SURE_SHARE)
  }

  /** Runs the download of a file of a stated size. What is compressed already is refused before it starts. */
  async forFile(bytes: number, mediaType: string, download: () => Promise<unknown>): Promise<void> {
    try {
      if (!this.draft.last && PACKED_TYPE.test(mediaType))
        this.store.pins.checkRoom(bytes, bytes / PIECE_BYTES)
      await download()
    } catch (error) {
      if (hasCode(error, 'store-full')) this.#fileBytes = Math.max(this.#fileBytes, bytes)
      throw error
    }
  }

  /** The store's own error names only the room for one more write. */
  async explain(error: unknown): Promise<unknown> {
    if (!hasCode(error, 'store-full')) return error
    const { bytes, bodies, indexBytes } = await this.#rest()
    try {
      this.store.pins.checkRoom(
        bytes * MARGIN + this.#fileBytes + indexBytes,
        bodies * MARGIN + this.#fileBytes / PIECE_BYTES,
      )
      return error
    } catch (refusal) {
      return refusal
    }
  }

  /** What is still to come, if it is like what has come. */
  async #rest(): Promise<{ bytes: number; bodies: number; indexBytes: number }> {
    const { pages, pictures, files } = this.draft.counts()
    const queued = this.frontier.queued()
    const toCome = Math.min(
      queued.others,
      Math.max(0, (this.plan.maxPages ?? Number.POSITIVE_INFINITY) - pages),
    )
    const factor = (toCome + queued.pictures) / Math.max(1, pages + pictures + files)
    const { bytes, bodies } = await this.store.pins.sizeOf(this.draft.holder)
    const indexBytes = this.draft.last
      ? 0
      : mostIndexBytesFor({ pages: pages + toCome, bytes: bytes * (1 + factor) })
    return { bytes: Math.ceil(bytes * factor), bodies: Math.ceil(bodies * factor), indexBytes }
  }
}
