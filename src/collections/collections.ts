import type { Logger } from 'pino'
import { didYouMean } from '../files/suggest.ts'
import type { Packer } from '../ingest/packer.ts'
import type { Clock } from '../model/clock.ts'
import { parseCollectionName, tidyName } from '../model/collection/name.ts'
import { type CollectionRoot, idOf } from '../model/collection/root.ts'
import { type CollectionSummary, summaryOf } from '../model/collection/summary.ts'
import { W2mError } from '../model/errors.ts'
import type { SignedRecord } from '../model/record.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import type { Identity } from '../p2p/membership/identity.ts'
import type { Store } from '../storage/store.ts'
import { type BodySource, type RemoteCollections, remoteBodies } from './body-source.ts'
import { Collection } from './collection.ts'
import { Draft } from './draft.ts'
import { DraftTable } from './draft-table.ts'
import { holderOf, parseHolder } from './holders.ts'
import { Incoming } from './incoming.ts'
import { verifyRoot } from './signed-root.ts'
import { type CollectionChange, Versions } from './versions.ts'

/**
 * A node's collections: finding them by name, and the ways to change them. A `ref` is `NAME@PUBLISHER`, or a
 * name alone. That means this node's own, or else the one that it has held longest, or else a peer's.
 */
export class Collections {
  readonly #versions: Versions
  /** By ID. One job at a time may change a collection. */
  readonly #jobs = new Map<string, Draft | Incoming>()
  #remote: { peers: RemoteCollections; bodiesOf(root: CollectionRoot): BodySource } | undefined

  constructor(
    private readonly store: Store,
    private readonly packer: Packer,
    private readonly identity: Identity,
    private readonly clock: Clock,
    log: Logger,
  ) {
    this.#versions = new Versions(store, log)
  }

