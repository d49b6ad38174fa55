import { expect, onTestFinished, test } from 'vitest'
import { startTestNetwork } from '../../support/network.ts'
import { counted } from '../../support/stories.ts'

test('at 1,500 ms and 256 kbit/s two nodes meet, and an open port is found open', async () => {
  const link = { roundTripMs: 1500, bytesPerSecond: 32_000 }
  const net = await startTestNetwork({ size: 2, link, overrides: { probesLoopback: true } })
  onTestFinished(() => net.stop())
  const [first, second] = net.nodes
  await expect.poll(() => second.network.reachability.reason).not.toContain('checking')
  await expect.poll(() => first.network.peers()[0].profile.owns).toBe(true)
  expect(second.network.reachability).toEqual({ owns: true, reason: 'peers can dial this node' })
  expect(net.nodes.map((node) => counted(node, 'peers_fallen_silent'))).toEqual([0, 0])
  expect(second.network.peers()[0].roundTripMs).toBeGreaterThanOrEqual(1500)
})
