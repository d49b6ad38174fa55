import type { Logger } from 'pino'
import { hasCode, W2mError } from '../../model/errors.ts'
import type { Meter } from '../../usage/meter.ts'
import type { Reachability } from '../nat/reachability.ts'
import type { PeerClocks } from '../peers/peer-clocks.ts'
import type { PeerScores } from '../peers/peer-scores.ts'
import { channelOf, type Peer, type Peers } from '../peers/peers.ts'
import type { Admission } from './admission.ts'
import type { RequestOptions } from './channel.ts'

/** How long a peer that said we ask too fast is left alone. */
const REST_MS = 500

export type Handler = (payload: unknown, asker: { peer: string; signal: AbortSignal }) => Promise<unknown>

interface RequestsParts {
  peers: Peers
  admission: Admission
  scores: PeerScores
  clocks: PeerClocks
  reachability: Reachability
  meter: Meter
  log: Logger
}

/** Requests to and from live peers, metered and held to the limits in both directions. */
export class Requests {
  readonly #parts: RequestsParts
  readonly #handlers = new Map<string, Handler>()
  readonly #resting = new WeakMap<Peer, { until: number; error: W2mError }>()

  constructor(parts: RequestsParts) {
    this.#parts = parts
  }

  handle(op: string, handler: Handler): Handler | undefined {
    const previous = this.#handlers.get(op)
    this.#handlers.set(op, handler)
    return previous
  }

  async send(id: string, op: string, payload: unknown, options: RequestOptions): Promise<unknown> {
    const { peers, meter } = this.#parts
    const peer = peers.live.get(id)
    if (!peer) throw new W2mError('peer-unreachable', 'a peer gave no answer: it is not connected')
    meter.check('upload')
    const rest = this.#resting.get(peer)
    if (rest && rest.until > performance.now()) throw rest.error
    meter.counter('peer_requests_sent', 'Requests to peers, pings aside').add()
    peer.sweepsUnused = 0
    try {
      const reply = await channelOf(peer).request(op, payload, options)
      peer.sweepsSilent = 0
      return reply
    } catch (error) {
      // Asking on regardless is what tells a flood from a busy friend.
      if (hasCode(error, 'rate-limited'))
        this.#resting.set(peer, { until: performance.now() + REST_MS, error })
      throw error
    }
  }

  /** Throws `rate-limited`, and hangs up on a peer that floods. */
  admit(id: string): void {
    const { peers, admission, scores } = this.#parts
    try {
      admission.admit(id)
    } catch (error) {
      const peer = peers.live.get(id)
      const isFlood = scores.lapse(id, 'sends requests far past its rate')
      if (isFlood && peer) peers.drop(peer, new Error('it floods this node'))
      throw error
    }
  }

  async serve(peer: Peer, op: string, payload: unknown, signal: AbortSignal): Promise<unknown> {
    const { admission, scores, clocks, reachability, meter, log } = this.#parts
    peer.sweepsSilent = 0
    if (op === 'ping') {
      clocks.hear(peer, payload)
      return clocks.now()
    }
    peer.sweepsUnused = 0
    meter.add('peer', peer.id, 'requests', 1)
    if (op === 'probe') return reachability.serveProbe(peer, payload)
    meter.check('upload')
    const handler = this.#handlers.get(op)
    if (!handler) throw new W2mError('declined', `this peer does not take "${op}" requests`)
    try {
      return await admission.timed(peer.id, () => handler(payload, { peer: peer.id, signal }))
    } catch (error) {
      if (hasCode(error, 'bad-message')) scores.fault(peer.id, error.message)
      if (error instanceof W2mError) throw error
      if (!signal.aborted) log.error({ err: error, op }, 'a request from a peer failed')
      throw new W2mError('internal', `the peer failed at a "${op}" request`)
    }
  }
}
