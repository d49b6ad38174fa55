import { randomBytes } from 'node:crypto'
import { multiaddr } from '@multiformats/multiaddr'
import { pino } from 'pino'
import { expect, onTestFinished, test } from 'vitest'
import { createHost } from '../../../src/p2p/host.ts'
import { Identity } from '../../../src/p2p/membership/identity.ts'
import { Meter } from '../../../src/usage/meter.ts'
import { startTestNetwork } from '../../support/network.ts'

const FIRST_PROTOCOL = '/w2m/blocks/1.0.0'

test.each(['dials', 'is dialled'])(
  'a peer of the first release that %s is named, once, and is no peer',
  async (how) => {
    const settings = { listen: ['/ip4/127.0.0.1/tcp/0'], announce: [], keepsToLoopback: true }
    const old = await createHost(
      new Identity(randomBytes(32)).privateKey,
      new Meter({ clock: Date }, {}),
      settings,
    )
    await old.handle(FIRST_PROTOCOL, () => {})
    await old.start()
    const net = await startTestNetwork({ size: 0 })
    onTestFinished(() => Promise.all([net.stop(), old.stop()]))

    const lines = []
    const log = pino({ level: 'warn' }, { write: (line) => lines.push(line) })
    const node = await net.add({ bootstrap: how === 'dials' ? [] : old.getMultiaddrs().map(String) }, { log })
    for (let count = 0; how === 'dials' && count < 2; count++) {
      await old.dialProtocol(multiaddr(node.network.addresses()[0]), FIRST_PROTOCOL).catch(() => {})
      await expect.poll(() => old.getConnections()).toEqual([])
    }

    const id = old.peerId.toString()
    await expect
      .poll(() => lines)
      .toEqual([expect.stringMatching(`${id} at /ip4/127.0.0.1/tcp/\\d+ is too old`)])
    const status = await (await fetch(`${node.url}/api/status`)).json()
    expect(status).toMatchObject({ peers: 0, details: { outdatedPeers: [{ id }] } })
    expect(await (await fetch(`${node.url}/status`)).text()).toMatch(new RegExp(`too old.*${id}`, 's'))
  },
)
