import { subscribe } from 'node:diagnostics_channel'
import type { Socket } from 'node:net'
import type { buildConnector } from 'undici'
import { AnswerHead } from './answer-head.ts'

const CLOSED = new Set(['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'])

/** The request that a socket carries now. There is one at a time, since nothing is pipelined. */
interface Exchange {
  isKept: boolean
  requests: number
  head?: AnswerHead
}

const exchanges = new WeakMap<Socket, Exchange>()
const idleCloses = new WeakSet<Error>()

// undici tells only this channel which socket a request goes out on.
subscribe('undici:client:sendHeaders', (message) => {
  const exchange = exchanges.get((message as { socket: Socket }).socket)
  if (exchange === undefined) return
  exchange.requests++
  exchange.head = new AnswerHead(!exchange.isKept)
})

/** Opens sockets with `connect`, and mends the head of each answer before undici reads it. */
export function lenientConnector(
  connect: buildConnector.connector,
  isKept: boolean,
): buildConnector.connector {
  return (target, callback) =>
    connect(target, (...result) => {
      if (result[1]) watch(result[1], isKept)
      callback(...result)
    })
}

/** Whether a request failed because the origin had closed the kept socket, without a byte in answer. */
export function isIdleClose(error: unknown): boolean {
  return idleCloses.has(error as Error)
}

function watch(socket: Socket, isKept: boolean): void {
  const exchange: Exchange = { isKept, requests: 0 }
  exchanges.set(socket, exchange)
  socket.on('error', (error: NodeJS.ErrnoException) => {
    if (exchange.requests > 1 && !exchange.head?.hasBegun && CLOSED.has(error.code ?? ''))
      idleCloses.add(error)
  })
  // All that a socket receives enters its buffer through `push`, after TLS has decrypted it.
  const push = socket.push.bind(socket)
  socket.push = (chunk: Buffer | null): boolean => {
    const { head } = exchange
    if (head === undefined) return push(chunk)
    const ready = chunk === null ? head.flush() : head.take(chunk)
    const wantsMore = ready.length === 0 || push(ready)
    return chunk === null ? push(null) : wantsMore
  }
}
