import { type CollectionRoot, idOf } from '../../model/collection/root.ts'
import { hasCode, messageOf, W2mError } from '../../model/errors.ts'
import { type PackedBody, unpackBody } from '../../model/snapshot/packed-body.ts'
import type { Network } from '../../p2p/network.ts'
import { BATCH_BYTES, MAX_ROW_BYTES } from '../../replication/messages.ts'
import type { Incoming, LackingBody } from '../incoming.ts'
import type { Catalogue } from './catalogue.ts'
import { bodiesOp } from './messages.ts'

/** So many open requests fill a long link. */
const OPEN_REQUESTS = 4
const MAX_ASKED = 128
/** Text packs to about a quarter. If a reply is full sooner, the rest is asked for again. */
const ASKED_UNPACKED_BYTES = 4 * BATCH_BYTES
const USUAL_OUTLINE_BYTES = 2000
const WORK_MS = 20_000

/** Gets the bodies that one version lacks from whichever peers hold it, behind all readers. */
export class Download {
  /** Holders that failed, and why. They are not asked again. */
  readonly #failed = new Map<string, unknown>()

  constructor(
    private readonly incoming: Incoming,
    private readonly network: Network,
    private readonly catalogue: Catalogue,
    private readonly signal: AbortSignal,
    private readonly onBytes: (bytes: number) => void,
  ) {}

  /** Stages all of them, or throws. What came before a failure stays. */
  async fetch(lacks: LackingBody[]): Promise<void> {
    // Last in, first out, so that each batch is cut off the end.
    const queue = lacks.toReversed()
    const work = async (): Promise<void> => {
      try {
        while (queue.length > 0) queue.push(...(await this.#fetchSome(takeBatch(queue))).reverse())
      } catch (error) {
        queue.length = 0
        throw error
      }
    }
    const outcomes = await Promise.allSettled(Array.from({ length: OPEN_REQUESTS }, work))
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
  }

  /** Gives those that are still lacking, which are fewer. */
  async #fetchSome(batch: LackingBody[]): Promise<LackingBody[]> {
    const { root } = this.incoming
    let isAnswered = false
    for (const holder of this.catalogue.holdersOf(root)) {
      if (this.#failed.has(holder)) continue
      const bodies = await this.#ask(holder, root, batch).catch((error) => {
        this.signal.throwIfAborted()
        this.network.scores.blame(holder, error)
        this.#failed.set(holder, error)
      })
      isAnswered ||= bodies !== undefined
      if (!bodies?.length) continue
      this.incoming.stage(bodies)
      const bytes = bodies.reduce((sum, body) => sum + body.bytes.length, 0)
      this.onBytes(bytes)
      const come = new Set(bodies.map(({ digest }) => digest))
      return batch.filter(({ digest }) => !come.has(digest))
    }
    const errors = [...this.#failed.values()]
    const passing = errors.find((error) => !hasCode(error, 'bad-message'))
    if (passing !== undefined || (!isAnswered && errors.length === 0)) {
      const cause = passing === undefined ? 'none is in reach' : messageOf(passing)
      throw new W2mError('peer-unreachable', `no peer that holds "${root.name}" gives it now: ${cause}`)
    }
    const cause =
      errors.length > 0 ? `a holder sent a false copy (${messageOf(errors[0])})` : 'its holders lack it'
    throw new W2mError('not-found', `no peer gave ${batch[0]?.id} of "${root.name}": ${cause}`)
  }

  async #ask(holder: string, root: CollectionRoot, batch: LackingBody[]): Promise<PackedBody[]> {
    const request = { collection: idOf(root), ids: batch.map(({ id }) => id) }
    const options = { signal: this.signal, priority: 'background', timeoutMs: WORK_MS } as const
    const { bodies } = await this.network.rpc.request(holder, bodiesOp, request, options)
    return batch.flatMap(({ digest }, index) => {
      const sent = bodies[index]
      if (!sent) return []
      // The store would check it too, but with a wider limit, and without knowing whom to blame.
      unpackBody({ ...sent, digest }, MAX_ROW_BYTES)
      return { ...sent, digest }
    })
  }
}

function takeBatch(queue: LackingBody[]): LackingBody[] {
  const batch: LackingBody[] = []
  for (let bytes = 0; queue.length > 0 && batch.length < MAX_ASKED && bytes < ASKED_UNPACKED_BYTES; ) {
    const lack = queue.pop() as LackingBody
    batch.push(lack)
    bytes += lack.bytes ?? USUAL_OUTLINE_BYTES
  }
  return batch
}
