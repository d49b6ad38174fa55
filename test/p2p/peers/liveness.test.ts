import { setImmediate as turn } from 'node:timers/promises'
import { afterEach, expect, test, vi } from 'vitest'
import { startTestNetwork, type TestNetwork } from '../../support/network.ts'

let net: TestNetwork
afterEach(async () => {
  await net.stop()
  vi.useRealTimers()
})

const MINUTE = 60_000

/** The nodes' timers and clocks follow real time, until `pass` puts them forward. */
async function start(size) {
  const toFake = ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance']
  vi.useFakeTimers({ toFake, shouldAdvanceTime: true, advanceTimeDelta: 5 })
  net = await startTestNetwork({ size, link: {}, overrides: { probesLoopback: true } })
}

/** Between steps the sockets are read until they are still, so no answer is late. */
async function pass(ms) {
  for (let passed = 0; passed < ms; passed += 2500) {
    vi.advanceTimersByTime(2500)
    for (let still = 0; still < 4; still++) {
      const before = net.links.traffic.bytes
      await turn()
      if (net.links.traffic.bytes !== before) still = -8
    }
  }
}

const peerCounts = () => net.nodes.map(({ network }) => network.peers().length)

// Three hours hold one probe of each port, the rarest job of a small network.
test('each of six idle nodes sends and gets under 1 MB a day, headers included', async () => {
  const size = 6
  await start(size)
  await pass(10 * MINUTE)
  const before = net.links.traffic.wireBytes
  await pass(3 * 60 * MINUTE)
  const bytesADay = (2 * 8 * (net.links.traffic.wireBytes - before)) / size
  expect(bytesADay).toBeGreaterThan(100_000)
  expect(bytesADay).toBeLessThan(1_000_000)
  expect(peerCounts()).toEqual(Array(size).fill(size - 1))
})

test('all learn of a frozen peer within three minutes, though only one watches it and no one reads', async () => {
  await start(6)
  await pass(10 * MINUTE)
  net.placeOf(net.nodes[2]).isFrozen = true
  await pass(2.5 * MINUTE)
  expect(peerCounts()).toEqual([4, 4, 0, 4, 4, 4])
})
