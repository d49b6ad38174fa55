import type { Clock } from '../model/clock.ts'
import { W2mError } from '../model/errors.ts'
import type { IngestResult } from '../model/page.ts'
import { isValidator, keyOf, type PageRecord, type Statement } from '../model/record.ts'
import { newest, sequenceAfter } from '../model/record-order.ts'
import { earlierCopies } from '../model/sharing.ts'
import { contentsOf } from '../model/snapshot/contents.ts'
import type { Identity } from '../p2p/membership/identity.ts'
import type { Trust } from '../p2p/membership/trust.ts'
import type { MemoryCache } from '../storage/memory-cache.ts'
import type { Meter } from '../usage/meter.ts'
import type { PageCopy } from './page-copy.ts'
import type { Placement } from './placement.ts'
import type { ReplicaStore } from './replica-store.ts'

/** A record but for what the origin answered: its key, when the fetch began, and its place in the order. */
export type Draft = Pick<Statement, 'url' | 'variant' | 'fetchedAt'> & { sequence?: number | undefined }

type Facts = Pick<Statement, 'snapshot' | 'earlier'> & Omit<IngestResult, 'snapshot' | 'shared'>

/** Turns what an origin answered into a signed record, and has it placed with its owners. */
export class Publisher {
  constructor(
    private readonly identity: Identity,
    private readonly trust: Trust,
    private readonly replicas: ReplicaStore,
    private readonly memory: MemoryCache,
    private readonly placement: Placement,
    private readonly meter: Meter,
    private readonly clock: Clock,
  ) {}

  /** Dates a record now, and orders it after every record of its key that this node knows. */
  draft({ url, variant }: Pick<Draft, 'url' | 'variant'>): Draft {
    const known = [
      this.replicas.newestRecord({ url, variant, signers: this.trust.signers() }),
      this.memory.newestRecord(keyOf({ url, variant })),
    ]
    const last = newest(known.map((record) => record && { record }))
    const fetchedAt = Math.round(this.clock.now())
    return { url, variant, fetchedAt, sequence: sequenceAfter(last?.record, fetchedAt) }
  }

  /** `last` is the copy that was revalidated. `placed` resolves when the owners have answered. */
  publish(draft: Draft, result: IngestResult, last?: PageCopy): { copy: PageCopy; placed: Promise<void> } {
    const { snapshot } = result
    const isUnchanged = snapshot === 'unchanged'
    const { rows = [], contents } = isUnchanged
      ? { ...last }
      : { ...snapshot, contents: contentsOf(snapshot) }
    if (!contents)
      throw new W2mError('origin-error', 'the origin said "not modified" of a page that it had not given')
    const replaced =
      draft.variant === ''
        ? (last ?? this.replicas.find({ ...draft, signers: this.trust.signers() }))
        : undefined
    const earlier = replaced ? earlierCopies(contents, replaced, Math.round(this.clock.now())) : []
    const record = this.#sign(draft, {
      ...result,
      snapshot: contents.snapshot,
      freshForMs: result.shared ? result.freshForMs : 0,
      ...(earlier.length > 0 && { earlier }),
    })
    // The new page may be a captive portal's and the replaced one the real page, so that gets a whole lease.
    if (replaced && earlier[0]?.snapshot === replaced.record.snapshot) this.placement.noteRead(replaced)
    if (!isUnchanged) this.meter.counter('snapshots_made', 'Pages and images that this node adapted').add()

    const shared = result.shared || isUnchanged
    const copy: PageCopy = { record, rows, contents, source: 'origin', stale: false, shared }
    if (!shared) return { copy, placed: Promise.resolve() }
    // The owners have the rows already after a 304, and also if the origin sent the same page again.
    const isPlaced = contents.snapshot === last?.record.snapshot
    return {
      copy,
      placed: isPlaced ? this.placement.confirm(copy) : this.placement.place(copy, replaced !== undefined),
    }
  }

  /** Records that a page is gone. One that was never stored gets no record, so wrong addresses fill no store. */
  retire(draft: Draft, freshForMs: number): void {
    if (!this.replicas.newestRecord({ ...draft, signers: undefined })?.snapshot) return
    const record = this.#sign(draft, { snapshot: null, sourceBytes: 0, freshForMs })
    void this.placement.place({ record, rows: [], contents: undefined })
  }

  #sign(draft: Draft, facts: Facts): PageRecord {
    // These come from the origin's headers, which may hold anything.
    const sourceBytes = Number.isSafeInteger(facts.sourceBytes) ? Math.max(0, facts.sourceBytes) : 0
    const [etag, lastModified, fragment] = [facts.etag, facts.lastModified, facts.fragment].map((text) =>
      isValidator(text) ? text : undefined,
    )
    return this.identity.sign({
      ...draft,
      snapshot: facts.snapshot,
      // From the request's start, as in RFC 9111 section 4.2.3. A bare 304 reads the lifetime back from the record.
      freshUntil: Math.round(draft.fetchedAt + Math.min(facts.freshForMs, this.replicas.leaseMs)),
      ...{ sourceBytes, etag, lastModified, fragment },
      noTransform: facts.noTransform || undefined,
      earlier: facts.earlier,
    })
  }
}
