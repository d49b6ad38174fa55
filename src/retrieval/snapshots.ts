import type { Clock } from '../model/clock.ts'
import { type ErrorCode, W2mError } from '../model/errors.ts'
import type { Page, Source } from '../model/page.ts'
import type { PageUrl } from '../model/page-url.ts'
import { keyOf, type PageRecord } from '../model/record.ts'
import { freshUntilOf } from '../model/record-order.ts'
import { isSiteRecord } from '../model/site-records.ts'
import { type Contents, entryOf, readContents } from '../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import { decodeOutline } from '../model/snapshot/outline.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import { SingleFlight, unlessAborted } from '../model/waiting.ts'
import type { Origins } from '../origin/origins.ts'
import type { Trust } from '../p2p/membership/trust.ts'
import { isBelieved, type PageCopy, retiredError } from '../replication/page-copy.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import { ERROR_KEPT_MS } from './home.ts'
import type { HomeSearch } from './home-search.ts'
import type { ReadAhead } from './read-ahead.ts'
import type { Doubt, RowSearch, Wanted } from './row-search.ts'

/** A row, after the outlines above it. */
export interface ProvenRow {
  record: PageRecord
  rows: Row[]
  shared: boolean
  source: Source
}

/** The rows that were found, and why the others may exist all the same. */
interface Gathered {
  bodies: Map<BlockId, Uint8Array>
  doubt?: Doubt
}

/** Reads the rows of snapshots from memory, the store or peers, and has a lost one rebuilt from its origin. */
export class Snapshots {
  readonly #rebuilds = new SingleFlight<Page>()

  constructor(
    private readonly memory: MemoryCache,
    private readonly replicas: ReplicaStore,
    private readonly searchFor: (wanted: Wanted) => RowSearch,
    private readonly readAhead: ReadAhead | undefined,
    private readonly homes: HomeSearch,
    private readonly origins: Origins,
    private readonly trust: Trust,
    private readonly clock: Clock,
  ) {}

  /**
   * Completes a copy into a page, and remembers it: as the page at its address too, if it is `current`.
   * Undefined if an outline is lost.
   */
  async open(copy: PageCopy, as: 'current' | 'earlier'): Promise<Page | undefined> {
    const { record, rows, source, stale, shared } = copy
    if (record.snapshot === null) {
      this.memory.forget(keyOf(record))
      this.memory.see(record)
      throw retiredError(record)
    }
    const contents = copy.contents ?? (await this.#contents(record.snapshot, copy))
    if (contents === undefined) return undefined
    this.#checkMayServe(record, contents.head.url)
    const now = this.clock.now()
    const freshUntil = stale ? now + ERROR_KEPT_MS : freshUntilOf(record, now)
    const page = { record, contents, freshUntil, stale, shared, source }
    this.memory.keep(page, rows, as === 'current')
    return page
  }

  /** The page at a snapshot, if the record that it is held under passes `vouches`. */
  async find(
    snapshot: SnapshotId,
    vouches: (record: PageRecord) => boolean,
    signal?: AbortSignal,
  ): Promise<Page | undefined> {
    const root = this.replicas.findSnapshot(snapshot) ?? (await this.#findRow(snapshot, signal)).row
    if (!root || !vouches(root.record)) return undefined
    return this.open({ contents: undefined, stale: false, ...root }, 'earlier')
  }

  /** Throws `not-found` if a block is lost and the page has changed since. */
  async blocks(page: Page, ids: BlockId[], signal?: AbortSignal): Promise<Uint8Array[]> {
    const inOrder = ({ bodies }: Gathered): Uint8Array[] | undefined =>
      ids.every((id) => bodies.has(id)) ? ids.map((id) => bodies.get(id) as Uint8Array) : undefined
    // The next blocks are asked for at the same time, but behind this one.
    const [block, ...others] = ids.filter((id) => !page.contents.outlines.has(id))
    if (block && others.length === 0) setImmediate(() => this.readAhead?.after(page, block))
    const gathered = await this.#bodies(page, ids, signal)
    const bodies = inOrder(gathered)
    if (bodies) return bodies
    const rebuilt = page.shared ? await unlessAborted(this.rebuild(page.record), signal) : undefined
    const isSame = rebuilt?.contents.snapshot === page.contents.snapshot
    const last = isSame ? await this.#bodies(rebuilt, ids, signal) : gathered
    const again = inOrder(last)
    if (again) return again
    throw rebuilt?.stale
      ? lostError('origin-unreachable', 'this block', ', and its origin is down', last.doubt)
      : lostError('not-found', 'this block', ', and the page has changed since', last.doubt)
  }

  /** A row by its ID alone. Its digests prove it, whoever signed the record. */
  async row(id: BlockId, signal?: AbortSignal): Promise<ProvenRow> {
    const known = this.memory.pageAt(snapshotOf(id))
    if (known) return this.#rowOf(known, id, signal)
    const { row: proven, doubt } = await this.#findRow(id, signal)
    if (proven) {
      this.#checkMayServe(proven.record, decodeOutline((proven.rows[0] as Row).body, true).head?.url)
      return proven
    }
    // The root outline may have outlived the row, and it says where the page came from.
    const signers = this.trust.signers()
    const page = await this.find(snapshotOf(id), (record) => isBelieved(record, { signers }), signal)
    if (!page) throw lostError('not-found', `the row ${id}`, '', doubt)
    return this.#rowOf(page, id, signal)
  }

  /** Has the home fetch a page again, because rows of this record's snapshot are lost. */
  rebuild({ url, variant, snapshot }: PageRecord): Promise<Page> {
    const lost = snapshot as SnapshotId
    return this.#rebuilds.join(lost, async () => {
      const copy = await this.homes.find({ url, variant, signers: this.trust.signers(), lost })
      const page = await this.open(copy, 'current')
      if (page) return page
      throw new W2mError('origin-unreachable', 'parts of this page are lost, and its origin is down')
    })
  }

