import { peerIdFromString } from '@libp2p/peer-id'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { resolveSettings } from '../../../src/node/settings.ts'
import { Identity } from '../../../src/p2p/membership/identity.ts'
import { isPeerId } from '../../../src/p2p/peers/peer-id.ts'

function libp2pReads(text: string): boolean {
  try {
    return peerIdFromString(text).type === 'Ed25519'
  } catch {
    return false
  }
}

test('a peer ID passes, and one with a changed letter only if libp2p reads it too', () => {
  const seed = fc.uint8Array({ minLength: 32, maxLength: 32 })
  fc.assert(
    fc.property(
      seed,
      fc.integer({ min: 7, max: 12 }),
      fc.constantFrom(...'019AJSZalz_'),
      (bytes, at, letter) => {
        const { peerId } = new Identity(bytes)
        const changed = peerId.slice(0, at) + letter + peerId.slice(at + 1)
        expect([isPeerId(peerId), isPeerId(changed)]).toEqual([true, libp2pReads(changed)])
      },
    ),
    { seed: 7, numRuns: 300 },
  )
})

test('a setting that only looks like a peer ID is refused with its name', () => {
  const lookalike = `12D3KooW${'z'.repeat(44)}`
  expect(() => resolveSettings({ trust: lookalike })).toThrow(/^trust: .* is not "any" or a peer ID/)
  expect(() => resolveSettings({ bootstrap: `/ip4/127.0.0.1/tcp/1/p2p/${lookalike}` })).toThrow('mistyped')
})
