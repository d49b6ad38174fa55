import { expect, onTestFinished, test } from 'vitest'
import { PortalAccess } from '../../src/http/portal-access.ts'
import { resolveSettings } from '../../src/node/settings.ts'
import { runCommand, spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { startTestNetwork } from '../support/network.ts'
import { ask } from './ask.ts'

async function start(settings) {
  const network = await startTestNetwork({ size: 1, settings })
  onTestFinished(network.stop)
  return network.nodes[0].url
}

test('a portal on loopback answers under addresses, local names and --portal-host, and no others', async () => {
  const url = await start({ portalHost: 'https://Portal.Example.org:8443/' })
  const local = ['localhost:80', 'a.localhost', 'box.local', '192.168.1.2:8080', '[::1]:1']
  for (const host of [...local, 'PORTAL.example.org.'])
    expect((await ask(url, { host })).status, host).toBe(200)
  for (const host of ['other.example', 'a.portal.example.org', 'localhost.example', '127.0.0.1.example']) {
    const refused = { status: 403, text: expect.stringContaining('--portal-host') }
    expect(await ask(url, { host }), host).toMatchObject(refused)
    expect((await ask(`${url}/healthz`, { host })).status).toBe(200)
  }
})

test('a public page reads from it only with --allow-origin, and nearby nodes need none', async () => {
  const url = await start({ allowOrigin: 'https://App.example/', portalHost: 'school.example' })
  const nearby = ['http://127.0.0.1:9', 'http://10.0.0.2:8080', 'http://[fd00::1]', 'http://b.local:8080']
  for (const origin of [...nearby, 'https://app.example', 'http://school.example:8081']) {
    const { headers } = await ask(`${url}/api/status`, { origin })
    expect(headers['access-control-allow-origin'], origin).toBe('*')
  }
  for (const origin of ['https://other.example', 'http://app.example', 'http://203.0.113.5', 'null']) {
    for (const method of ['GET', 'OPTIONS']) {
      const { status, headers, text } = await ask(`${url}/api/status`, { origin }, { method })
      expect([status, headers['access-control-allow-origin']], origin).toEqual([403, undefined])
      expect(text).toContain('--allow-origin')
    }
  }
  const statusOf = async (mode, more = {}) =>
    (await ask(url, { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': mode, ...more })).status
  expect(await statusOf('navigate')).toBe(200)
  expect(await statusOf('no-cors')).toBe(403)
  expect(await statusOf('no-cors', { referer: 'https://app.example/page' })).toBe(200)
})

test('a portal on a public address answers every name and origin', () => {
  const request = { socket: { localAddress: '::ffff:1.2.3.4' }, headers: { origin: 'https://b.example' } }
  expect(new PortalAccess(resolveSettings()).refusalOf(request, 'a.example')).toBeUndefined()
})

test('a node with sites has a portal only under --portal-host, and still gives its health and its own status', async () => {
  const node = await spawnNode(['--sites', tempFolder(), '--portal-host', 'portal.example'])
  onTestFinished(async () => void (await node.stop()))
  for (const path of ['/', '/status', '/api/status', '/api/status?key=wrong', '/metrics', '/reader/']) {
    expect((await ask(node.url + path)).status, path).toBe(403)
    expect((await ask(node.url + path, { host: 'portal.example' })).status, path).toBe(200)
  }
  expect((await ask(`${node.url}/healthz`)).status).toBe(200)
  const { stdout } = await runCommand(['status', '--data', node.data])
  expect(stdout).toContain(node.peerId)
  const [link, query] = /http\S+(\?key=\w+)/.exec(stdout)
  expect([(await ask(link)).status, (await ask(`${node.url}/${query}`)).status]).toEqual([200, 403])
})

test.each([{ portalHost: '*.example.org' }, { allowOrigin: 'app.example' }, { allowOrigin: 'null' }])(
  '%j is refused with an example',
  (settings) => expect(() => resolveSettings(settings)).toThrow('such as'),
)
