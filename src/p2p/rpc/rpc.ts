import type { Logger } from 'pino'
import type { z } from 'zod'
import { hasCode, W2mError } from '../../model/errors.ts'
import type { Meter } from '../../usage/meter.ts'
import type { PeerScores } from '../peers/peer-scores.ts'
import { channelOf, type Peer, type PeerTable } from '../peers/peer-table.ts'
import type { Admission } from './admission.ts'
import type { RequestOptions } from './channel.ts'
import { MalformedMessageError, parseMessage } from './frames.ts'
import type { Caller, Handler, Operation, ReplyOf } from './operation.ts'

/** After a peer answers `rate-limited`, requests to it fail here for this long, or it would see a flood. */
const BACKOFF_MS = 500

/** Typed requests to and from connected peers. It parses and meters both, and faults a peer for a malformed one. */
export class Rpc {
  readonly #routes = new Map<string, { operation: Operation; handler: Handler<Operation> }>()
  readonly #backoffs = new WeakMap<Peer, { until: number; error: W2mError }>()

  constructor(
    private readonly peers: PeerTable,
    private readonly admission: Admission,
    private readonly scores: PeerScores,
    private readonly meter: Meter,
    private readonly log: Logger,
  ) {}

  /** Returns the handler that this one replaces, so that a simulated liar can wrap the honest one. */
  handle<Op extends Operation>(operation: Op, handler: Handler<Op>): Handler<Op> | undefined {
    const previous = this.#routes.get(operation.name)?.handler
    this.#routes.set(operation.name, { operation, handler: handler as Handler<Operation> })
    return previous as Handler<Op> | undefined
  }

  /** Throws the peer's own error, `peer-unreachable`, or `bad-message` for a malformed reply. */
  async request<Op extends Operation>(
    peerId: string,
    operation: Op,
    payload: z.input<Op['request']>,
    options?: RequestOptions,
  ): Promise<ReplyOf<Op>> {
    const peer = this.peers.live.get(peerId)
    if (!peer) throw new W2mError('peer-unreachable', 'a peer gave no answer: it is not connected')
    if (!operation.isUpkeep) this.meter.check('upload')
    const backoff = this.#backoffs.get(peer)
    if (backoff && backoff.until > performance.now()) throw backoff.error
    this.meter.counter('peer_requests_sent', 'Requests to peers, pings aside').add()
    if (!operation.isUpkeep) peer.sweepsUnused = 0
    try {
      const reply = await channelOf(peer).request(operation, payload, options)
      peer.sweepsSilent = 0
      return reply
    } catch (error) {
      if (error instanceof MalformedMessageError) this.scores.blame(peerId, error)
      if (hasCode(error, 'rate-limited'))
        this.#backoffs.set(peer, { until: performance.now() + BACKOFF_MS, error })
      throw error
    }
  }

  /** Answers one request of a peer that has said hello. */
  async serve(peer: Peer, name: string, payload: unknown, caller: Omit<Caller, 'peer'>): Promise<unknown> {
    peer.sweepsSilent = 0
    const route = this.#routes.get(name)
    if (!route?.operation.isUpkeep) {
      peer.sweepsUnused = 0
      this.meter.add('peer', peer.id, 'requests', 1)
      this.meter.check('upload')
    }
    // It may be an operation of a later release, so it is no fault.
    if (!route) throw new W2mError('declined', `this peer does not take "${name}" requests`)
    try {
      return await this.admission.timed(peer.id, () =>
        route.handler(parseMessage(route.operation.request, payload), { ...caller, peer: peer.id }),
      )
    } catch (error) {
      this.scores.blame(peer.id, error)
      if (error instanceof W2mError) throw error
      if (!caller.signal.aborted) this.log.error({ err: error, op: name }, 'a request from a peer failed')
      throw new W2mError('internal', `the peer failed at a "${name}" request`)
    }
  }
}