  /** This node's own come first. */
  held(): Collection[] {
    const isOwn = ({ root }: Collection): number => Number(root.publisher === this.identity.peerId)
    return [...this.#versions.held.values()].sort((a, b) => isOwn(b) - isOwn(a))
  }

  find(ref: string): Collection | undefined {
    return this.held().find(({ id }) => isMeant(id, ref))
  }

  get(ref: string): Collection {
    return this.find(ref) ?? throwUnknown(ref, 'this node holds', this.held())
  }

  /** For a command, which must not guess between two publishers. */
  getOne(ref: string): Collection {
    const ids = this.held().map(({ id }) => id)
    return this.get(onlyOne(ids, ref) ?? ref)
  }

  /** A held one, or else one that is read from a peer. */
  async open(ref: string, signal?: AbortSignal): Promise<Collection> {
    const known = this.find(ref) ?? this.#openRemote(this.#offered().find((root) => isMeant(idOf(root), ref)))
    if (known) return known
    const all = await this.catalogue(signal)
    return all.find(({ id }) => isMeant(id, ref)) ?? throwUnknown(ref, 'this node and its peers have', all)
  }

  async catalogue(signal?: AbortSignal): Promise<Collection[]> {
    await this.#remote?.peers.refresh?.(signal)
    return this.known()
  }

  /** What is held, and then what only peers hold, as far as is known without asking them. */
  known(): Collection[] {
    return [...this.held(), ...this.#offered().flatMap((root) => this.#openRemote(root) ?? [])]
  }

  async summaries(signal?: AbortSignal): Promise<CollectionSummary[]> {
    return (await this.catalogue(signal)).map((collection) => this.summaryOf(collection))
  }

  summaryOf({ root, isHeld }: Collection): CollectionSummary {
    return summaryOf(root, this.refOf(root), isHeld)
  }

  /** A peer's name stands alone only while no other has it, so a link never changes its publisher unseen. */
  refOf(root: { name: string; publisher: string }): string {
    const held = this.find(root.name)
    const meant = held ? [held.root] : this.#offered().filter(({ name }) => name === root.name)
    return meant.length === 1 && meant[0]?.publisher === root.publisher ? root.name : idOf(root)
  }

  /** The held collections that pin a snapshot. */
  holding(snapshot: SnapshotId): Collection[] {
    const holders = this.#versions.held.size > 0 ? this.store.pins.holdersOf(snapshot) : []
    return this.held().filter(({ holder }) => holders.includes(holder))
  }

  /** The peers that offer it, the best first. */
  holdersOf(root: CollectionRoot): string[] {
    return this.#remote?.peers.holders?.(root) ?? []
  }

  /** Whether this is still the version to show. */
  isCurrent({ id, root, isHeld }: Collection): boolean {
    const current = isHeld
      ? this.#versions.held.get(id)?.root
      : this.#offered().find((one) => idOf(one) === id)
    return current?.version === root.version
  }

  /** The listener is called once a change is stored. It gives the call that ends the listening. */
  onChange(listener: (change: CollectionChange) => void): () => void {
    return this.#versions.onChange(listener)
  }

  /** Earlier versions, the newest first. Their listings are kept, and not their pages. */
  history(id: string): CollectionRoot[] {
    return this.#versions.history(id)
  }

  /** The held version or an earlier one, to compare with. */
  earlier(id: string, version: string): Collection | undefined {
    const held = this.#versions.held.get(id)
    if (held?.root.version === version) return held
    const root = this.history(id).find((one) => one.version === version)
    return root && this.#versions.open(root)
  }

  useRemote(peers: RemoteCollections): void {
    this.#remote = { peers, bodiesOf: remoteBodies(peers) }
  }

  /** Starts this node's next version of a collection, or goes on with it. Close it afterwards. */
  draft(typedName: string): Draft {
    const { store, packer, identity, clock } = this
    const name = parseCollectionName(typedName)
    return this.#start(name, identity.peerId, new Draft(name, store, this.#versions, packer, identity, clock))
  }

  /** Drops what an interrupted command left under this name. */
  async emptyDraft(name: string): Promise<Draft> {
    const draft = this.draft(name)
    if (!draft.isResumed) return draft
    await draft.discard()
    return this.draft(name)
  }

  /** Starts taking in a version that its publisher signed, or goes on with that. Close it afterwards. */
  receive(signed: SignedRecord): Incoming {
    const root = verifyRoot(signed)
    return this.#start(root.name, root.publisher, new Incoming(root, this.store, this.#versions))
  }

  /** Unpins a collection, or an unfinished one. A job that is at work on it fails at its next step. */
  async remove(ref: string): Promise<{ name: string; publisher: string }> {
    const { store } = this
    const pinned = store.pins.holders().flatMap((holder) => parseHolder(holder)?.id ?? [])
    const working = [...this.#jobs].filter(([, job]) => job.isOpen).map(([id]) => id)
    const id = onlyOne([...this.#versions.held.keys(), ...pinned, ...working], ref) ?? this.get(ref).id
    const [name, publisher] = id.split('@') as [string, string]
    this.#jobs.get(id)?.close()
    this.#versions.remove(name, publisher, () => {
      if (publisher === this.identity.peerId) new DraftTable(store.db, name).clear(holderOf('collection', id))
    })
    await store.pins.settled()
    await store.shrink()
    return { name, publisher }
  }

  #start<Job extends Draft | Incoming>(name: string, publisher: string, job: Job): Job {
    const id = idOf({ name, publisher })
    if (this.#jobs.get(id)?.isOpen)
      throw new W2mError('in-use', `collection "${name}" is being updated already: wait until that is done`)
    this.#jobs.set(id, job)
    return job
  }

  /** The newest that peers offer of each collection that is not held, and none older than this node has had. */
  #offered(): CollectionRoot[] {
    const newest = new Map<string, CollectionRoot>()
    for (const root of this.#remote?.peers.roots() ?? []) {
      const id = idOf(root)
      if (!this.#versions.held.has(id) && root.sequence > (newest.get(id)?.sequence ?? -1))
        newest.set(id, root)
    }
    return [...newest.values()].filter((root) => this.#versions.mayFollow(root))
  }

  #openRemote(root: CollectionRoot | undefined): Collection | undefined {
    return (
      root && this.#remote && new Collection(root, false, this.#remote.bodiesOf(root), this.#versions.leaves)
    )
  }
}

function isMeant(id: string, typed: string): boolean {
  const ref = tidyName(typed)
  return id === ref || id.startsWith(`${ref}@`)
}

function onlyOne(ids: string[], ref: string): string | undefined {
  const meant = [...new Set(ids)].filter((id) => isMeant(id, ref))
  if (meant.length <= 1) return meant[0]
  throw new W2mError(
    'bad-request',
    `${meant.length} publishers use the name "${ref}": say ${meant.join(' or ')}`,
  )
}

function throwUnknown(ref: string, subject: string, known: Collection[]): never {
  const name = ref.slice(0, 120)
  const names = [...new Set(known.map(({ root }) => root.name))]
  const others = names.length > 0 ? `; there is ${names.slice(0, 20).join(', ')}` : ''
  throw new W2mError(
    'not-found',
    `${subject} no collection ${JSON.stringify(name)}${didYouMean(name, names) || others}`,
  )
}
