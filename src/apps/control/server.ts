import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync } from 'node:fs'
import { createServer, type Server, type Socket } from 'node:net'
import type { Logger } from 'pino'
import { messageOf, toPlainError, W2mError } from '../../model/errors.ts'
import { removeEndpoint, socketPaths, writeEndpoint } from './endpoint.ts'
import type { CommandRegistry } from './registry.ts'
import { handshake, receive, requestSchema, send } from './wire.ts'

const CANCELLED = new W2mError('declined', 'the command was cancelled')

/**
 * Lets the owner of the data folder run the node's commands. It is a local socket and no port, so no web page
 * can reach it. The caller must hold the store's lock, which shows that any socket there is a dead node's.
 */
export async function startControlServer(
  data: string,
  commands: CommandRegistry,
  log: Logger,
): Promise<{ stop(): void }> {
  const secret = randomBytes(32).toString('hex')
  const sockets = new Set<Socket>()
  const server = createServer((socket) => {
    sockets.add(socket)
    socket.on('error', () => {})
    handshake(socket, secret, 'node')
      .then(() => serve(socket, commands, log))
      .catch((error) => log.debug(`a control connection ended: ${messageOf(error)}`))
      .finally(() => sockets.delete(socket.destroy()))
  })
  const stop = (): void => {
    server.close()
    for (const socket of sockets) socket.destroy()
    removeEndpoint(data)
  }
  try {
    removeEndpoint(data)
    writeEndpoint(data, { path: await listen(server, data), secret })
    server.on('error', (err) => log.error({ err }, 'a control connection could not be accepted'))
  } catch (error) {
    // A full disk must not keep the node from serving its readers.
    server.close()
    log.warn(`commands such as crawl cannot use this node: ${messageOf(error)}`)
  }
  return { stop }
}

async function listen(server: Server, data: string): Promise<string> {
  let failure: unknown
  for (const path of socketPaths(data)) {
    try {
      await once(server.listen(path), 'listening')
      if (process.platform !== 'win32') chmodSync(path, 0o600)
      return path
    } catch (error) {
      server.close()
      failure = error
    }
  }
  throw failure
}

/** Runs what one caller asks for. When the caller goes, however it goes, its commands are cancelled. */
async function serve(socket: Socket, commands: CommandRegistry, log: Logger): Promise<void> {
  const running = new Map<number, AbortController>()
  const run = async (id: number, name: string, input: unknown): Promise<void> => {
    const cancellation = new AbortController()
    running.set(id, cancellation)
    try {
      const value = await commands.runByName(name, input, {
        signal: cancellation.signal,
        onProgress: (value) => send(socket, { type: 'progress', id, value }),
      })
      send(socket, { type: 'done', id, value })
    } catch (error) {
      if (error === CANCELLED) return send(socket, { type: 'cancelled', id })
      if (!(error instanceof W2mError)) log.error({ err: error }, `the command ${name} failed`)
      send(socket, { type: 'failed', id, error: toPlainError(error) })
    } finally {
      running.delete(id)
    }
  }
  try {
    for await (const request of receive(socket, requestSchema)) {
      if (request.type === 'run') void run(request.id, request.name, request.input)
      else running.get(request.id)?.abort(CANCELLED)
    }
  } finally {
    for (const cancellation of running.values()) cancellation.abort(CANCELLED)
  }
}
