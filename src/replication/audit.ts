import { LRUCache } from 'lru-cache'
import { decodeStatement, type PageRecord } from '../model/record.ts'
import { isNewer } from '../model/record-order.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import type { PeerScores } from '../p2p/peers/peer-scores.ts'
import type { Rpc } from '../p2p/rpc/rpc.ts'
import { getOp, pageOp } from './messages.ts'
import { BACKGROUND, type Outbox } from './outbox.ts'
import { packRow } from './packed-rows.ts'
import type { PageCopy } from './page-copy.ts'

const AUDIT_EVERY_MS = 5000

/**
 * Tells a newcomer from a liar. An owner that lacked something is given it, and then asked again: the
 * honest one is repaired by that, and one that says it keeps what it then withholds is at fault.
 */
export class Audit {
  readonly #recent = new LRUCache<string, true>({ max: 1000, ttl: AUDIT_EVERY_MS })

  constructor(
    private readonly rpc: Rpc,
    private readonly scores: PeerScores,
    private readonly outbox: Outbox,
    private readonly leaseMs: number,
  ) {}

  /** The last of `rows` is the one that it lacked. */
  lackedRow(peer: string, record: PageRecord, rows: Row[]): void {
    const id = rows.at(-1)?.id as BlockId
    void this.#audit(peer, { record, rows }, false, 'it withholds a row that it said it keeps', async () => {
      const reply = await this.rpc.request(peer, getOp, { ids: [id], bare: true }, BACKGROUND)
      return reply.bundles.some((bundle) => bundle.rows.some((row) => row.id === id))
    })
  }

  lackedRecord(peer: string, copy: PageCopy): void {
    const { url, variant, signer } = copy.record
    // An owner keeps records of only a few signers, so it may honestly have none of this one. Only an older record is a lie.
    void this.#audit(peer, copy, true, 'it replays a record that it knows to be outdated', async () => {
      const { record } = await this.rpc.request(
        peer,
        pageOp,
        {
          url,
          variant,
          mode: 'held',
          signers: [signer],
        },
        BACKGROUND,
      )
      return record === undefined || !isNewer(copy.record, decodeStatement(record.text))
    })
  }

  async #audit(
    peer: string,
    { record, rows }: Pick<PageCopy, 'record' | 'rows'>,
    ownsRecord: boolean,
    cause: string,
    servesIt: () => Promise<boolean>,
  ): Promise<void> {
    if (this.#recent.has(peer)) return
    this.#recent.set(peer, true)
    const sent = rows.map((row) => ({ ...packRow(row), spare: ownsRecord || row !== rows.at(-1) }))
    if ((await this.outbox.put(peer, { record, ownsRecord, leaseMs: this.leaseMs }, sent)) !== 'kept') return
    if (!(await servesIt().catch(() => true))) this.scores.fault(peer, cause)
  }
}
