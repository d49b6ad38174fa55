import fc from 'fast-check'
import { expect, test } from 'vitest'
import { KIND, MIN_CHUNK_BYTES } from '../../../src/p2p/rpc/frames.ts'
import { LinkEstimate } from '../../../src/p2p/rpc/link-estimate.ts'
import { SendQueue } from '../../../src/p2p/rpc/send-queue.ts'

test("every message leaves whole, and none of the background's while a reader's waits", () => {
  const message = fc.tuple(fc.constantFrom('reader', 'background'), fc.integer({ min: 1, max: 100_000 }))
  const property = fc.property(fc.array(message, { maxLength: 12 }), (messages) => {
    const link = new LinkEstimate(600)
    const queue = new SendQueue(link)
    for (const [id, [priority, bytes]] of messages.entries())
      queue.add({ kind: KIND.reply, id, priority, isDeflated: false, body: new Uint8Array(bytes) })
    const left = messages.map(([, bytes]) => bytes)
    while (queue.length > 0) {
      const frame = queue.next()
      if (frame === undefined) {
        expect(link.inFlightBytes).toBeGreaterThan(0)
        link.acknowledged()
        continue
      }
      left[frame.id] -= frame.chunk.length
      expect(frame.more).toBe(left[frame.id] > 0)
      if (frame.more) expect(frame.chunk.length).toBeGreaterThanOrEqual(MIN_CHUNK_BYTES)
      if (frame.priority === 'background') expect(queue.bytes.reader).toBe(0)
    }
    expect(left).toEqual(messages.map(() => 0))
  })
  fc.assert(property, { seed: 34 })
})
