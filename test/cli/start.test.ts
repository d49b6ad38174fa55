import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { encodeInvitation } from '../../src/node/invitation.ts'
import { COMMAND, type NodeProcess, runCommand, spawnCommand, spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { startOrigin } from '../support/origin.ts'

const json = async (url: string) => (await fetch(url)).json()

/** Types the command that a node printed into a shell, and gives the new node's URL. */
async function joinAsPrinted(first: NodeProcess) {
  const [, command] = await first.waitFor(/joins with:\s+(.+)\n/)
  const second = spawnCommand([`exec ${command}`], { launcher: ['sh', '-c'], cwd: tempFolder() })
  onTestFinished(async () => void (await Promise.all([first.stop(), second.stop()])))
  const [, url] = await second.waitFor(/Read at +(\S+)\/\n/)
  for (const node of [first.url, url])
    await expect.poll(async () => (await json(`${node}/api/status`)).peers).toBe(1)
  return url
}

test('a second node joins by the command that the first prints, and they share one fetch', async () => {
  const origin = await startOrigin({ '/': '<title>Shared</title><p>Read once.</p>' })
  onTestFinished(origin.stop)
  const first = await spawnNode([], { data: join(tempFolder(), "a user's $data") })
  const urls = [first.url, await joinAsPrinted(first)]
  for (const url of urls) expect((await json(`${url}/api/page?url=${origin.url()}`)).title).toBe('Shared')
  expect(origin.count('/')).toBe(1)
})

test('the printed command also joins a closed network, without showing its key', async () => {
  const invitation = encodeInvitation({ bootstrap: [], networkKey: new Uint8Array(32).fill(7) })
  const first = await spawnNode(['--join', invitation])
  await joinAsPrinted(first)
  expect(first.output.stdout + first.output.stderr).not.toContain(invitation)
})

test.each(['SIGINT', 'SIGTERM'] as const)(
  'after %s a node exits 0, and comes back with its identity and pages',
  async (signal) => {
    const origin = await startOrigin({ '/': '<title>Kept</title><p>Still here after a restart.</p>' })
    const before = await spawnNode()
    expect((await fetch(`${before.url}/read?url=${origin.url()}`)).status).toBe(200)
    await origin.stop()
    expect((await before.stop(signal)).code).toBe(0)

    const after = await spawnNode([], { data: before.data })
    onTestFinished(async () => void (await after.stop()))
    expect(after.peerId).toBe(before.peerId)
    expect(await (await fetch(`${after.url}/read?url=${origin.url()}`)).text()).toContain('Still here')
  },
)

test('a node does not outlive the shell that npm started it in', async () => {
  // The `:` keeps a shell from replacing itself with the node, so that every shell acts as dash does.
  const launcher = ['sh', '-c', '"$@"; :', 'sh', process.execPath, COMMAND]
  const node = await spawnNode([], { launcher, env: { npm_lifecycle_script: 'node bin/w2m-node.js' } })
  expect((await node.stop()).stderr).toContain('stopping')
  await expect(fetch(`${node.url}/healthz`)).rejects.toThrow()
})

test('a site file in Big5, and no other, is named at start and in the status', async () => {
  const site = (name) => `origin: http://127.0.0.1:9\ndomains: [${name}.test]\nname: `
  const big5 = Buffer.concat([Buffer.from(site('post')), Buffer.from('aefcae71b66cb3f8', 'hex')])
  const sites = tempFolder({ 'post.yaml': big5, 'news.yaml': `${site('news')}News` })
  const node = await spawnNode(['--sites', sites, '--portal-host', '127.0.0.1'])
  onTestFinished(async () => void (await node.stop()))
  await node.waitFor(/post\.yaml: .*save the file as UTF-8 \(this site is not served\)/)
  const { stdout } = await runCommand(['status', '--data', node.data])
  expect(stdout).toMatch(/Sites that are not served\s.*post\.yaml:.*as\s+UTF-8/s)
  expect(stdout).not.toContain('news.yaml')
})
