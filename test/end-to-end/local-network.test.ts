import { describe, expect, onTestFinished, test } from 'vitest'
import { runCommand, spawnCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { commandOn } from '../support/members.ts'
import { NAMESPACE_HINT, noNetworkNamespaces, startNamespace } from '../support/namespaces.ts'
import { testNode } from '../support/reading.ts'

const LISTEN = ['--listen', '/ip4/0.0.0.0/tcp/4080']

/** Asks for members as a stranger would, and prints every answer and every packet that names a peer. */
const STRANGER = `
  const mdns = require('multicast-dns')({ interface: '192.168.9.9', bind: '0.0.0.0' })
  mdns.on('packet', (packet, { address }) => {
    const text = packet.answers.map(({ data }) => String(data)).join()
    if (address !== '192.168.9.9') console.log(packet.type, address, text)
    // It repeats a member's card as its own.
    if (address !== '192.168.9.9' && packet.type === 'query') mdns.query(packet, () => console.log('asked'))
  })
  mdns.on('ready', () => console.log('ready'))`

/** Machines on one switch, with no router and no default route. Each is a namespace of the test's own. */
async function startLan(numbers: number[]) {
  const [hub, ...machines] = await Promise.all([0, ...numbers].map(() => startNamespace('net')))
  onTestFinished(async () => void (await Promise.all([hub, ...machines].map((space) => space.stop()))))
  await hub.shell('ip link add hub type bridge mcast_snooping 0; ip link set hub up')
  for (const [index, machine] of machines.entries()) {
    await hub.shell(
      `ip link add p${index} type veth peer name eth netns ${machine.pid}; ip link set p${index} master hub up`,
    )
    await machine.shell(
      `ip link set lo up; ip address add 192.168.9.${numbers[index]}/24 dev eth; ip link set eth up`,
    )
  }
  for (const { node } of machines) {
    const listed = () => runCommand(['-p', "'eth' in os.networkInterfaces()"], { launcher: node })
    while (!(await listed()).stdout.includes('true'));
  }
  return machines
}

/** The addresses of the machines to which this one has a connection. */
async function connectedTo(machine) {
  const { stdout } = await machine.shell('ss -Htn state established')
  const own = (await machine.shell('ip -4 -br address show eth')).stdout.match(/[\d.]+(?=\/)/)[0]
  const pairs = [...stdout.matchAll(/(192\.168\.9\.\d+):\d+ +(192\.168\.9\.\d+)/g)]
  return [...new Set(pairs.filter(([, from]) => from === own).map(([, , to]) => to))]
}

async function peerCount(machine, node) {
  const { stdout } = await runCommand(['status', '--json', '--data', node.data], {
    launcher: machine.launcher,
  })
  return JSON.parse(stdout).peers
}

describe.skipIf(noNetworkNamespaces)(`on a local network (${NAMESPACE_HINT})`, () => {
  const deadFounder = () => {
    const founder = { data: tempFolder() }
    return () => commandOn(founder, 'invite', '--announce', '/ip4/192.168.9.1/tcp/4080')
  }

  test('members find each other with a dead bootstrap node, and again after a new address', async () => {
    const [first, second] = await startLan([2, 3])
    const invite = deadFounder()
    const ann = await testNode([...LISTEN, '--join', await invite()], { launcher: first.launcher })
    // Bob listens on loopback only, so he must do the finding.
    const bob = await testNode(['--join', await invite()], { launcher: second.launcher })
    await expect.poll(() => peerCount(first, ann)).toBe(1)

    await first.shell('ip address flush dev eth; ip address add 192.168.9.77/24 dev eth')
    await expect.poll(() => connectedTo(second)).toEqual(['192.168.9.77'])
    await expect.poll(() => Promise.all([peerCount(first, ann), peerCount(second, bob)])).toEqual([1, 1])
    await expect
      .poll(async () => (await runCommand(['invite', '--data', ann.data])).stderr)
      .toContain('192.168.9.77')
  })

  test('strangers get no answer and no peer ID, and --no-mdns sends nothing', async () => {
    const [first, second, third, outside] = await startLan([2, 3, 4, 9])
    const stranger = spawnCommand(['-e', STRANGER], { launcher: outside.node })
    onTestFinished(async () => void (await stranger.stop()))
    await stranger.waitFor(/ready/)
    const [ours, theirs] = [deadFounder(), deadFounder()]
    await testNode([...LISTEN, '--no-mdns', '--join', await ours()], { launcher: third.launcher })
    const ann = await testNode([...LISTEN, '--join', await ours()], { launcher: first.launcher })
    await testNode([...LISTEN, '--join', await theirs()], { launcher: second.launcher })
    await stranger.waitFor(/(query 192\.168\.9\.3 .*){3}/s)
    expect(stranger.output.stdout).toMatch(/query 192\.168\.9\.2 .*asked/s)
    expect(stranger.output.stdout).not.toMatch(/response|12D3Koo|192\.168\.9\.4/)
    expect(await peerCount(first, ann)).toBe(0)
  })
})
