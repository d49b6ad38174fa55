import { LRUCache } from 'lru-cache'
import { decodeStatement, type PageRecord } from '../model/record.ts'
import { isNewer } from '../model/record-order.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import type { Network } from '../p2p/network.ts'
import { parseMessage } from '../p2p/rpc/frames.ts'
import { getReply, pageReply } from './messages.ts'
import type { Outbox } from './outbox.ts'
import type { PageCopy } from './page-copy.ts'
import type { ReplicaStore } from './replica-store.ts'

const AUDIT_EVERY_MS = 5000

export interface AuditParts {
  network: Network
  replicas: ReplicaStore
  outbox: Outbox
}

/**
 * Tells a newcomer from a liar. An owner that lacked something is given it, and then asked again: the
 * honest one is repaired by that, and one that says it keeps what it then withholds is at fault.
 */
export class Audit {
  readonly #parts: AuditParts
  readonly #recent = new LRUCache<string, true>({ max: 1000, ttl: AUDIT_EVERY_MS })

  constructor(parts: AuditParts) {
    this.#parts = parts
  }

  /** The last of `rows` is the one that it lacked. */
  lackedRow(peer: string, record: PageRecord, rows: Row[]): void {
    const id = rows.at(-1)?.id as BlockId
    void this.#audit(peer, { record, rows }, false, 'it withholds a row that it said it keeps', async () => {
      const reply = await this.#parts.network.request(peer, 'get', { ids: [id], bare: true })
      return parseMessage(getReply, reply).bundles.some((bundle) => bundle.rows.some((row) => row.id === id))
    })
  }

  lackedRecord(peer: string, found: PageCopy): void {
    const { url, variant, signer } = found.record
    // An owner keeps only a few signers, so having none of this one's proves nothing. An older one does.
    void this.#audit(peer, found, true, 'it replays a record that it knows to be outdated', async () => {
      const reply = await this.#parts.network.request(peer, 'page', {
        url,
        variant,
        mode: 'held',
        signers: [signer],
      })
      const { record } = parseMessage(pageReply, reply)
      return record === undefined || !isNewer(found.record, decodeStatement(record.text))
    })
  }

  async #audit(
    peer: string,
    { record, rows }: Pick<PageCopy, 'record' | 'rows'>,
    ownsRecord: boolean,
    cause: string,
    givesIt: () => Promise<boolean>,
  ): Promise<void> {
    const { network, replicas, outbox } = this.#parts
    if (this.#recent.has(peer)) return
    this.#recent.set(peer, true)
    if ((await outbox.put(peer, { record, ownsRecord, leaseMs: replicas.leaseMs }, rows)) !== 'kept') return
    if (!(await givesIt().catch(() => true))) network.scores.fault(peer, cause)
  }
}
