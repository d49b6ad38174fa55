import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Origins } from '../../src/origin/origins.ts'
import { Meter } from '../../src/usage/meter.ts'
import { startOrigin } from '../support/origin.ts'

test('a large body waits for its turn however it is sent, and the wait is not timed', async () => {
  const body = Buffer.alloc(3_000_000, 'a')
  const origin = await startOrigin({
    '/small': 'a',
    '/declared': body,
    '/chunked': (_, response) => response.write(body, () => response.end()),
    '/packed': { headers: { 'content-encoding': 'gzip' }, body: gzipSync(body) },
  })
  const settings = { allowPrivate: true, allowHost: [], denyHost: [], fetch: true, fetchTimeoutSeconds: 4 }
  const origins = new Origins({ meter: new Meter({ clock: Date }, {}), clock: Date }, settings)
  onTestFinished(() => origin.stop())
  onTestFinished(() => origins.stop())
  const get = async (path: string) => {
    const turn = vi.fn(() => sleep(4500))
    let waiting: Promise<void> | undefined
    const fetched = await origins.get(origin.url(path), { beforeLarge: () => (waiting ??= turn()) })
    return [turn.mock.calls.length, fetched.body.length]
  }
  const large = [1, body.length]
  expect(await Promise.all(Object.keys(origin.routes).map(get))).toEqual([[0, 1], large, large, large])
})
