import { once } from 'node:events'
import type { Logger } from 'pino'
import { tidyName } from '../../model/collection/name.ts'
import { type CollectionRoot, idOf } from '../../model/collection/root.ts'
import type { CommandContext } from '../../model/command.ts'
import { hasCode, messageOf, W2mError } from '../../model/errors.ts'
import { unlessAborted, withTimeLimit } from '../../model/waiting.ts'
import type { Origins } from '../../origin/origins.ts'
import type { Network } from '../../p2p/network.ts'
import type { Store } from '../../storage/store.ts'
import type { Collection } from '../collection.ts'
import type { Collections } from '../collections.ts'
import { holderOf, parseHolder } from '../holders.ts'
import type { Catalogue } from './catalogue.ts'
import { chooseCollection, removedPublisher } from './choice.ts'
import type { FollowProgress } from './commands.ts'
import { Download } from './download.ts'
import type { HolderSearch } from './holder-search.ts'

/** A command waits this long for a cut link. After that the node goes on by itself. */
const PATIENCE_MS = 2 * 60_000
const RETRY_MS = 3000

export interface Copied {
  collection: Collection
  before: CollectionRoot | undefined
  /** Packed bodies that came from peers. */
  bytes: number
}

type Context = CommandContext<FollowProgress>

/**
 * Brings collections from peers. Every held collection is followed. One that is to be held whole and is not, after a
 * cut or damage, is *owed*: an empty holder of pins says so, which outlasts a crash and goes with `collection remove`.
 */
export class Follower {
  readonly #jobs = new Map<string, { cancel?: () => void; done: Promise<unknown> }>()

  constructor(
    private readonly collections: Collections,
    private readonly store: Store,
    private readonly network: Network,
    private readonly catalogue: Catalogue,
    private readonly search: HolderSearch,
    private readonly origins: Origins,
    private readonly log: Logger,
  ) {}

