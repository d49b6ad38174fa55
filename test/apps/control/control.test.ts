import { once } from 'node:events'
import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { pino } from 'pino'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { connectToNode } from '../../../src/apps/control/client.ts'
import { readEndpoint, writeEndpoint } from '../../../src/apps/control/endpoint.ts'
import { CommandRegistry } from '../../../src/apps/control/registry.ts'
import { startControlServer } from '../../../src/apps/control/server.ts'
import { send } from '../../../src/apps/control/wire.ts'
import { defineCommand } from '../../../src/model/command.ts'
import { W2mError } from '../../../src/model/errors.ts'
import { tempFolder } from '../../support/folder.ts'

const count = defineCommand({
  name: 'test-count',
  input: z.object({ to: z.int() }),
  output: z.instanceof(Uint8Array),
  progress: z.int(),
})
const wait = defineCommand({ name: 'test-wait', input: z.null(), output: z.null(), progress: z.null() })

async function startServer(data = tempFolder()) {
  const commands = new CommandRegistry()
  const seen = { loads: 0, counts: 0, cleanUps: 0 }
  commands.handleGroup('test', async () => {
    seen.loads++
    commands.handle(count, ({ to }, { report }) => {
      seen.counts++
      if (to < 0) throw new W2mError('not-found', 'there is no such number')
      for (let number = 1; number <= to; number++) report(number)
      return new Uint8Array(to * 1_000_000)
    })
    commands.handle(wait, async (_, { signal, report }) => {
      const aborted = once(signal, 'abort')
      report(null)
      await aborted
      seen.cleanUps++
      throw new Error('interrupted')
    })
  })
  const server = await startControlServer(data, commands, pino({ level: 'silent' }))
  onTestFinished(() => server.stop())
  return { data, commands, server, seen }
}

test.each(['over the socket', 'in one process'])(
  'a command gives progress, a result, an error by its code, and can be cancelled, %s',
  async (way) => {
    const { data, commands, seen } = await startServer()
    const node = way === 'in one process' ? commands : await connectToNode(data)
    expect(seen.loads).toBe(0)

    const progress = []
    const [bytes] = await Promise.all([
      node.run(count, { to: 3 }, { onProgress: (number) => progress.push(number) }),
      node.run(count, { to: 1 }),
    ])
    expect([bytes.length, progress, seen.loads]).toEqual([3_000_000, [1, 2, 3], 1])

    await expect(node.run(count, { to: -1 })).rejects.toMatchObject({ code: 'not-found' })
    await expect(node.run(count, { to: 'two' })).rejects.toMatchObject({
      code: 'bad-request',
      message: expect.stringContaining('test-count.to'),
    })
    await expect(node.run({ ...count, name: 'later-count' }, { to: 1 })).rejects.toThrow('restart it')

    const cancellation = new AbortController()
    const onProgress = () => cancellation.abort('Ctrl-C')
    await expect(node.run(wait, null, { signal: cancellation.signal, onProgress })).rejects.toBe('Ctrl-C')
    expect(seen.cleanUps).toBe(1)
  },
)

test('a caller that goes away cancels its commands, and a node that stops fails them', async () => {
  const { data, commands, seen } = await startServer()
  const [first, second] = [await connectToNode(data), await connectToNode(data)]
  await expect(first.run(wait, null, { onProgress: () => first.close() })).rejects.toThrow()
  await expect.poll(() => seen.cleanUps).toBe(1)
  await expect(second.run(wait, null, { onProgress: () => commands.stop() })).rejects.toThrow('node stopped')
  expect(seen.cleanUps).toBe(2)
})

test('only the owner can read the secret or open the socket, and nothing runs without the secret', async () => {
  const { data, server, seen } = await startServer()
  for (const name of ['control.json', 'control.sock']) expect(statSync(join(data, name)).mode & 0o077).toBe(0)

  const socket = connect(readEndpoint(data).path).on('error', () => {})
  socket.resume().write(Buffer.alloc(64))
  send(socket, { type: 'run', id: 0, name: count.name, input: { to: 1 } })
  await new Promise((resolve) => socket.on('close', resolve))
  expect(seen).toMatchObject({ loads: 0, counts: 0 })

  server.stop()
  expect(readdirSync(data)).toEqual([])
})

test('what a crash left behind is no node, whoever listens there, and the next node replaces it', async () => {
  const data = tempFolder()
  const path = join(data, 'control.sock')
  expect(await connectToNode(join(data, 'missing'))).toBeUndefined()
  writeEndpoint(data, { path, secret: 'old' })
  expect(await connectToNode(data)).toBeUndefined()

  const other = createServer((socket) => socket.on('error', () => {}).write(Buffer.alloc(64)))
  await once(other.listen(path), 'listening')
  expect(await connectToNode(data)).toBeUndefined()
  other.close()

  writeFileSync(path, '')
  await startServer(data)
  expect(await (await connectToNode(data)).run(count, { to: 0 })).toHaveLength(0)
})

test('a folder with too long a path for a socket works, and its copy does not lead to its node', async () => {
  const data = join(tempFolder(), '資料'.repeat(30))
  mkdirSync(data)
  const { server } = await startServer(data)
  expect(await (await connectToNode(data)).run(count, { to: 0 })).toHaveLength(0)
  const socketFolder = dirname(readEndpoint(data).path)
  expect(statSync(socketFolder).mode & 0o077).toBe(0)

  const copy = tempFolder()
  copyFileSync(join(data, 'control.json'), join(copy, 'control.json'))
  expect(await connectToNode(copy)).toBeUndefined()
  await startServer(copy)
  expect(await connectToNode(data)).toBeDefined()

  server.stop()
  expect(existsSync(socketFolder)).toBe(false)
})
