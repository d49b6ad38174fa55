import { once } from 'node:events'
import { connect, createServer, type Socket } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { limitConnections } from '../../src/http/connection-limit.ts'
import { Visitors } from '../../src/http/visit.ts'

test('a client past its connections is dropped until one closes, and no one else is', async () => {
  let address = ''
  // Every connection is on loopback. The server is only told that it comes from elsewhere.
  const server = createServer((socket) => Object.defineProperty(socket, 'remoteAddress', { value: address }))
  limitConnections(server, new Visitors(['192.0.2.9']), 1)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  async function arrive(from: string): Promise<Socket> {
    address = from
    const client = connect(server.address().port, '127.0.0.1').on('error', () => {})
    onTestFinished(() => void client.destroy())
    return (await once(server, 'connection'))[0]
  }

  const first = await arrive('192.0.2.1')
  expect((await arrive('192.0.2.1')).destroyed).toBe(true)
  for (const other of ['192.0.2.2', '192.0.2.9', '192.0.2.9', '127.0.0.1', '127.0.0.1']) {
    expect((await arrive(other)).destroyed).toBe(false)
  }
  await once(first.destroy(), 'close')
  expect((await arrive('192.0.2.1')).destroyed).toBe(false)
})
