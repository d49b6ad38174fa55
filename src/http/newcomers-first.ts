import type { IncomingMessage, Server, ServerResponse } from 'node:http'

type Listener = (request: IncomingMessage, response: ServerResponse) => void

/** Requests that are answered beside each accepted connection, so that a flood of those starves no one. */
const REQUESTS_PER_TURN = 2
const SHORT_TURN_MS = 2
/** Small, as each answer brings a request that lengthens the next turn. */
const SHARE_OF_LONG_TURN = 0.15
/** A turn's first requests gain nothing by waiting, and might wait behind a new page's work. */
const ANSWERED_AT_ONCE = 8
const MAX_WAITING_REQUESTS = 20_000

/**
 * Answers the requests of a busy turn of the event loop together, at its end.
 *
 * Node accepts one connection in each turn, and a turn that answers a thousand busy clients is long, so a crowd
 * would wait in the backlog until it gave up. While connections keep coming, this answers only a few requests a turn.
 * Without it, about 1,800 of 5,000 busy connections got in (`bench/load.ts --only connections`, on a busy machine).
 */
export function newcomersFirst(server: Server, answer: Listener): Listener {
  const waiting: ServerResponse[] = []
  let isScheduled = false
  let hasAccepted = false
  let scheduledAt = 0
  let atOnce = ANSWERED_AT_ONCE

  const schedule = (): void => {
    if (isScheduled) return
    isScheduled = true
    scheduledAt = performance.now()
    setImmediate(turn)
  }

  const turn = (): void => {
    const now = performance.now()
    // Where other work makes the turns long, a few requests a turn would be fewer than come in.
    const until = now + (now - scheduledAt - SHORT_TURN_MS) * SHARE_OF_LONG_TURN
    let count = 0
    for (; count < waiting.length; count++) {
      if (hasAccepted && count >= REQUESTS_PER_TURN && performance.now() >= until) break
      const response = waiting[count] as ServerResponse
      if (!response.req.socket.destroyed) answer(response.req, response)
    }
    waiting.splice(0, count)
    atOnce = hasAccepted ? 0 : ANSWERED_AT_ONCE
    isScheduled = hasAccepted = false
    if (waiting.length > 0) schedule()
  }

  server.on('connection', () => {
    hasAccepted = true
    schedule()
  })

  return (request, response) => {
    schedule()
    if (atOnce-- > 0 || waiting.length >= MAX_WAITING_REQUESTS) answer(request, response)
    else waiting.push(response)
  }
}
