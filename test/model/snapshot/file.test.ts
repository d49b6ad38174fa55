import fc from 'fast-check'
import { expect, test } from 'vitest'
import { contentsOf } from '../../../src/model/snapshot/contents.ts'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { buildFile, hasPieces, PIECE_BYTES, readFile } from '../../../src/model/snapshot/file.ts'
import { decodeOutline, encodeOutline } from '../../../src/model/snapshot/outline.ts'
import { headOf, listOf, noise } from '../../storage/support.ts'

async function fileOf(chunks) {
  const bodies = new Map()
  const id = await buildFile(headOf('file'), chunks, (body) => bodies.set(digestOf(body), body))
  const rowsBelow = (rowId, { digest, outline }) => [
    { id: rowId, body: bodies.get(digest) },
    ...(outline ? decodeOutline(bodies.get(digest), false).children : []).flatMap((child, index) =>
      rowsBelow(`${rowId}.${index + 1}`, child),
    ),
  ]
  const rows = rowsBelow(id, { digest: id, outline: true })
  return { id, rows, getRow: (wanted) => rows.find((row) => row.id === wanted)?.body }
}

test.each([0, 1, PIECE_BYTES, 32 * PIECE_BYTES, 32 * PIECE_BYTES + 1])(
  'a file of %i bytes is a sound snapshot, the same however its stream is cut',
  async (size) => {
    const bytes = noise(size, size)
    const file = await fileOf([bytes])
    expect((await fileOf([bytes.subarray(0, 7), bytes.subarray(7, 70_000), bytes.subarray(70_000)])).id).toBe(
      file.id,
    )
    expect(contentsOf(file).head).toMatchObject({ kind: 'file', size })
    expect(Buffer.concat(await listOf(readFile(file.id, file.getRow))).equals(bytes)).toBe(true)
  },
)

test('a range gives its bytes, and reads only its pieces', async () => {
  const bytes = noise(1, 70 * PIECE_BYTES + 5)
  const { id, getRow } = await fileOf([bytes])
  const place = fc
    .tuple(fc.nat(71), fc.integer({ min: -1, max: 1 }))
    .map(([n, by]) => Math.max(0, n * PIECE_BYTES + by))
  const check = async (one, other) => {
    const [start, end] = [Math.min(one, other), Math.max(one, other)]
    let reads = 0
    const parts = await listOf(readFile(id, (row) => ++reads && getRow(row), { start, end }))
    expect(Buffer.concat(parts).equals(bytes.subarray(start, end + 1))).toBe(true)
    expect(reads).toBeLessThanOrEqual((end - start) / PIECE_BYTES + 6)
  }
  await fc.assert(fc.asyncProperty(place, place, check), { seed: 1, numRuns: 50 })
})

test('a missing piece, a false size and a file that is only described are named', async () => {
  const { id, getRow } = await fileOf([noise(1, 100_000)])
  const read = (change) => listOf(readFile(id, (row) => (row in change ? change[row] : getRow(row))))
  await expect(read({ [`${id}.2`]: undefined })).rejects.toThrow('is not held')
  await expect(read({ [`${id}.2`]: noise(1, 5) })).rejects.toThrow('is not what its outline states')
  const described = { head: { ...headOf('file'), kind: 'file', size: 5 }, children: [] }
  expect(hasPieces(described)).toBe(false)
  await expect(read({ [id]: encodeOutline(described) })).rejects.toThrow('holds no file')
})
