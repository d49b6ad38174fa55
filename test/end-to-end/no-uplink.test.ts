import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { runCommand, spawnCommand } from '../support/command.ts'
import { storedBodies } from '../support/disk.ts'
import { tempFolder } from '../support/folder.ts'
import { NAMESPACE_HINT, noNetworkNamespaces, startNamespace } from '../support/namespaces.ts'
import { testNode } from '../support/reading.ts'

const ORIGIN = `require('http').createServer((request, response) => {
  response.setHeader('content-type', 'text/html')
  response.end('<title>Page</title><p>This is the page at ' + request.url + ', and it has a sentence.')
}).listen(8000, '10.9.0.1', () => console.log('ready'))`

test.skipIf(noNetworkNamespaces)(
  `a node with no route to the origin costs no page, and leaks no secret (${NAMESPACE_HINT})`,
  async () => {
    const [linked, cut] = [await startNamespace('net'), await startNamespace('net')]
    onTestFinished(async () => void (await Promise.all([linked.stop(), cut.stop()])))
    await linked.shell(`ip link set lo up; ip address add 10.9.0.1/32 dev lo
      ip link add lan type veth peer name lan netns ${cut.pid}
      ip address add 10.8.0.1/24 dev lan; ip link set lan up`)
    await cut.shell('ip link set lo up; ip address add 10.8.0.2/24 dev lan; ip link set lan up')
    const origin = spawnCommand(['-e', ORIGIN], { launcher: linked.node })
    onTestFinished(async () => void (await origin.stop('SIGKILL')))
    await origin.waitFor(/ready/)

    const key = join(tempFolder(), 'network.key')
    await runCommand(['key', key])
    const start = ({ launcher }, host, more = []) => {
      const places = ['--http', `${host}:8080`, '--listen', `/ip4/${host}/tcp/4001`]
      const rules = ['--allow-host', '10.9.0.1', '--network-key', key, '--log-requests']
      return testNode([...places, ...rules, ...more], { launcher })
    }
    const first = await start(linked, '10.8.0.1')
    const nodes = [first, await start(cut, '10.8.0.2', ['--bootstrap', first.address])]

    const paths = [...Array.from({ length: 20 }, (_, n) => `/${n}`), '/a?token=hushed', '/b?token=hushed']
    const reads = paths.map(
      (path, n) => `${nodes[n % 2].url}/read?url=${encodeURIComponent(`http://10.9.0.1:8000${path}`)}`,
    )
    const script = `for (const url of ${JSON.stringify(reads)}) console.log((await fetch(url)).status)`
    const { stdout } = await spawnCommand(['--input-type=module', '-e', script], { launcher: linked.node })
      .exited
    expect(stdout.trim().split('\n')).toEqual(Array(22).fill('200'))

    for (const node of nodes) {
      const { stderr } = await node.stop()
      const files = readdirSync(node.data, { withFileTypes: true }).filter((entry) => entry.isFile())
      const disk = [
        ...files.map(({ name }) => readFileSync(join(node.data, name), 'latin1')),
        ...storedBodies(join(node.data, 'store.db')).map(({ body }) => body),
      ].join('')
      expect(stderr).toContain('/read?[secret]')
      expect(disk).toContain('This is the page at /7')
      expect(stderr + disk).not.toContain('hushed')
    }
  },
)
