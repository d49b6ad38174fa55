import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { runCommand, spawnCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { NAMESPACE_HINT, type Namespace, noNetworkNamespaces, startNamespace } from '../support/namespaces.ts'
import { storyOf, testNode } from '../support/reading.ts'

// Three namespaces of the test's own, joined only to each other:
//   outside 203.0.113.1 ── 203.0.113.2 router 192.168.7.1 ── 192.168.7.2 home
const OUTSIDE = '203.0.113.1'
const ROUTER = '203.0.113.2'
const HOME = '192.168.7.2'
const FORWARDED_PORT = 14_080

/** A home router: it hides the home's address, forwards one port, and drops all else that comes unasked. */
const ROUTER_RULES = `
  table ip router {
    chain leaving { type nat hook postrouting priority srcnat; oifname "wan" masquerade; }
    chain arriving {
      type nat hook prerouting priority dstnat; iifname "wan" tcp dport ${FORWARDED_PORT} dnat to ${HOME}:4080;
    }
    chain passing {
      type filter hook forward priority filter; policy drop;
      iifname "lan" accept; ct state established,related accept; ct status dnat accept;
    }
    chain own { type filter hook input priority filter; policy drop; }
  }`

const ORIGIN = `require('http').createServer((_, response) => response.setHeader('content-type', 'text/html')
  .end(process.argv[1])).listen(80, '${OUTSIDE}', () => console.log('ready'))`

describe.skipIf(noNetworkNamespaces)(`behind a home router (${NAMESPACE_HINT})`, () => {
  let outside: Namespace, router: Namespace, home: Namespace
  let origin: ReturnType<typeof spawnCommand>

  beforeAll(async () => {
    ;[outside, router, home] = await Promise.all([1, 2, 3].map(() => startNamespace('net')))
    await router.shell(`
      ip link add wan type veth peer name eth netns ${outside.pid}; ip address add ${ROUTER}/24 dev wan
      ip link add lan type veth peer name eth netns ${home.pid}; ip address add 192.168.7.1/24 dev lan
      ip link set wan up; ip link set lan up; echo 1 > /proc/sys/net/ipv4/ip_forward
      echo '${ROUTER_RULES}' | nft -f -`)
    // With this route the router's rules stop a dial of the home, and it ends in silence, as it would in life.
    await outside.shell(`ip link set lo up; ip address add ${OUTSIDE}/24 dev eth; ip link set eth up
      ip route add 192.168.7.0/24 via ${ROUTER}`)
    await home.shell(`ip link set lo up; ip address add ${HOME}/24 dev eth; ip link set eth up
      ip route add default via 192.168.7.1`)
    // A new link takes up to a second to count as running. Until then Node does not list its address.
    for (const { node } of [outside, home]) {
      const listed = () => runCommand(['-p', "'eth' in os.networkInterfaces()"], { launcher: node })
      while (!(await listed()).stdout.includes('true'));
    }
    origin = spawnCommand(['-e', ORIGIN, storyOf('outside')], { launcher: outside.node })
    await origin.waitFor(/ready/)
  })

  afterAll(() => Promise.all([origin, outside, router, home].map((part) => part?.stop())))

  async function nodeIn(space, port, flags, data) {
    const listen = ['--listen', `/ip4/0.0.0.0/tcp/${port}`, '--allow-host', OUTSIDE]
    const node = await testNode([...listen, ...flags], { launcher: space.launcher, data })
    const get = async (path) => {
      const script = 'fetch(process.argv[1]).then((response) => response.text()).then(console.log)'
      return JSON.parse((await runCommand(['-e', script, node.url + path], { launcher: space.node })).stdout)
    }
    return {
      ...node,
      get,
      status: () => get('/api/status'),
      page: (path) => get(`/api/page?url=http://${OUTSIDE}${path}`),
    }
  }

  /** A node that anyone can dial, and the flags that join it. */
  async function startFounder(flags = []) {
    const data = tempFolder()
    const invite = ['invite', '--data', data, '--listen', '/ip4/0.0.0.0/tcp/4080']
    const { stdout } = await runCommand(invite, { launcher: outside.launcher })
    return { founder: await nodeIn(outside, 4080, flags, data), join: ['--join', stdout] }
  }

  async function expectOwns(member, asker) {
    const { blocks } = await asker.page('/story')
    await expect
      .poll(async () => (await asker.get(`/api/owners/${blocks[0].id}`)).owners)
      .toContain(member.peerId)
    await expect.poll(member.status).toMatchObject({ blocks: blocks.length, reachability: { owns: true } })
  }

  test('a node that no one can dial reads, owns nothing, and says why', async () => {
    const { founder, join } = await startFounder()
    const hidden = await nodeIn(home, 4080, join)
    await hidden.waitFor(/"warn".*no peer could dial it.*--announce.*--offer-relay/)

    const { blocks } = await founder.page('/story')
    expect((await hidden.get(`/api/blocks/${blocks[1].id}`)).html).toContain('It goes on')
    for (const node of [founder, hidden]) {
      expect(await node.get(`/api/owners/${blocks[0].id}`)).toEqual({ owners: [founder.peerId] })
    }
    expect(await hidden.status()).toMatchObject({ peers: 1, blocks: 0, keySpaceShare: 0 })
    const { stdout } = await runCommand(['status', '--data', hidden.data], { launcher: home.launcher })
    expect(stdout.replace(/\s+/g, ' ')).toMatch(
      /not a full member: no peer could dial it at \S*192\.168\.7\.2/,
    )

    await founder.stop('SIGKILL')
    expect(await hidden.page('/another')).toMatchObject({ signer: hidden.peerId })
  })

  test('with a forwarded port and --announce, it is a full member', async () => {
    const { founder, join } = await startFounder()
    const member = await nodeIn(home, 4080, [...join, '--announce', `/ip4/${ROUTER}/tcp/${FORWARDED_PORT}`])
    await expectOwns(member, founder)

    // With the founder gone, a newcomer has no way in but the forwarded port.
    const { stdout } = await runCommand(['invite', '--data', member.data], { launcher: home.launcher })
    await founder.stop('SIGKILL')
    await expectOwns(member, await nodeIn(outside, 4081, ['--join', stdout, '--no-fetch']))
  })

  test('an announced port that is not forwarded is found out', async () => {
    const { join } = await startFounder()
    const member = await nodeIn(home, 4080, [...join, '--announce', `/ip4/${ROUTER}/tcp/9`])
    await member.waitFor(/no peer could dial it at \/ip4\/203\.0\.113\.2\/tcp\/9/)
    expect(await member.status()).toMatchObject({ reachability: { owns: false } })
  })

  test('a peer that offers a relay makes it a full member, also to a peer that it never dialled', async () => {
    const { founder, join } = await startFounder(['--offer-relay', '--no-fetch'])
    const member = await nodeIn(home, 4080, join)
    await expect.poll(member.status).toMatchObject({
      reachability: { owns: true, reason: expect.stringContaining('relay') },
      addresses: expect.arrayContaining([expect.stringContaining(`${founder.peerId}/p2p-circuit`)]),
    })

    const newcomer = await nodeIn(outside, 4081, [...join, '--no-fetch'])
    await expect.poll(newcomer.status).toMatchObject({ peers: 2 })
    await expectOwns(member, newcomer)
    // More than the 128 KiB after which libp2p's relays close a connection by default.
    for (let page = 0; page < 8; page++) {
      expect(await newcomer.page(`/${page}`)).toMatchObject({ signer: member.peerId })
    }
  })
})
