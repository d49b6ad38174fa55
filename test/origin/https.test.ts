import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { runCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

const noOpenssl = spawnSync('openssl', ['version']).status !== 0

// Node reads extra certificates only as it starts, so this goes through the command.
test.skipIf(noOpenssl)('an HTTPS origin is read only with a trusted certificate for its name', async () => {
  const folder = tempFolder()
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost'.split(' ')
  spawnSync('openssl', [...request, '-keyout', key, '-out', cert])
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.setHeader('content-type', 'text/html').end('<p>Sent over TLS.</p>'),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const { port } = server.address() as AddressInfo
  const adapt = (host: string, flags: string[], env = {}) =>
    runCommand(['adapt', `https://${host}:${port}/`, ...flags], { env })
  const trusting = { NODE_EXTRA_CA_CERTS: cert }

  expect((await adapt('localhost', ['--allow-private'], trusting)).stdout).toContain('Sent over TLS.')
  expect((await adapt('localhost', ['--allow-private'])).stderr).toContain('its certificate is not valid')
  expect((await adapt('127.0.0.1', ['--allow-private'], trusting)).stderr).toContain(
    'its certificate is not valid',
  )
  expect((await adapt('localhost', [], trusting)).stderr).toContain('localhost is a loopback address')
})
