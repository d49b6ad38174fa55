import type { IncomingMessage, Server, ServerResponse } from 'node:http'

type Listener = (request: IncomingMessage, response: ServerResponse) => void

/** Requests that are answered beside each accepted connection, so that a flood of those starves no one. */
const REQUESTS_PER_TURN = 2
const SHORT_TURN_MS = 2
/** Small, as each answer brings a request that lengthens the next turn. */
const SHARE_OF_LONG_TURN = 0.15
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
  let lastTurn = 0

  const turn = (): void => {
    isYielding = hasAccepted
    hasAccepted = false
    if (isYielding) setImmediate(turn)
    const now = performance.now()
    // Where other work makes the turns long, a few requests a turn would be fewer than come in.
    const until = isYielding ? now + (now - lastTurn - SHORT_TURN_MS) * SHARE_OF_LONG_TURN : Number.POSITIVE_INFINITY
    let count = 0
    for (; count < waiting.length && (count < REQUESTS_PER_TURN || performance.now() < until); count++) {
      const response = waiting[count] as ServerResponse
      if (!response.req.socket.destroyed) answer(response.req, response)
    }
    waiting.splice(0, count)
    lastTurn = performance.now()
  }

  server.on('connection', () => {
    if (!isYielding) {
      lastTurn = performance.now()
      setImmediate(turn)
    }
    isYielding = true
    hasAccepted = true
  })

  return (request, response) => {
    if (isYielding && waiting.length < MAX_WAITING_REQUESTS) waiting.push(response)
    else answer(request, response)
  }
}
