import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../support/folder.ts'
import { metricOf, read, statusOf, storyOf, testNode } from '../support/reading.ts'

/** An HTTPS origin whose certificate is valid for two days from now. */
async function startSecureOrigin() {
  const folder = tempFolder()
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
  const request =
    'req -x509 -newkey ed25519 -nodes -days 2 -subj /CN=origin -addext subjectAltName=IP:127.0.0.1'
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' })
  const server = createServer(
    { key: readFileSync(key), cert: readFileSync(cert) },
    ({ url = '' }, response) => response.setHeader('content-type', 'text/html').end(storyOf(url)),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    env: { NODE_EXTRA_CA_CERTS: cert },
  }
}

/** The system's date as one process sees it, TLS included, through libfaketime. */
function systemClock(offset: string) {
  const file = join(tempFolder(), 'offset')
  const set = (text: string) => {
    writeFileSync(`${file}.new`, text)
    renameSync(`${file}.new`, file)
  }
  set(offset)
  const library = execFileSync('faketime', ['-m', '-f', '+0', 'printenv', 'LD_PRELOAD']).toString().trim()
  const env = {
    LD_PRELOAD: library,
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_CACHE_DURATION: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
  }
  return { env, set }
}

test.each([
  ['a year ahead', '+365d', 'has expired'],
  ['in 1970', `-${Math.floor(Date.now() / 1000) - 3600}`, 'is not valid yet'],
])('a node %s names its clock for a certificate, then reads through a peer', async (_, offset, fault) => {
  const origin = await startSecureOrigin()
  const clock = systemClock(offset)
  const wrong = await testNode([], { env: { ...origin.env, ...clock.env } })
  const alone = await read(wrong, `${origin.url}/alone`)
  expect(alone.status).toBe(502)
  expect(alone.text).toContain(`${fault} by the clock`)

  const peer = await testNode(['--bootstrap', wrong.address], { env: origin.env })
  await expect.poll(async () => (await statusOf(wrong)).clock.aheadOfPeersSeconds).not.toBeNull()
  expect((await statusOf(wrong)).clock.inDoubt).toBe(true)
  for (let n = 0; n < 12; n++) {
    const page = await read(n % 2 ? wrong : peer, `${origin.url}/${n}`, '/api/page')
    expect(page.json).toMatchObject({ signer: peer.peerId, stale: false })
  }

  clock.set('+0')
  for (const node of [wrong, peer]) {
    await expect.poll(async () => (await statusOf(node)).clock.inDoubt, { timeout: 20_000 }).toBe(false)
    expect(await metricOf(node, 'w2m_peer_faults_total')).toBe(0)
  }
})
