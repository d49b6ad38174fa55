import { W2mError } from '../model/errors.ts'
import { digestOf } from '../model/snapshot/digest.ts'
import { ancestorsOf, type BlockId, childId, snapshotOf } from '../model/snapshot/ids.ts'
import { decodeOutline } from '../model/snapshot/outline.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import { BATCH_UNPACKED_BYTES, type Bundle } from './messages.ts'
import type { PackedRow, SentRow } from './packed-rows.ts'
import { checkSnapshotOf } from './page-copy.ts'
import type { Assignment, ReplicaStore } from './replica-store.ts'

/** A row whose outline is known, and whose body is not. */
export interface Lack {
  id: BlockId
  digest: string
  isOutline: boolean
  /** As the outline states it. */
  bytes: number
}

const USUAL_OUTLINE_BYTES = 2000

/** Takes in one bundle from the root down. Each body comes from the message, from this node, or last from the sender. */
export class Intake {
  /** What only the sender has. */
  lacks: Lack[] = []
  /** How many rows were new here. */
  added = 0
  readonly owed: Set<BlockId>
  readonly #wanted: Set<BlockId>
  readonly #held: Set<BlockId>
  readonly #given = new Map<BlockId, PackedRow>()
  readonly #outlines = new Map<BlockId, PackedRow>()
  readonly #next: Lack[] = []

  constructor(
    readonly assignment: Assignment,
    rows: Bundle['rows'],
    unpack: (row: SentRow) => PackedRow,
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
  ) {
    const { snapshot } = assignment.record
    const ids = rows.map(({ id }) => id)
    checkSnapshotOf(ids, snapshot)
    this.owed = new Set(rows.flatMap(({ id, spare }) => (spare ? [] : id)))
    this.#wanted = new Set(ids.flatMap((id) => [...ancestorsOf(id), id]))
    this.#held = replicas.idsOf(snapshot)
    for (const { id, body, encoding } of rows) if (body) this.#given.set(id, unpack({ id, body, encoding }))
    if (snapshot !== null && ids.length > 0)
      this.#next.push({ id: snapshot, digest: snapshot, isOutline: true, bytes: USUAL_OUTLINE_BYTES })
  }

  /** `advance` has more to do without a word from the sender. */
  get isReady(): boolean {
    return this.#next.length > 0
  }

  get isWhole(): boolean {
    return this.#wanted.size === 0
  }

  /** Looks again for what was lacking, among `arrived` too. */
  retry(arrived: Map<string, PackedRow>): void {
    for (const lack of this.lacks.splice(0)) {
      const row = arrived.get(lack.digest)
      if (row) this.#given.set(lack.id, { ...row, id: lack.id })
      this.#next.push(lack)
    }
  }

  /** Gives the next new rows, checked, each after the outlines above it. Throws `bad-message`. */
  advance(): PackedRow[] {
    const rows = new Map<BlockId, PackedRow>()
    for (let bytes = 0; bytes < BATCH_UNPACKED_BYTES && this.isReady; ) {
      const lack = this.#next.shift() as Lack
      const { id, isOutline } = lack
      const isHeld = this.#held.has(id)
      const row = isHeld && !isOutline ? undefined : this.#find(lack)
      if (row === undefined && (isOutline || !isHeld)) {
        this.lacks.push(lack)
        continue
      }
      this.#wanted.delete(id)
      if (row === undefined) continue
      bytes += row.body.length
      if (isOutline) this.#open(row)
      if (isHeld) continue
      this.added++
      for (const above of ancestorsOf(id)) rows.set(above, this.#outlines.get(above) as PackedRow)
      rows.set(id, row)
    }
    return [...rows.values()]
  }

  #find({ id, digest }: Lack): PackedRow | undefined {
    const given = this.#given.get(id)
    this.#given.delete(id)
    if (given && digestOf(given.body) !== digest)
      throw new W2mError('bad-message', `row ${id} does not match its digest`)
    return given ?? this.replicas.rowOfDigest(id, digest) ?? this.#justRead(id)
  }

  /** An owner that was the page's gateway has some of it in memory. An unshared page must never reach the disk. */
  #justRead(id: BlockId): PackedRow | undefined {
    const page = this.memory.pageAt(snapshotOf(id))
    const body = page?.shared ? (page.contents.outlines.get(id)?.body ?? this.memory.body(id)) : undefined
    return body && { id, body }
  }

  #open(outline: PackedRow): void {
    this.#outlines.set(outline.id, outline)
    const { children } = decodeOutline(outline.body, outline.id === this.assignment.record.snapshot)
    for (const [index, { digest, outline: isOutline = false, bytes }] of children.entries()) {
      const id = childId(outline.id, index)
      if (this.#wanted.has(id))
        this.#next.push({ id, digest, isOutline, bytes: isOutline ? USUAL_OUTLINE_BYTES : bytes })
    }
  }
}
