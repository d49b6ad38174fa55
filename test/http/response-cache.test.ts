import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { type Render, ResponseCache } from '../../src/http/response-cache.ts'
import { Meter } from '../../src/usage/meter.ts'
import { ask } from './ask.ts'

const TEXT = 'The river rose. '.repeat(100)

async function serve(more: (...args: Parameters<Render>) => object = () => ({}), maxBytes?: number) {
  const state = { time: 1_000_000, made: 0, arrived: 0, left: 0, url: '' }
  const clock = { now: () => state.time }
  const meter = new Meter({ clock }, {})
  const cache = new ResponseCache(clock, meter, maxBytes)
  const server = createServer((request, response) => {
    state.arrived++
    response.on('close', () => state.left++)
    const key = request.url!
    if (cache.send(request, response, key)) return
    const make: Render = async (...args) => {
      state.made++
      const answer = { contentType: 'text/plain', body: TEXT, freshUntil: state.time + 60_000, subject: key }
      return { ...answer, source: 'origin', ...(await more(...args)) }
    }
    cache.answer(request, response, key, make).catch(() => response.writeHead(500).end())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return Object.assign(state, { cache, meter, url: `http://127.0.0.1:${server.address().port}` })
}

test('an answer is made once, and tells how long it has left until it is made again', async () => {
  const served = await serve()
  expect((await ask(served.url)).headers).toMatchObject({
    'cache-status': 'w2m; fwd=uri-miss; detail=origin',
    'cache-control': 'max-age=60',
  })
  served.time += 45_000
  expect((await ask(served.url)).headers).toMatchObject({
    'cache-status': 'w2m; hit; detail=rendered',
    'cache-control': 'max-age=15',
  })
  expect(served.made).toBe(1)
  served.time += 15_000
  await ask(served.url)
  expect(served.made).toBe(2)
})

test('each coding has its own bytes and ETag, of the same text', async () => {
  const served = await serve()
  const answers = await Promise.all(
    ['br', 'gzip', ''].map((name) => ask(served.url, { 'accept-encoding': name })),
  )
  expect(answers.map(({ headers }) => headers['content-encoding'])).toEqual(['br', 'gzip', undefined])
  expect(answers.map(({ text }) => text)).toEqual([TEXT, TEXT, TEXT])
  expect(new Set(answers.map(({ headers }) => headers.etag)).size).toBe(3)
  expect(answers[2].headers.vary).toBe('Accept-Encoding')
})

test('a held copy gets 304 and HEAD gets no body, and neither counts as bytes saved', async () => {
  const served = await serve(() => ({ sourceBytes: 10_000 }))
  const { etag } = (await ask(served.url)).headers
  expect(await ask(served.url, { 'if-none-match': `"other", W/${etag}` })).toMatchObject({
    status: 304,
    text: '',
  })
  const head = await ask(served.url, {}, { method: 'HEAD' })
  expect(head).toMatchObject({ status: 200, text: '', headers: { 'content-length': String(TEXT.length) } })
  expect((await ask(served.url, { 'if-none-match': '"other"' })).status).toBe(200)
  expect(served.meter.counter('bytes_saved', '').value).toBe(2 * (10_000 - TEXT.length))
  expect(served.meter.counter('response_cache_hits', '').value).toBe(3)
})

test('an answer with no freshness is kept by no cache', async () => {
  const served = await serve(() => ({ freshUntil: undefined }))
  await ask(served.url)
  expect((await ask(served.url)).headers['cache-control']).toBe('no-store')
  expect(served.made).toBe(2)
})

test('a crowd shares one making, which goes on until the last of them has left', async () => {
  const signals: AbortSignal[] = []
  const served = await serve((signal) => {
    signals.push(signal)
    return once(signal, 'abort').then(() => signal.throwIfAborted())
  })
  const clients = [new AbortController(), new AbortController()]
  for (const { signal } of clients) ask(served.url, {}, { signal }).catch(() => {})
  await expect.poll(() => served.arrived).toBe(2)
  clients[0].abort()
  await expect.poll(() => served.left).toBe(1)
  expect(signals.map(({ aborted }) => aborted)).toEqual([false])
  clients[1].abort()
  await expect.poll(() => signals[0].aborted).toBe(true)
})

test('the least recently read answers make room, and drop forgets one subject', async () => {
  const served = await serve(undefined, 10_000)
  const isHit = async (path: string) =>
    (await ask(served.url + path)).headers['cache-status']!.includes('hit')
  for (const path of ['/1', '/2', '/3', '/1', '/4']) await isHit(path)
  served.cache.drop('/4')
  expect([await isHit('/1'), await isHit('/4'), await isHit('/2')]).toEqual([true, false, false])
})
