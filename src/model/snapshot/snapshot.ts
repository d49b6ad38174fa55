import { digestOf } from './digest.ts'
import { type BlockId, childId, MAX_CHILDREN, MAX_LEVELS, type SnapshotId } from './ids.ts'
import { type Label, labelIn } from './label.ts'
import {
  type Child,
  encodeOutline,
  type Head,
  MAX_LABEL_CHARS,
  MAX_TITLE_CHARS,
  type Role,
} from './outline.ts'

/** A row of the Blocks Table: an outline, a block's HTML in UTF-8, or an image. */
export interface Row {
  id: BlockId
  body: Uint8Array
}

/** A page's whole tree. Each outline comes before the rows below it. */
export interface Snapshot {
  id: SnapshotId
  rows: Row[]
}

/** A part of a page before it has an ID. */
export type Piece = Label & { role: Role } & ({ body: string | Uint8Array } | { children: Piece[] })

interface Sealed {
  child: Child
  body: Uint8Array
  below: Sealed[]
}

/** Levels that pieces may use. The rest are kept for grouping more children than an outline holds. */
const MAX_PIECE_LEVELS = MAX_LEVELS / 2

const utf8 = new TextEncoder()

/** Hashes pieces, in the page's order, into a tree. Any number of children and levels is taken. */
export function buildSnapshot(head: Head, pieces: Piece[]): Snapshot {
  const below = sealAll(pieces, 1)
  const body = encodeOutline({
    head: { ...head, title: shorten(head.title, MAX_TITLE_CHARS) },
    children: below.map(({ child }) => child),
  })
  const id = digestOf(body) as SnapshotId
  const rows: Row[] = [{ id, body }]
  addRows(id, below, rows)
  return { id, rows }
}

function sealAll(pieces: Piece[], level: number): Sealed[] {
  const tooDeep = level >= MAX_PIECE_LEVELS || (level > 1 && pieces.length > MAX_CHILDREN)
  const flat = tooDeep || pieces.length > MAX_CHILDREN ** 2 ? pieces.flatMap(leavesOf) : pieces
  let sealed = flat.map((piece) => seal(piece, level))
  while (sealed.length > MAX_CHILDREN) sealed = group(sealed)
  return sealed
}

export function leavesOf(piece: Piece): Array<Extract<Piece, { body: unknown }>> {
  return 'children' in piece ? piece.children.flatMap(leavesOf) : [piece]
}

function seal(piece: Piece, level: number): Sealed {
  const label = labelIn({ ...piece, label: shorten(piece.label, MAX_LABEL_CHARS) })
  if ('children' in piece) return sealOutline(piece.role, label, sealAll(piece.children, level + 1))
  const body = typeof piece.body === 'string' ? utf8.encode(piece.body) : piece.body
  return {
    child: { role: piece.role, ...label, bytes: body.length, digest: digestOf(body) },
    body,
    below: [],
  }
}

function sealOutline(role: Role, label: Label, below: Sealed[]): Sealed {
  const children = below.map(({ child }) => child)
  const body = encodeOutline({ children })
  const bytes = children.reduce((sum, child) => sum + child.bytes, 0)
  return { child: { role, ...label, bytes, digest: digestOf(body), outline: true }, body, below }
}

/** Gathers runs of even length under outlines, each named after its first child. */
function group(sealed: Sealed[]): Sealed[] {
  const length = Math.ceil(sealed.length / Math.ceil(sealed.length / MAX_CHILDREN))
  const groups: Sealed[] = []
  for (let start = 0; start < sealed.length; start += length) {
    const run = sealed.slice(start, start + length)
    const { child } = run[0] as Sealed
    groups.push(sealOutline(child.role, labelIn(child), run))
  }
  return groups
}

function addRows(parent: BlockId, sealed: Sealed[], rows: Row[]): void {
  sealed.forEach(({ body, below }, index) => {
    const id = childId(parent, index)
    rows.push({ id, body })
    addRows(id, below, rows)
  })
}

export function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text.toWellFormed()
  return `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`.toWellFormed()
}
