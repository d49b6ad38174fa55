import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { newcomersFirst } from '../../src/http/newcomers-first.ts'

test('a crowd gets in before its first members have been answered many times over', async () => {
  const size = 100
  const server = createServer()
  const served = new Set()
  let answers = 0
  let answersUntilAllAreIn = 0
  const answer = (request, response) => {
    answers++
    if (served.size < size && served.add(request.socket).size === size) answersUntilAllAreIn = answers
    response.end()
  }
  server.on('request', newcomersFirst(server, answer))
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const clients = Array.from({ length: size }, () => {
    const client = connect(server.address().port, '127.0.0.1')
    const ask = () => served.size < size && client.write('GET / HTTP/1.1\r\nHost: test\r\n\r\n')
    return client.on('connect', ask).on('data', ask)
  })
  onTestFinished(() => {
    for (const client of clients) client.destroy()
    server.close()
  })
  await expect.poll(() => served.size).toBe(size)
  // A plain server answers about a quarter of size squared by then.
  expect(answersUntilAllAreIn).toBeLessThan(8 * size)
})
