import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadIdentity } from '../../../src/node/data-folder.ts'
import { Identity, verifyRecord } from '../../../src/p2p/membership/identity.ts'
import { formatNetworkKey, makeNetworkKey, readNetworkKey } from '../../../src/p2p/membership/network-key.ts'
import { Trust } from '../../../src/p2p/membership/trust.ts'
import { tempFolder } from '../../support/folder.ts'

const [ann, bob, eve] = [1, 2, 3].map((fill) => new Identity(Buffer.alloc(32, fill)))
const claim = {
  url: 'http://a.example/',
  variant: '',
  snapshot: 'a'.repeat(32),
  fetchedAt: 1,
  freshUntil: 2,
  sourceBytes: 3,
}

test('a record names its signer, and fails if a word of it or its signer is changed', () => {
  const { signed } = ann.sign(claim)
  expect(verifyRecord(signed)).toMatchObject({ ...claim, signer: ann.peerId })
  for (const text of [
    signed.text.replace('a.example', 'b.example'),
    signed.text.replace(ann.peerId, bob.peerId),
  ]) {
    expect(() => verifyRecord({ ...signed, text })).toThrow('does not match its signature')
  }
  expect(() => verifyRecord({ ...signed, text: signed.text.replace(ann.peerId, 'me') })).toThrow(
    'not the peer ID',
  )
  expect(() => verifyRecord({ ...signed, signature: new Uint8Array(3) })).toThrow(
    'does not match its signature',
  )
})

test('a closed network believes every signer until it names some', () => {
  expect(new Trust(ann.peerId, true, { trust: [] }).signers()).toBeUndefined()
  const narrowed = new Trust(ann.peerId, true, { trust: [bob.peerId] })
  expect([ann, bob, eve].map(({ peerId }) => narrowed.believes(peerId))).toEqual([true, true, false])
})

test('"any" covers pages and images, but never a site', () => {
  const trust = new Trust(ann.peerId, false, { trust: ['any'] })
  expect(trust.believes(eve.peerId)).toBe(true)
  expect(trust.signers()).toBeUndefined()
  expect(trust.knows(eve.peerId)).toBe(false)
})

test('a key file reads the same with a BOM and CRLF, in capitals, or as bare digits', () => {
  const key = Uint8Array.from(makeNetworkKey())
  const text = formatNetworkKey(key)
  const digits = text.trim().slice(-64)
  const files = {
    text,
    windows: `\ufeff${text.replaceAll('\n', '\r\n')}`,
    capitals: digits.toUpperCase(),
    short: digits.slice(1),
  }
  const folder = tempFolder(files)
  for (const name of ['text', 'windows', 'capitals'])
    expect(Uint8Array.from(readNetworkKey(join(folder, name)))).toEqual(key)
  expect(() => readNetworkKey(join(folder, 'short'))).toThrow('is not a network key')
})

test('a folder keeps its identity for its owner alone, and a damaged or newer one is refused untouched', () => {
  const folder = tempFolder()
  const path = join(folder, 'identity.json')
  expect(loadIdentity(folder).peerId).toBe(loadIdentity(folder).peerId)
  expect(statSync(path).mode & 0o077).toBe(0)
  const fields = JSON.parse(readFileSync(path, 'utf8'))
  for (const [change, message] of [
    [{ seed: '0'.repeat(64) }, 'is damaged'],
    [{ version: 2 }, 'newer version'],
  ]) {
    const text = JSON.stringify({ ...fields, ...change })
    writeFileSync(path, text)
    expect(() => loadIdentity(folder)).toThrow(message)
    expect(readFileSync(path, 'utf8')).toBe(text)
  }
})