  async #bodies(page: Page, ids: BlockId[], signal?: AbortSignal): Promise<Gathered> {
    const { record, contents, shared } = page
    const unknown = ids.find((id) => id !== contents.snapshot && !entryOf(contents, id))
    if (unknown) throw new W2mError('not-found', `the page has no block ${unknown}`)
    return this.#gather({ ids, record, outlines: contents.outlines }, shared, signal)
  }

  /** Gets the outlines that did not come with the record, a level at a time. Undefined if one is nowhere. */
  async #contents(snapshot: SnapshotId, { record, rows, shared }: PageCopy): Promise<Contents | undefined> {
    const known = new Map(rows.map((row) => [row.id, row]))
    for (;;) {
      const contents = readContents(snapshot, [...known.values()])
      if (!('missing' in contents)) return contents
      const { bodies } = await this.#gather({ ids: contents.missing, record, outlines: known }, shared)
      if (bodies.size < contents.missing.length) return undefined
      for (const [id, body] of bodies) known.set(id, { id, body })
    }
  }

  /** Takes each row from the nearest place that has it. Peers are never asked about an unshared page. */
  async #gather(wanted: Wanted, shared: boolean, signal?: AbortSignal): Promise<Gathered> {
    await unlessAborted(Promise.resolve(this.readAhead?.arrivalOf(wanted.ids)), signal)
    const bodies = new Map<BlockId, Uint8Array>()
    for (const id of wanted.ids) {
      const body = wanted.outlines?.get(id)?.body ?? this.memory.body(id) ?? this.replicas.row(id)
      if (body) bodies.set(id, body)
    }
    const ids = [...new Set(wanted.ids)].filter((id) => !bodies.has(id))
    if (ids.length === 0 || !shared) return { bodies }
    const search = this.searchFor({ ...wanted, ids })
    await search.run(signal)
    const rows = search.rowsAmong(ids)
    this.memory.keepBodies(rows)
    for (const { id, body } of rows) bodies.set(id, body)
    return { bodies, doubt: search.doubt }
  }

  async #findRow(id: BlockId, signal?: AbortSignal): Promise<{ row?: ProvenRow; doubt?: Doubt }> {
    const rows = this.replicas.proven([id])
    const record = rows.at(-1)?.id === id && this.replicas.recordOf(snapshotOf(id))
    if (record) {
      this.replicas.noteRead(snapshotOf(id))
      return { row: { record, rows, shared: true, source: 'store' } }
    }
    const search = this.searchFor({ ids: [id] })
    if (!(await search.run(signal)) || !search.record) return { doubt: search.doubt }
    const proven = search.rowsAmong([...ancestorsOf(id), id])
    return { row: { record: search.record, rows: proven, shared: true, source: 'peer' } }
  }

  async #rowOf(page: Page, id: BlockId, signal?: AbortSignal): Promise<ProvenRow> {
    const ids = [...ancestorsOf(id), id]
    const isInMemory = page.contents.outlines.has(id) || this.memory.body(id) !== undefined
    const source = isInMemory ? 'memory' : this.replicas.idsOf(snapshotOf(id)).has(id) ? 'store' : 'peer'
    const bodies = await this.blocks(page, ids, signal)
    const rows = ids.map((step, index) => ({ id: step, body: bodies[index] as Uint8Array }))
    return { record: page.record, rows, shared: page.shared, source }
  }

  /** A node does not serve from its peers what it would refuse to fetch. `finalUrl` is after redirects. */
  #checkMayServe({ url, variant, signer }: PageRecord, finalUrl: PageUrl = url): void {
    if (this.trust.refuses(signer)) throw new W2mError('not-found', 'the signer of this copy is not a member')
    if (isSiteRecord(variant))
      throw new W2mError('not-found', "a site's pages are served only under its domains")
    this.origins.checkHost(url)
    this.origins.checkHost(finalUrl)
  }
}

/** Says that no peer holds a row only if all that could have answered so. */
function lostError(code: ErrorCode, what: string, rest: string, doubt: Doubt): W2mError {
  if (doubt === undefined) return new W2mError(code, `no peer holds ${what}${rest}`)
  if (doubt === 'away') return new W2mError(code, `the peers that hold ${what} are out of reach${rest}`)
  return new W2mError(
    'peer-unreachable',
    `the peers that hold ${what} gave no answer. Try again in a moment`,
    {
      retryAfterSeconds: 5,
    },
  )
}
