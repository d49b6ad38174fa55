import { expect, test } from 'vitest'
import { buildListing } from '../../src/collections/listing/build.ts'
import { encodeEntry, encodeLeaf, hashOf } from '../../src/collections/listing/format.ts'
import { createLeafCache, Listing } from '../../src/collections/listing/listing.ts'
import { digestOf } from '../../src/model/snapshot/digest.ts'
import { encodeOutline } from '../../src/model/snapshot/outline.ts'
import { packHard, packQuickly } from '../../src/model/snapshot/packed-body.ts'
import { listOf } from '../storage/support.ts'
import { urlOf } from './support.ts'

const entryOf = (number, edition = 0) => ({
  kind: 'page',
  url: urlOf(`docs/page-${number}.html`),
  snapshot: digestOf(`${number} ${edition}`),
  savedAt: 1_700_000_000_000 + number * 997,
})
const many = (count) => Array.from({ length: count }, (_, number) => entryOf(number))

function open(bodies, children) {
  const root = encodeOutline({ children })
  bodies.set(digestOf(root), root)
  const read = []
  const source = async (wanted) => wanted.map(({ digest }) => read.push(digest) && bodies.get(digest))
  return { listing: new Listing(digestOf(root), source, createLeafCache()), bodies, read }
}

async function build(entries) {
  const sorted = entries.map((entry) => [hashOf(entry.url), encodeEntry(entry)]).sort((a, b) => a[0] - b[0])
  const range = (from, to, limit) =>
    sorted
      .filter(([hash]) => hash >= from && hash < to)
      .slice(0, limit < 0 ? undefined : limit)
      .map(([, text]) => text)
  const bodies = new Map()
  return open(bodies, await buildListing(range, (body) => bodies.set(digestOf(body), body)))
}

test('among 10,000 entries, a look-up, a change and a comparison each touch a few bodies', async () => {
  const entries = many(10_000)
  const old = await build(entries)
  expect(await old.listing.alike(entries[77].url)).toEqual([entries[77]])
  expect(old.read.length).toBeLessThanOrEqual(4)

  for (const next of [entries.with(5, entryOf(5, 1)), [...entries, entryOf(10_000)]]) {
    const { listing, bodies, read } = await build(next)
    const added = [...bodies].filter(([digest]) => !old.bodies.has(digest))
    const packed = added.reduce((sum, [, body]) => sum + packHard(packQuickly(body)).bytes.length, 0)
    expect(packed).toBeLessThan(4000)
    expect(await listOf(listing.changesSince(old.listing))).toHaveLength(1)
    expect(read.length).toBeLessThanOrEqual(5)
  }
})

test.each([
  [1, 1],
  [64, 65],
  [3, 3000],
  [3000, 40],
  [1000, 1100],
])('the changes from %i entries to %i are exactly those made', async (from, to) => {
  const before = many(from)
  const after = many(to).map((entry, number) => (number % 7 === 0 ? entryOf(number, 1) : entry))
  const expected = Array.from({ length: Math.max(from, to) }, (_, at) => ({
    before: before[at],
    after: after[at],
  }))
  const [older, newer] = [await build(before), await build(after)]
  const numberOf = (change) => Number(/\d+/.exec((change.after ?? change.before).url)[0])
  const changes = await listOf(newer.listing.changesSince(older.listing))
  expect(changes.sort((a, b) => numberOf(a) - numberOf(b))).toEqual(
    expected.filter((change) => change.before?.snapshot !== change.after?.snapshot),
  )
  expect(await listOf(newer.listing.entries())).toHaveLength(to)
})

test("a stranger's listing cannot repeat a leaf, overlap, or list other than web addresses", async () => {
  const read = (entries, labels) => {
    const leaf = encodeLeaf(entries.map(encodeEntry))
    const children = labels.map((label) => ({ role: 'list', label, bytes: 1, digest: digestOf(leaf) }))
    return listOf(open(new Map([[digestOf(leaf), leaf]]), children).listing.entries())
  }
  expect(await read(many(2), [''])).toHaveLength(2)
  await expect(read(many(1), ['0', '1'])).rejects.toThrow(/out of its place/)
  await expect(read(many(1), ['', '0'])).rejects.toThrow(/out of order/)
  await expect(read([entryOf(1), entryOf(1)], [''])).rejects.toThrow(/twice/)
  await expect(read([], [''])).rejects.toThrow(/empty/)
  await expect(read([{ ...entryOf(1), url: 'javascript:1' }], [''])).rejects.toThrow(/malformed/)
})
