import type { Transport, Upgrader } from '@libp2p/interface'

/** TCP sends its first packet again after 1 and 3 s, and then waits longer than a new dial would. */
const CONNECT_MS = 6000

/** Securing a connection takes three round trips. The rest is room for a lost packet. */
const SECURE = { ms: 6000, roundTrips: 8 }

/** For all of a peer's addresses together, and for the side that is dialled, which cannot measure the link yet. */
export const LONGEST_DIAL_MS = 45_000

/**
 * Makes a dial's time-out follow the link. A dead address is given up soon. Once TCP has connected, the time that it
 * took is one round trip, and sets the time for the rest.
 */
export function withDialLimits(transport: Transport): Transport {
  const dial = transport.dial.bind(transport)
  transport.dial = async (address, options) => {
    options.signal.throwIfAborted()
    const limit = new AbortController()
    const late = (cause: string): void => limit.abort(new DOMException(cause, 'TimeoutError'))
    const abort = (): void => limit.abort(options.signal.reason)
    const start = performance.now()
    let timer = setTimeout(late, CONNECT_MS, 'nothing answers at that address')
    const upgradeOutbound: Upgrader['upgradeOutbound'] = (connection, upgradeOptions) => {
      clearTimeout(timer)
      timer = setTimeout(
        late,
        SECURE.ms + SECURE.roundTrips * (performance.now() - start),
        'it did not finish the handshake',
      )
      return options.upgrader.upgradeOutbound(connection, upgradeOptions)
    }
    options.signal.addEventListener('abort', abort)
    try {
      const upgrader = Object.assign(Object.create(options.upgrader), { upgradeOutbound })
      return await dial(address, { ...options, upgrader, signal: limit.signal })
    } catch (error) {
      throw limit.signal.aborted ? limit.signal.reason : error
    } finally {
      clearTimeout(timer)
      options.signal.removeEventListener('abort', abort)
    }
  }
  return transport
}
