import fc from 'fast-check'
import { expect, test } from 'vitest'
import { W2mError } from '../../../src/model/errors.ts'
import { parsePageUrl } from '../../../src/model/page-url.ts'
import { decodeStatement } from '../../../src/model/record.ts'
import { checkRows, contentsOf, readContents } from '../../../src/model/snapshot/contents.ts'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { ancestorsOf, isBlockId, MAX_CHILDREN, parseBlockId } from '../../../src/model/snapshot/ids.ts'
import { decodeOutline, encodeOutline, ROLES } from '../../../src/model/snapshot/outline.ts'
import { buildSnapshot } from '../../../src/model/snapshot/snapshot.ts'

const head = {
  url: 'http://a.example/',
  engine: '1',
  kind: 'page',
  title: 'A',
  language: '',
  direction: 'ltr',
}
const named = { role: fc.constantFrom(...ROLES), label: fc.string({ unit: 'binary', maxLength: 100 }) }
const { piece } = fc.letrec((tie) => ({
  piece: fc.oneof(
    { maxDepth: 6, depthSize: 'large' },
    fc.record({ ...named, body: fc.string() }),
    fc.record({ ...named, children: fc.array(tie('piece'), { maxLength: 4 }) }),
  ),
}))
const pieces = fc.array(piece, { maxLength: 70, size: 'max' })
const bodiesOf = (all) => all.flatMap((one) => (one.children ? bodiesOf(one.children) : [one.body]))
const seeded = { seed: 11, numRuns: 40 }

test('a snapshot gives back its pieces in order, however many and however deep', () => {
  fc.assert(
    fc.property(pieces, (all) => {
      const snapshot = buildSnapshot(head, all)
      const { leaves, outlines } = contentsOf(snapshot)
      const rows = new Map(snapshot.rows.map(({ id, body }) => [id, Buffer.from(body).toString()]))
      expect(leaves.map(({ id }) => rows.get(id))).toEqual(bodiesOf(all))
      expect([...rows.keys()].every(isBlockId)).toBe(true)
      expect([...outlines.values()].every(({ entries }) => entries.length <= MAX_CHILDREN)).toBe(true)
    }),
    seeded,
  )
})

test('a change to any byte of any row is noticed', () => {
  fc.assert(
    fc.property(pieces, fc.nat(), fc.nat(), (all, row, byte) => {
      const { rows } = buildSnapshot(head, all)
      const filled = rows.filter(({ body }) => body.length > 0)
      const { body } = filled[row % filled.length]
      body[byte % body.length] ^= 1
      expect(() => checkRows(rows)).toThrow('does not match its digest')
    }),
    seeded,
  )
})

test('a block is proven by the outlines above it alone, and not without them', () => {
  const many = Array.from({ length: 100 }, (_, n) => ({ role: 'main', label: '', body: `<p>${n}</p>` }))
  const { rows } = buildSnapshot(head, many)
  const last = rows.at(-1)
  const above = rows.filter(({ id }) => ancestorsOf(last.id).includes(id))
  expect(checkRows([...above, last]).size).toBe(2)
  expect(() => checkRows([above[0], last])).toThrow('without the outline above it')
})

test('outlines that name a million rows in a few bytes are refused', () => {
  const levels = [encodeOutline({ children: [] })]
  const child = () => ({ role: 'main', label: '', bytes: 0, digest: digestOf(levels[0]), outline: true })
  for (let level = 0; level < 3; level++) levels.unshift(encodeOutline({ children: Array(32).fill(child()) }))
  const root = encodeOutline({ head, children: Array(32).fill(child()) })
  const rows = [{ id: digestOf(root), body: root }]
  for (const { id } of rows) {
    const depth = id.split('.').length - 1
    if (depth < 3) for (let n = 1; n <= 32; n++) rows.push({ id: `${id}.${n}`, body: levels[depth] })
  }
  expect(() => readContents(rows[0].id, rows)).toThrow('more than 40000 blocks')
})

test('any JSON is either an outline or a statement, or is refused as a bad message', () => {
  const fields = fc.dictionary(
    fc.constantFrom('head', 'children', 'url', 'variant', 'snapshot'),
    fc.jsonValue(),
  )
  fc.assert(
    fc.property(
      fc.oneof(
        fc.json(),
        fc.string(),
        fields.map((some) => JSON.stringify({ version: 1, ...some })),
      ),
      (text) => {
        expect(() => decodeOutline(Buffer.from(text), true)).toThrow(W2mError)
        expect(() => decodeStatement(text)).toThrow(W2mError)
      },
    ),
    { seed: 12, numRuns: 500 },
  )
})

test.each(['', 'abc', `${'a'.repeat(32)}.0`, `${'a'.repeat(32)}.33`, `${'a'.repeat(32)}.01`, 'A'.repeat(32)])(
  '"%s" is not a block ID',
  (text) => expect(() => parseBlockId(text)).toThrow('is not a block ID'),
)

test('an address loses its fragment, and is refused with the cause if it cannot be read', () => {
  expect(parsePageUrl('HTTP://Example.COM:80/a/../b#c')).toBe('http://example.com/b')
  expect(() => parsePageUrl('ftp://example.com/')).toThrow('only http and https')
  expect(() => parsePageUrl('http://me:secret@example.com/')).toThrow('user name or password')
  expect(() => parsePageUrl(`http://example.com/${'é'.repeat(2000)}`)).toThrow('longer than the limit')
  expect(() => parsePageUrl('nonsense')).toThrow('not a web address')
})
