import { once } from 'node:events'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import { text } from 'node:stream/consumers'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { resolveSettings } from '../../src/node/settings.ts'
import { AnswerHead } from '../../src/origin/answer-head.ts'
import { Origins } from '../../src/origin/origins.ts'
import { Meter } from '../../src/usage/meter.ts'

const BODY = 'a\n\nb\n'
const OK = `HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n${BODY}`

/** `answer` gets each request's socket, and the number of requests that the socket had before. */
async function setUp(answer: (socket: Socket, earlier: number) => unknown) {
  const seen = { requests: 0, sockets: 0 }
  const server = createServer((socket) => {
    let earlier = 0
    seen.sockets++
    socket.on('error', () => {})
    socket.on('data', () => {
      seen.requests++
      answer(socket, earlier++)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  const settings = resolveSettings({ allowPrivate: true })
  const origins = new Origins({ meter: new Meter({ clock: Date }, settings), clock: Date }, settings)
  onTestFinished(async () => {
    await origins.stop()
    server.close()
  })
  const read = async () => {
    const { body } = await origins.get(url)
    // undici frees a socket for the next request in the following turn.
    await new Promise(setImmediate)
    return String(body)
  }
  return { url, origins, seen, read }
}

const SLOPPY = [
  `HTTP/1.1 100 Continue\r\n\r\n${OK}`,
  `HTTP/1.1 100 Continue\n\nHTTP/1.1 103 Early Hints\nLink: </a>\n\n${OK}`,
  `HTTP/1.1 200 OK\nContent-Length: 5\n\n${BODY}`,
  `HTTP/1.1 200 OK\r\nContent-Length: 5\n\r\n${BODY}`,
  `HTTP/1.1 200 OK\r\nContent-Length: 5\r\ncontent-length:5\r\n\r\n${BODY}`,
  `HTTP/1.1 200 OK\r\nContent-Length: 5, 5\r\n\r\n${BODY}`,
]

test.each(SLOPPY)('%j is read, on a new socket and on a kept one', async (answer) => {
  const { read, seen } = await setUp((socket) => socket.write(answer))
  expect([await read(), await read()]).toEqual([BODY, BODY])
  expect(seen).toEqual({ requests: 2, sockets: 1 })
})

test('an answer is mended alike wherever its packets end', () => {
  const property = fc.property(fc.constantFrom(OK, ...SLOPPY), fc.array(fc.nat(90)), (answer, cuts) => {
    const head = new AnswerHead()
    const ends = [0, ...cuts.sort((a, b) => a - b)]
    const packets = ends.map((start, index) => Buffer.from(answer.slice(start, ends[index + 1])))
    expect(packets.map((packet) => head.take(packet)).join('')).toBe(OK)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test.each([
  [`HTTP/1.1 200 OK\r\nContent-Length: 5\r\nContent-Length: 2\r\n\r\n${BODY}`, 'could not be read'],
  ['SSH-2.0-Server\r\n', 'not valid HTTP'],
  [`HTTP/1.1 200 OK\r\nA: ${'a'.repeat(200_000)}`, 'too large'],
])('a head that cannot be mended is refused at once (%#)', async (answer, words) => {
  const { read } = await setUp((socket) => socket.write(answer))
  await expect(read()).rejects.toThrow(words)
})

test.each(['end', 'resetAndDestroy'] as const)(
  'a kept socket that meets %s costs a second try',
  async (close) => {
    const { read, seen } = await setUp((socket, earlier) =>
      earlier > 0 ? socket[close]() : socket.write(OK),
    )
    expect([await read(), await read()]).toEqual([BODY, BODY])
    expect(seen).toEqual({ requests: 3, sockets: 2 })
  },
)

test('there is no second try on a new socket, or once the answer has begun', async () => {
  const closing = await setUp((socket) => socket.end())
  await expect(closing.read()).rejects.toThrow('broke the connection off')
  expect(closing.seen.requests).toBe(1)
  const cut = await setUp((socket, earlier) => (earlier > 0 ? socket.end('HTTP/1.1 200') : socket.write(OK)))
  await cut.read()
  await expect(cut.read()).rejects.toMatchObject({ code: 'origin-unreachable' })
  expect(cut.seen.requests).toBe(2)
})

test("a site's request and a POST never meet a closed socket, and are sent once", async () => {
  const { url, origins, read, seen } = await setUp((socket, earlier) =>
    earlier > 0 ? socket.end() : socket.write(OK),
  )
  await read()
  for (const options of [{ ownOrigin: url }, { ownOrigin: url }, { method: 'POST' }]) {
    expect(await text((await origins.open(url, options)).body)).toBe(BODY)
  }
  expect(seen).toEqual({ requests: 4, sockets: 4 })
})
