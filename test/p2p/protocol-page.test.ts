import { readFileSync } from 'node:fs'
import * as lengthPrefixed from 'it-length-prefixed'
import { expect, test } from 'vitest'
import { contentsOf } from '../../src/model/snapshot/contents.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { Identity, verifyRecord } from '../../src/p2p/membership/identity.ts'
import { PROTOCOL } from '../../src/p2p/peers/connections.ts'
import { encodeFrame, encodeValue, KIND } from '../../src/p2p/rpc/frames.ts'

const page = readFileSync(new URL('../../docs/protocol.md', import.meta.url), 'utf8')
const [root, statement, signature] = Array.from(page.matchAll(/```\w*\n(.*?)\n```/gs), (match) => match[1])

test('the outline, IDs and record in the docs are those that a node makes', () => {
  const snapshot = buildSnapshot(JSON.parse(root).head, [{ role: 'main', label: 'Hi', body: '<p>Hello</p>' }])
  expect(Buffer.from(snapshot.rows[0].body).toString()).toBe(root)
  expect(page).toContain(`the block is \`${contentsOf(snapshot).leaves[0].id}\``)

  const signed = { text: statement, signature: Buffer.from(signature.replace('\n', ''), 'hex') }
  expect(verifyRecord(signed).snapshot).toBe(snapshot.id)
  expect(new Identity(Buffer.alloc(32, 1)).sign(JSON.parse(statement)).signed).toEqual(signed)
})

test('the frames in the docs are those that go on the wire', () => {
  expect(page).toContain(`\`${PROTOCOL}\``)
  const examples = [...page.matchAll(/^\| (request|reply|error) `(.*)` \| `(.*)` \|$/gm)]
  expect(examples).toHaveLength(3)
  const sent = examples.map(([, kind, json]) => {
    const frame = encodeFrame({
      kind: KIND[kind],
      id: 7,
      priority: 'reader',
      chunk: encodeValue(JSON.parse(json)),
    })
    return Buffer.from(lengthPrefixed.encode.single(frame).subarray()).toString('hex')
  })
  expect(sent).toEqual(examples.map((match) => match[3].replaceAll(' ', '')))
})
