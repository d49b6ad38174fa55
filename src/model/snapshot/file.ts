import { W2mError } from '../errors.ts'
import { digestOf } from './digest.ts'
import { type BlockId, childId, MAX_CHILDREN, MAX_LEVELS, type SnapshotId } from './ids.ts'
import {
  type Child,
  decodeOutline,
  encodeOutline,
  type Head,
  MAX_TITLE_CHARS,
  type Outline,
} from './outline.ts'
import { shorten } from './snapshot.ts'

/** Two seconds at 256 kbit/s, which is all that a cut link loses. */
export const PIECE_BYTES = 64 * 1024
/** Its pieces and their outlines stay within the rows of a snapshot. */
export const MAX_FILE_BYTES = 2 * 1024 ** 3

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>
export type FileHead = Omit<Head, 'kind' | 'size'>

/** As in HTTP, `end` is the last byte. */
export interface ByteRange {
  start: number
  end: number
}

type GetRow = (id: BlockId) => Uint8Array | undefined | Promise<Uint8Array | undefined>

/** Cuts a stream into a snapshot of pieces. Each body goes to `put` and is then let go; the root comes last. */
export async function buildFile(
  head: FileHead,
  chunks: Chunks,
  put: (body: Uint8Array) => unknown,
): Promise<SnapshotId> {
  let children: Child[] = []
  let size = 0
  for await (const piece of piecesOf(chunks)) {
    size += piece.length
    if (size > MAX_FILE_BYTES)
      throw new W2mError('too-large', `${head.url} is over 2 GiB, the limit for a file`)
    await put(piece)
    children.push({ role: 'main', label: '', bytes: piece.length, digest: digestOf(piece) })
  }
  while (children.length > MAX_CHILDREN) {
    const groups: Child[] = []
    for (let start = 0; start < children.length; start += MAX_CHILDREN) {
      const run = children.slice(start, start + MAX_CHILDREN)
      const body = encodeOutline({ children: run })
      await put(body)
      groups.push({ role: 'main', label: '', bytes: bytesOf(run), digest: digestOf(body), outline: true })
    }
    children = groups
  }
  const title = shorten(head.title, MAX_TITLE_CHARS)
  const root = encodeOutline({ head: { ...head, title, kind: 'file', size }, children })
  await put(root)
  return digestOf(root) as SnapshotId
}

/** Whether a root outline holds its file. Otherwise it only describes one, which passes through from the origin. */
export function hasPieces({ head, children }: Outline): boolean {
  return head?.kind === 'file' && head.size === bytesOf(children)
}

/** Gives a file's bytes, and asks only for the rows in `range`. `getRow` has checked what it gives. */
export async function* readFile(
  snapshot: SnapshotId,
  getRow: GetRow,
  { start, end }: ByteRange = { start: 0, end: MAX_FILE_BYTES },
): AsyncGenerator<Uint8Array> {
  const need = async (id: BlockId): Promise<Uint8Array> => {
    const body = await getRow(id)
    if (body === undefined) throw new W2mError('not-found', `piece ${id} of the file is not held`)
    return body
  }
  async function* read(
    parent: BlockId,
    children: Child[],
    offset: number,
    level: number,
  ): AsyncGenerator<Uint8Array> {
    for (const [index, child] of children.entries()) {
      const [id, from] = [childId(parent, index), offset]
      offset += child.bytes
      if (child.bytes === 0 || offset <= start || from > end) continue
      const body = await need(id)
      const below = child.outline && decodeOutline(body, false).children
      if ((below ? bytesOf(below) : body.length) !== child.bytes || level > MAX_LEVELS) {
        throw new W2mError('bad-message', `piece ${id} of the file is not what its outline states`)
      }
      if (below) yield* read(id, below, from, level + 1)
      else yield body.subarray(Math.max(0, start - from), end + 1 - from)
    }
  }
  const root = decodeOutline(await need(snapshot), true)
  if (!hasPieces(root)) throw new W2mError('not-found', `snapshot ${snapshot} holds no file`)
  yield* read(snapshot, root.children, 0, 1)
}

async function* piecesOf(chunks: Chunks): AsyncGenerator<Uint8Array> {
  let piece = new Uint8Array(PIECE_BYTES)
  let filled = 0
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const part = chunk.subarray(at, at + PIECE_BYTES - filled)
      piece.set(part, filled)
      at += part.length
      filled += part.length
      if (filled < PIECE_BYTES) continue
      yield piece
      piece = new Uint8Array(PIECE_BYTES)
      filled = 0
    }
  }
  if (filled > 0) yield piece.subarray(0, filled)
}

function bytesOf(children: Child[]): number {
  return children.reduce((sum, { bytes }) => sum + bytes, 0)
}
