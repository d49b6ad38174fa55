import { expect, onTestFinished, test } from 'vitest'
import { encodeStatement } from '../../../src/model/record.ts'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { tempFolder } from '../../support/folder.ts'
import { startTestNetwork } from '../../support/network.ts'

test('a node drops the sites’ pages in its store at the start, and keeps the portal’s', async () => {
  const network = await startTestNetwork({ size: 0 })
  onTestFinished(network.stop)
  const data = tempFolder()
  const before = await network.add({ data })
  const ids = ['site:1.abc', ''].map((variant) => {
    const body = Buffer.from(`of ${variant}`)
    const id = digestOf(body)
    const facts = { fetchedAt: 1, freshUntil: 2, sourceBytes: 0, signer: before.peerId }
    const statement = { url: 'http://example.test/', variant, snapshot: id, ...facts }
    const record = { ...statement, signed: { text: encodeStatement(statement), signature: Buffer.alloc(64) } }
    const sender = { sender: before.peerId, expiresAt: Date.now() + 1e6 }
    before.store.keepRows(record, [{ id, digest: id, body, isOutline: false }], null, sender)
    before.store.keepRecord(record, sender)
    return id
  })
  await before.crash()
  const { store } = await network.add({ data })
  expect(ids.map((id) => store.row(id) !== undefined)).toEqual([false, true])
  expect(store.stats().records).toBe(1)
})
