import type { IncomingMessage, Server, ServerResponse } from 'node:http'

type Listener = (request: IncomingMessage, response: ServerResponse) => void

/** Requests that are answered beside each accepted connection, so that a flood of those starves no one. */
const REQUESTS_PER_TURN = 4
const MAX_WAITING_REQUESTS = 20_000

/**
 * Node accepts one connection in each turn of its event loop, and a turn that answers a thousand busy clients
 * is long, so a crowd would wait in the backlog until it gave up. While connections keep coming, this answers
 * only a few requests a turn.
 */
export function newcomersFirst(server: Server, answer: Listener): Listener {
  const waiting: ServerResponse[] = []
  let isYielding = false
  let hasAccepted = false

  const turn = (): void => {
    isYielding = hasAccepted
    hasAccepted = false
    if (isYielding) setImmediate(turn)
    for (const response of waiting.splice(0, isYielding ? REQUESTS_PER_TURN : waiting.length)) {
      if (!response.req.socket.destroyed) answer(response.req, response)
    }
  }

  server.on('connection', () => {
    if (!isYielding) setImmediate(turn)
    isYielding = true
    hasAccepted = true
  })

  return (request, response) => {
    if (isYielding && waiting.length < MAX_WAITING_REQUESTS) waiting.push(response)
    else answer(request, response)
  }
}
