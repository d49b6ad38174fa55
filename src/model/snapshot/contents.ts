import { W2mError } from '../errors.ts'
import { digestOf } from './digest.ts'
import { type BlockId, childId, isBlockId, parentOf, type SnapshotId } from './ids.ts'
import { type Child, decodeOutline, type Head, type Outline } from './outline.ts'
import type { Row } from './snapshot.ts'

/** A child of an outline, with the ID that its place gives it. */
export interface Entry extends Child {
  id: BlockId
}

/** All the outlines of a snapshot, checked: everything about a page but the blocks themselves. */
export interface Contents {
  snapshot: SnapshotId
  head: Head
  /** The blocks, in the page's order. */
  leaves: Entry[]
  /** Each outline's row and children, by its ID. An outline comes before those below it. */
  outlines: Map<BlockId, { body: Uint8Array; entries: Entry[] }>
}

/** Outlines may repeat one digest, so a few bytes could otherwise name billions of rows. */
export const MAX_SNAPSHOT_ROWS = 40_000

/**
 * Checks rows against their IDs, the one place where that is done. Each row must come after the
 * outlines above it. Gives the outlines among them, decoded.
 */
export function checkRows(rows: Iterable<Row>): Map<BlockId, Outline> {
  const outlines = new Map<BlockId, Outline>()
  for (const { id, body } of rows) {
    const child = childAt(id, outlines)
    if (!child && parentOf(id))
      throw new W2mError('bad-message', `row ${id} came without the outline above it`)
    if (digestOf(body) !== (child ? child.digest : id)) {
      throw new W2mError('bad-message', `row ${id} does not match its digest`)
    }
    if (!child || child.outline) outlines.set(id, decodeOutline(body, !child))
  }
  return outlines
}

/** What the outline above a row says of it. The root has none, and its ID is its digest. */
export function childAt(id: BlockId, outlines: Map<BlockId, Outline>): Child | undefined {
  const parent = parentOf(id)
  return parent && outlines.get(parent)?.children[Number(id.slice(parent.length + 1)) - 1]
}

/** Checks `rows` and reads the tree from them. Gives the IDs of the outlines that are missing, if any are. */
export function readContents(snapshot: SnapshotId, rows: Row[]): Contents | { missing: BlockId[] } {
  const decoded = checkRows(rows)
  const head = decoded.get(snapshot)?.head
  if (head === undefined) return { missing: [snapshot] }
  const bodies = new Map(rows.map(({ id, body }) => [id, body]))
  const contents: Contents = { snapshot, head, leaves: [], outlines: new Map() }
  const missing: BlockId[] = []

  const visit = (id: BlockId): void => {
    const outline = decoded.get(id)
    if (outline === undefined) return void missing.push(id)
    const entries = outline.children.map((child, index) => ({ ...child, id: childId(id, index) }))
    contents.outlines.set(id, { body: bodies.get(id) as Uint8Array, entries })
    const count = contents.leaves.length + contents.outlines.size + missing.length
    if (count > MAX_SNAPSHOT_ROWS || entries.some((entry) => !isBlockId(entry.id))) {
      throw new W2mError(
        'too-large',
        `the page has more than ${MAX_SNAPSHOT_ROWS} blocks, or too many levels`,
      )
    }
    for (const entry of entries) {
      if (entry.outline) visit(entry.id)
      else contents.leaves.push(entry)
    }
  }
  visit(snapshot)
  return missing.length > 0 ? { missing } : contents
}

/** The contents of a snapshot whose outlines are all among its rows. */
export function contentsOf({ id, rows }: { id: SnapshotId; rows: Row[] }): Contents {
  const contents = readContents(id, rows)
  if ('missing' in contents) throw new W2mError('bad-message', `outline ${contents.missing[0]} is missing`)
  return contents
}

export function entryOf(contents: Contents, id: BlockId): Entry | undefined {
  const parent = parentOf(id)
  return parent && contents.outlines.get(parent)?.entries.find((entry) => entry.id === id)
}

export function outlineRows(contents: Contents): Row[] {
  return Array.from(contents.outlines, ([id, { body }]) => ({ id, body }))
}

/** Main content first, then the rest in the page's order. The first screen shows the first of these. */
export function readingOrder({ leaves }: Contents): Entry[] {
  return [...leaves.filter(({ role }) => role === 'main'), ...leaves.filter(({ role }) => role !== 'main')]
}
