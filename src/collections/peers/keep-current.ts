import type { Logger } from 'pino'
import { type CollectionRoot, idOf } from '../../model/collection/root.ts'
import { hasCode, messageOf } from '../../model/errors.ts'
import type { Network } from '../../p2p/network.ts'
import type { Store } from '../../storage/store.ts'
import { parseHolder } from '../holders.ts'
import type { Catalogue } from './catalogue.ts'
import type { Follower } from './follower.ts'
import type { HolderSearch } from './holder-search.ts'

/** News from several peers is taken together. */
const GATHER_MS = 100
const RETRY = { firstMs: 5000, lastMs: 3_600_000 }
/** The least time for which a peer is avoided. No event tells when that ends. */
const AVOIDED_MS = 10 * 60_000
/** Beside the publisher. */
const KEPT_HOLDERS = 2

interface Failure {
  version: string
  /** With others, it is worth another try at once. They are no help to a version that does not fit. */
  holders: string | undefined
  pauseMs: number
  retryAt: number
}

/** Has a running node get new versions, finish cut copies and mend damage by itself. It wakes only for a cause. */
export class KeepCurrent {
  readonly #failures = new Map<string, Failure>()
  /** The collections whose publisher has been looked for since a holder was last lost. */
  readonly #searched = new Set<string>()
  readonly #stopping = new AbortController()
  #isStarted = false
  #damage: 'row' | 'salvage' | undefined
  #timer: { handle: NodeJS.Timeout; at: number } | undefined
  #running: Promise<void> | undefined

  constructor(
    private readonly follower: Follower,
    private readonly catalogue: Catalogue,
    private readonly search: HolderSearch,
    private readonly network: Network,
    private readonly store: Store,
    private readonly log: Logger,
  ) {}

  start(): void {
    this.#isStarted = true
    const wake = (): void => this.wake()
    this.catalogue.on('change', wake)
    this.network.peerTable.on('hello', wake)
    this.network.peerTable.on('lost', ({ id, isNeeded }) => {
      if (isNeeded) this.#searched.clear()
      // When it is back, the pause that its cut link caused is over.
      for (const [key, { holders }] of this.#failures) if (holders?.includes(id)) this.#failures.delete(key)
    })
    this.store.onDamage = (kind) => {
      if (this.#damage !== 'salvage') this.#damage = kind
      wake()
    }
    this.store.onDamage(this.store.db.health().salvaged ? 'salvage' : 'row')
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    clearTimeout(this.#timer?.handle)
    await this.#running
  }

  wake(): void {
    if (this.#isStarted) this.#wakeIn(GATHER_MS)
  }

  #wakeIn(ms: number): void {
    const at = performance.now() + ms
    if (this.#stopping.signal.aborted || (this.#timer && this.#timer.at <= at)) return
    clearTimeout(this.#timer?.handle)
    const review = (): void => {
      this.#timer = undefined
      try {
        this.#review()
      } catch (error) {
        this.log.warn(`collections cannot be kept current just now: ${messageOf(error)}`)
        this.#wakeIn(AVOIDED_MS)
      }
    }
    this.#timer = { handle: setTimeout(review, ms).unref(), at }
  }

  #review(): void {
    this.#oweDamaged()
    const ids = this.follower.followed()
    this.#keepHolders(ids)
    const isAvoided = ({ holder }: { holder: string }): boolean => this.network.scores.avoids(holder)
    if (this.catalogue.offers().some(isAvoided) && ids.length > 0) this.#wakeIn(AVOIDED_MS)
    // One at a time, so that the first is readable early.
    for (const id of ids) {
      if (this.#running) return
      const root = this.follower.due(id)
      if (root === undefined) continue
      const job = this.follower.jobOf(id)
      if (job) void job.then(() => this.wake())
      else this.#tryUnlessPaused(root)
    }
  }

  #tryUnlessPaused(root: CollectionRoot): void {
    const id = idOf(root)
    const holders = this.catalogue.holdersOf(root).sort().join()
    const last = this.#failures.get(id)
    const isSame = last?.version === root.version && (last.holders ?? holders) === holders
    if (isSame && holders === '') return
    if (isSame && last.retryAt > performance.now()) {
      this.#wakeIn(last.retryAt - performance.now())
      return
    }
    const failed = (error: unknown): void => {
      if (error instanceof Error && error.name === 'AbortError') return
      const isPassing = hasCode(error, 'peer-unreachable', 'not-found', 'in-use', 'declined')
      const pauseMs = !isPassing
        ? RETRY.lastMs
        : isSame
          ? Math.min(2 * last.pauseMs, RETRY.lastMs)
          : RETRY.firstMs
      const retryAt = performance.now() + pauseMs
      this.#failures.set(id, {
        version: root.version,
        holders: isPassing ? holders : undefined,
        pauseMs,
        retryAt,
      })
      this.log[isPassing ? 'info' : 'warn'](`collection "${root.name}" is not current: ${messageOf(error)}`)
    }
    this.#running = this.follower
      .unattended(id, root, this.#stopping.signal)
      .then(() => void this.#failures.delete(id), failed)
      .finally(() => {
        this.#running = undefined
        this.wake()
      })
  }

  /** After a salvage, pins and even a collection's root may be gone unnoticed, so all are checked. */
  #oweDamaged(): void {
    const { pins } = this.store
    for (const holder of this.#damage ? pins.holders() : []) {
      const { purpose, id = '' } = parseHolder(holder) ?? {}
      if (purpose === 'collection' && (this.#damage === 'salvage' || !pins.brokenOf(holder).next().done))
        this.follower.owe(id)
    }
    this.#damage = undefined
  }

  /** News comes only over a connection, so a few holders of each collection stay connected. */
  #keepHolders(ids: string[]): void {
    const needed = new Set<string>()
    for (const id of ids) {
      const [name, publisher] = id.split('@') as [string, string]
      if (publisher === this.network.peerId) continue
      const holders = this.catalogue.offersOf(id).map(({ holder }) => holder)
      for (const holder of [publisher, ...holders.slice(0, KEPT_HOLDERS)]) needed.add(holder)
      if (holders.includes(publisher) || this.#searched.has(id) || !this.search.isNeeded()) continue
      this.#searched.add(id)
      void this.search.forName(name)
    }
    for (const peer of this.network.peerTable.live.values()) peer.isNeeded = needed.has(peer.id)
  }
}
