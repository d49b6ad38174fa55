import { hash } from 'node:crypto'
import { deflateRawSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { digestOf } from '../../../src/model/snapshot/digest.ts'
import { Identity } from '../../../src/p2p/membership/identity.ts'
import { profileSchema } from '../../../src/p2p/peers/profile.ts'
import { DICTIONARY } from '../../../src/p2p/rpc/dictionary.ts'
import {
  decodeFrame,
  decodeValue,
  deflate,
  encodeFrame,
  encodeValue,
  inflate,
  KIND,
  parseMessage,
} from '../../../src/p2p/rpc/frames.ts'
import { hello } from '../../../src/p2p/rpc/link-operations.ts'
import * as messages from '../../../src/replication/messages.ts'

const SCHEMAS = [
  profileSchema,
  hello.reply,
  ...Object.values(messages).flatMap(({ request, reply }) => (request ? [request, reply] : [])),
]

/** The code of the error that `work` throws, if any. */
function faultOf(work) {
  try {
    work()
    return 'none'
  } catch (error) {
    return error.code ?? error
  }
}

test('a frame reads back as it was written', () => {
  const frame = fc.record({
    kind: fc.constantFrom(...Object.values(KIND)),
    id: fc.integer({ min: 0, max: 0xffff }),
    priority: fc.constantFrom('reader', 'background'),
    wantsAck: fc.boolean(),
    isDeflated: fc.boolean(),
    more: fc.constant(false),
    chunk: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  })
  fc.assert(
    fc.property(frame, (sent) => void expect(decodeFrame(encodeFrame(sent))).toEqual({ ...sent })),
    { seed: 31 },
  )
})

test('any bytes are decoded or refused as a bad message', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 64 }), (bytes) => {
      expect(['none', 'bad-message']).toContain(faultOf(() => decodeFrame(bytes)))
      expect(['none', 'bad-message']).toContain(faultOf(() => decodeValue(bytes)))
    }),
    { seed: 32, numRuns: 3000 },
  )
})

test('a sound message with bytes changed or cut off is read or refused, by every schema', () => {
  const id = 'a'.repeat(32)
  const record = { text: '{}', signature: new Uint8Array(64) }
  const bundle = { record, ownsRecord: true, leaseMs: 1, ids: [id], rows: [{ id, body: Uint8Array.of(1) }] }
  const sound = encodeValue({
    url: 'http://a.example/',
    variant: '',
    mode: 'read',
    ...bundle,
    bundles: [bundle],
  })
  expect(parseMessage(messages.putOp.request, decodeValue(sound)).bundles[0].rows[0].id).toBe(id)
  const changes = fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255)), { maxLength: 3 })
  fc.assert(
    fc.property(changes, fc.option(fc.nat(sound.length), { freq: 2, nil: undefined }), (edits, length) => {
      const bytes = Uint8Array.from(sound)
      for (const [at, value] of edits) bytes[at] = value
      for (const schema of SCHEMAS) {
        const fault = faultOf(() => parseMessage(schema, decodeValue(bytes.subarray(0, length))))
        expect(['none', 'bad-message']).toContain(fault)
      }
    }),
    { seed: 33, numRuns: 400 },
  )
})

test('deep nesting, a flood of items and a length that lies are each refused with the cause', () => {
  expect(() => decodeValue(Buffer.alloc(100_000, 0x81))).toThrow('nested too deeply')
  const flood = Buffer.concat([Buffer.from('9a00200000', 'hex'), Buffer.alloc(0x200000, 0x80)])
  expect(() => decodeValue(flood)).toThrow('more than 500000 items')
  expect(() => decodeValue(Buffer.from('5affffffff00', 'hex'))).toThrow('not enough data')
})

test('a "__proto__" key stays a key', () => {
  const value = decodeValue(encodeValue(new Map([['__proto__', { mode: 'read' }]])))
  expect(value.mode).toBeUndefined()
})

test('the dictionary takes a third off a record on its way to an owner', () => {
  const snapshot = digestOf('a page')
  const claim = { url: 'https://example.org/news/1', variant: '', fetchedAt: 1798563832694, snapshot }
  const { signed } = new Identity(new Uint8Array(32)).sign({
    ...claim,
    freshUntil: 1798567432694,
    sourceBytes: 23563,
  })
  const bundle = { record: signed, ownsRecord: false, leaseMs: 2592000000, rows: [{ id: snapshot }] }
  const body = encodeValue(['put', { bundles: [bundle] }])
  expect(deflate(body).length).toBeLessThan((2 / 3) * deflateRawSync(body).length)
  expect(inflate(deflate(body))).toEqual(Buffer.from(body))
})

test('the dictionary is that of protocol 2.0.0, since peers with another could not read each other', () => {
  expect(hash('sha1', DICTIONARY)).toBe('ebae04fbeb815af55874bf2ccfc94b2165bed800')
})