  /** `ref` is a name, or `NAME@PUBLISHER`. */
  async follow(ref: string, context: Context): Promise<Copied> {
    const [name = ''] = tidyName(ref).split('@')
    await unlessAborted(this.#look(name), context.signal)
    const held = this.collections.held().map(({ root }) => root)
    const id = chooseCollection(tidyName(ref), held, this.catalogue, this.network)
    return this.exclusively(id, async () => {
      const isFirst = !this.collections.find(id)
      if (isFirst) this.owe(id)
      try {
        return await this.#persist(id, context)
      } catch (error) {
        const isPassing = hasCode(error, 'peer-unreachable', 'not-found')
        if (isFirst && !isPassing) this.#settle(id)
        throw error
      }
    })
  }

  /** Another node's, or this node's own that is damaged or behind a peer's. */
  dependsOnPeers({ id, root }: Collection): boolean {
    return root.publisher !== this.network.peerId || this.due(id) !== undefined
  }

  /** Asks peers for a newer version of a held collection, and for what the disk has lost. */
  async refresh({ id, root, holder }: Collection, context: Context): Promise<Copied> {
    if (this.network.trust.isRemoved(root.publisher)) throw removedPublisher(root.name)
    await unlessAborted(this.#look(root.name), context.signal)
    if (this.catalogue.offersOf(id).length === 0) {
      throw new W2mError(
        'peer-unreachable',
        `no peer in reach holds "${root.name}": it stays as it is, and a running node refreshes it once one does`,
      )
    }
    if (!this.store.pins.brokenOf(holder).next().done) this.owe(id)
    return this.exclusively(id, () => this.#persist(id, context))
  }

  /** Runs a person's command on a collection. What the node does to it by itself gives way. */
  async exclusively<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    for (let job = this.#jobs.get(id); job; job = this.#jobs.get(id)) {
      if (!job.cancel)
        throw new W2mError(
          'in-use',
          `"${id.split('@')[0]}" is being updated already: wait until that is done`,
        )
      job.cancel()
      await job.done
    }
    return this.#run(id, work)
  }

  /** One try at `due(id)`, which a command may cancel. */
  unattended(id: string, root: CollectionRoot, signal: AbortSignal): Promise<Collection> {
    const own = new AbortController()
    const cancel = (): void => own.abort()
    signal.addEventListener('abort', cancel)
    const copy = (): Promise<Collection> => this.#copy(root, { signal: own.signal, report() {} }, () => {})
    return this.#run(id, copy, cancel).finally(() => signal.removeEventListener('abort', cancel))
  }

  /** Resolves when the work on a collection ends. Undefined if there is none. */
  jobOf(id: string): Promise<unknown> | undefined {
    return this.#jobs.get(id)?.done
  }

  /** The IDs of those that are held or owed. */
  followed(): string[] {
    return [...new Set([...this.collections.held().map(({ id }) => id), ...this.#owed()])]
  }

  /** The version to get now, if any. */
  due(id: string): CollectionRoot | undefined {
    const held = this.collections.find(id)?.root
    const offered = this.catalogue.offersOf(id)[0]?.root
    if (offered && offered.sequence > (held?.sequence ?? -1)) return offered
    return held && this.#owed().includes(id) ? held : undefined
  }

  owe(id: string): void {
    this.store.pins.stage(holderOf('owed', id), [])
  }

  #settle(id: string): void {
    this.store.pins.drop(holderOf('owed', id))
  }

  #owed(): string[] {
    const holders = this.store.pins.holders().flatMap((holder) => parseHolder(holder) ?? [])
    return holders.filter(({ purpose }) => purpose === 'owed').map(({ id }) => id)
  }

  #run<Result>(id: string, work: () => Promise<Result>, cancel?: () => void): Promise<Result> {
    const result = work().finally(() => this.#jobs.delete(id))
    this.#jobs.set(id, { ...(cancel && { cancel }), done: result.catch(() => {}) })
    return result
  }

  async #look(name: string): Promise<void> {
    await this.catalogue.askAgain()
    await this.search.forName(name)
  }

  /** Tries until the collection is current. It waits out a cut link, and changes over to a version that comes meanwhile. */
  async #persist(id: string, context: Context): Promise<Copied> {
    const before = this.collections.find(id)?.root
    let [bytes, movedAt] = [0, performance.now()]
    let last: FollowProgress = { step: 'copying', done: 0, total: 0 }
    const report = (progress: FollowProgress): void => {
      last = progress
      context.report(progress)
    }
    const onBytes = (more: number): void => {
      bytes += more
      movedAt = performance.now()
    }
    for (;;) {
      if (!this.followed().includes(id)) throw new W2mError('declined', `"${id}" was removed meanwhile`)
      const [root, held] = [this.due(id), this.collections.find(id)]
      if (!root && held) return { collection: held, before, bytes }
      try {
        if (!root) throw new W2mError('peer-unreachable', 'no peer that holds it is in reach')
        return { collection: await this.#copy(root, { ...context, report }, onBytes), before, bytes }
      } catch (error) {
        context.signal.throwIfAborted()
        if (!hasCode(error, 'peer-unreachable', 'not-found')) throw error
        if (error.code === 'not-found') await this.catalogue.askAgain()
        if (root && (this.due(id)?.sequence ?? 0) > root.sequence) continue
        if (error.code === 'not-found' || performance.now() - movedAt > PATIENCE_MS)
          throw new W2mError(
            error.code,
            `${error.message}. What has come is kept, and a running node goes on by itself`,
          )
        context.report({ ...last, waiting: error.message })
        const news = (signal: AbortSignal): Promise<unknown> => once(this.catalogue, 'change', { signal })
        await withTimeLimit(RETRY_MS, context.signal, news).catch(() => context.signal.throwIfAborted())
      }
    }
  }

  async #copy(
    root: CollectionRoot,
    { signal, report }: Context,
    onBytes: (bytes: number) => void,
  ): Promise<Collection> {
    if (this.origins.denies(root.start)) this.origins.checkHost(root.start)
    const incoming = this.collections.receive(root.signed)
    // Bytes show the way through one large file, and entries the way through a version that is mostly here already.
    let [bytes, share] = [0, 0]
    const tell = (): void => {
      const done = Math.min(root.bytes, Math.max(bytes, Math.round(share * root.bytes)))
      report({ step: 'copying', done, total: root.bytes })
    }
    const download = new Download(incoming, this.network, this.catalogue, signal, (more) => {
      bytes += more
      onBytes(more)
      tell()
    })
    const onProgress = (done: number, total: number): void => {
      share = done / Math.max(1, total)
      tell()
    }
    try {
      await incoming.checkRoom()
      bytes = this.store.pins.stagedSizeOf(incoming.holder).bytes
      tell()
      const collection = await incoming.install({
        fetch: (lacks) => download.fetch(lacks),
        signal,
        onProgress,
      })
      this.#settle(idOf(root))
      this.log.info({ version: root.version }, `collection "${root.name}" is whole and current`)
      return collection
    } catch (error) {
      if (!hasCode(error, 'store-full', 'bad-message', 'too-large')) throw error
      // It can never be finished like this, so its part must not take the room of the cache.
      const refusal = error.code === 'store-full' ? await incoming.explainFull(error) : error
      await incoming.discard()
      throw new W2mError(error.code, `"${root.name}" is refused: ${messageOf(refusal)}`)
    } finally {
      incoming.close()
    }
  }
}
