import { W2mError } from '../model/errors.ts'
import type { Page, Source } from '../model/page.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { PageRecord } from '../model/record.ts'
import { type Contents, entryOf, readContents } from '../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId, type SnapshotId, snapshotOf } from '../model/snapshot/ids.ts'
import { decodeOutline } from '../model/snapshot/outline.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import type { PageCopy } from '../replication/page-copy.ts'
import type { ReplicaStore } from '../replication/replica-store.ts'
import type { Store } from '../storage/store.ts'
import type { Memory } from './memory.ts'
import { RowSearch, type RowSearchParts, type Wanted } from './row-search.ts'

export interface RowsParts extends RowSearchParts {
  store: Store
  replicas: ReplicaStore
  memory: Memory
}

/** A row, after the outlines above it. */
export interface ProvenRow {
  record: PageRecord
  rows: Row[]
  shared: boolean
  source: Source
  /** Where its page was found, after redirects. */
  finalUrl: PageUrl
}

/** Gets rows from the nearest place that has them: memory, the store, or peers. */
export class Rows {
  readonly #parts: RowsParts

  constructor(parts: RowsParts) {
    this.#parts = parts
  }

  /** Undefined if any of them is nowhere. */
  async bodies(
    page: Page,
    ids: BlockId[],
    signal: AbortSignal | undefined,
  ): Promise<Uint8Array[] | undefined> {
    const { record, contents, shared } = page
    const unknown = ids.find((id) => id !== contents.snapshot && !entryOf(contents, id))
    if (unknown) throw new W2mError('not-found', `the page has no block ${unknown}`)
    const bodies = await this.#gather({ ids, record, outlines: contents.outlines }, shared, signal)
    return ids.every((id) => bodies.has(id)) ? ids.map((id) => bodies.get(id) as Uint8Array) : undefined
  }

  /** Gets the outlines that did not come with the record, a level at a time. Undefined if one is nowhere. */
  async contents(snapshot: SnapshotId, { record, rows, shared }: PageCopy): Promise<Contents | undefined> {
    const known = new Map(rows.map((row) => [row.id, row]))
    for (;;) {
      const contents = readContents(snapshot, [...known.values()])
      if (!('missing' in contents)) return contents
      const bodies = await this.#gather({ ids: contents.missing, record, outlines: known }, shared, undefined)
      if (bodies.size < contents.missing.length) return undefined
      for (const [id, body] of bodies) known.set(id, { id, body })
    }
  }

  /** A snapshot's root outline, if the record that it is held under passes `vouches`. */
  async findSnapshot(
    snapshot: SnapshotId,
    vouches: (record: PageRecord) => boolean,
    signal: AbortSignal | undefined,
  ): Promise<PageCopy | undefined> {
    const held = this.#parts.replicas.findSnapshot(snapshot)
    if (held) return vouches(held.record) ? held : undefined
    const root = await this.findRow(snapshot, signal)
    return root && vouches(root.record) ? { ...root, contents: undefined, stale: false } : undefined
  }

  async findRow(id: BlockId, signal: AbortSignal | undefined): Promise<ProvenRow | undefined> {
    const { store, replicas } = this.#parts
    const held = replicas.proven([id])
    const lease = held.at(-1)?.id === id && replicas.attempt(() => store.lease(snapshotOf(id)))
    if (lease) {
      replicas.noteRead(snapshotOf(id))
      return provenRow(lease.record, held, 'store')
    }
    const search = new RowSearch(this.#parts, { ids: [id] })
    if (!(await search.run(signal)) || !search.record) return undefined
    const rows = [...ancestorsOf(id), id].map((step) => ({
      id: step,
      body: search.rows.get(step) as Uint8Array,
    }))
    return provenRow(search.record, rows, 'peer')
  }

  /** A row of a page that is at hand. `read` gets blocks of that page. */
  async below(page: Page, id: BlockId, read: (ids: BlockId[]) => Promise<Uint8Array[]>): Promise<ProvenRow> {
    const ids = [...ancestorsOf(id), id]
    const { memory, replicas } = this.#parts
    const isInMemory = page.contents.outlines.has(id) || memory.body(id) !== undefined
    const source = isInMemory ? 'memory' : replicas.idsOf(snapshotOf(id)).has(id) ? 'store' : 'peer'
    const bodies = await read(ids)
    const rows = ids.map((step, index) => ({ id: step, body: bodies[index] as Uint8Array }))
    return { record: page.record, rows, shared: page.shared, source, finalUrl: page.contents.head.url }
  }

  async #gather(
    wanted: Wanted,
    shared: boolean,
    signal: AbortSignal | undefined,
  ): Promise<Map<BlockId, Uint8Array>> {
    const { memory, replicas } = this.#parts
    const bodies = new Map<BlockId, Uint8Array>()
    for (const id of wanted.ids) {
      const body = wanted.outlines?.get(id)?.body ?? memory.body(id) ?? replicas.row(id)
      if (body) bodies.set(id, body)
    }
    const ids = [...new Set(wanted.ids)].filter((id) => !bodies.has(id))
    if (ids.length === 0 || !shared) return bodies
    const search = new RowSearch(this.#parts, { ...wanted, ids })
    await search.run(signal)
    const rows = ids.flatMap((id) =>
      search.rows.has(id) ? { id, body: search.rows.get(id) as Uint8Array } : [],
    )
    memory.keepBodies(rows)
    for (const { id, body } of rows) bodies.set(id, body)
    return bodies
  }
}

function provenRow(record: PageRecord, rows: Row[], source: Source): ProvenRow {
  const { head } = decodeOutline((rows[0] as Row).body, true)
  return { record, rows, shared: true, source, finalUrl: head?.url ?? record.url }
}
