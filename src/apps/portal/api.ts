import { type Answer, API_HEADERS, JSON_TYPE } from '../../http/answer.ts'
import type { CacheableAnswer } from '../../http/response-cache.ts'
import { describeBlock, englishLabelOf } from '../../i18n/labels.ts'
import type { Clock } from '../../model/clock.ts'
import { collectionPath } from '../../model/collection/summary.ts'
import { W2mError } from '../../model/errors.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { checkRows } from '../../model/snapshot/contents.ts'
import { ancestorsOf, type BlockId, childId, parseBlockId, snapshotOf } from '../../model/snapshot/ids.ts'
import { blockProof, pageProof } from '../../model/snapshot/proof.ts'
import type { Row } from '../../model/snapshot/snapshot.ts'
import { isAllowed } from '../../render/block.ts'
import { html } from '../../render/html.ts'
import type { Owners } from '../../replication/owners.ts'
import type { Retrieval } from '../../retrieval/retrieval.ts'
import type { ProvenRow, Snapshots } from '../../retrieval/snapshots.ts'
import type { KeptPage, ShownPage } from './collections/kept-page.ts'
import { type KeptPages, subjectOf } from './collections/kept-pages.ts'
import { type Exchange, freshnessOf, revalidationOf, urlOf } from './exchange.ts'
import { pageOptionsOf, provenanceOf } from './links.ts'

/** A row never changes, but it is cached only briefly: its record may be replaced, or its host denied. */
const ROW_FRESH_MS = 10 * 60_000

type FoundRow = ProvenRow & Pick<ShownPage, 'kept'>

/** The JSON API, whose answers carry their proofs. One from a collection has no record, and names the collection instead. */
export class Api {
  constructor(
    private readonly retrieval: Retrieval,
    private readonly snapshots: Snapshots,
    private readonly kept: KeptPages,
    private readonly owners: Owners,
    private readonly clock: Clock,
  ) {}

  /** `/api/page` */
  async page(exchange: Exchange, signal: AbortSignal): Promise<CacheableAnswer> {
    const options = { ...pageOptionsOf(provenanceOf(exchange.parameters)), signal }
    const page = await this.kept.answer<ShownPage>(subjectOf(exchange.parameters), ['page', 'file'], signal, {
      live: async () => this.retrieval.page(await urlOf(this.snapshots, exchange, signal), options),
      kept: (kept) => kept,
    })
    const { record, contents, stale, kept } = page
    const { url, title, language, direction } = contents.head
    return {
      ...freshnessOf(page),
      ...(kept
        ? { mustAsk: true, isCurrent: this.kept.currencyOf(kept) }
        : revalidationOf(this.retrieval, page)),
      subject: record.url,
      ...json({
        ...{ url, snapshot: contents.snapshot, title, language, direction },
        ...{ fetchedAt: new Date(record.fetchedAt).toISOString(), signer: record.signer, stale },
        blocks: contents.leaves.map(describeBlock),
        ...(kept
          ? { collection: kept.ref, version: kept.collection.root.version }
          : { proof: pageProof(record, contents) }),
      }),
    }
  }

  /** `/api/blocks/ID`. A client checks `html` against the ID, so it is refused rather than cleaned. */
  async block({ path, parameters }: Exchange, signal: AbortSignal): Promise<CacheableAnswer> {
    const id = idOf(path)
    const subject = { blockid: id, collection: parameters.get('collection') ?? undefined }
    const { record, rows, shared, source, kept } = await this.kept.answer<FoundRow>(
      subject,
      ['page'],
      signal,
      {
        live: () => this.snapshots.row(id, signal),
        kept: (page) => keptRow(page, id, signal),
      },
    )
    const outlines = checkRows(rows)
    if (outlines.get(snapshotOf(id))?.head?.kind === 'image') {
      throw new W2mError('bad-request', `${id} belongs to an image, which /image serves`)
    }
    const links = outlines.get(id)?.children.map((child, index) => {
      return html`<li><a href="${blockUrl(record.url, childId(id, index), kept?.ref)}">${englishLabelOf(child)}</a></li>`
    })
    const text = links
      ? html`<ul>${links}</ul>`.toString()
      : Buffer.from((rows.at(-1) as Row).body).toString()
    if (links === undefined && !isAllowed(text)) {
      throw new W2mError('bad-message', `block ${id} holds markup that the allow-list forbids`)
    }
    return {
      freshUntil: shared ? this.clock.now() + ROW_FRESH_MS : undefined,
      source,
      subject: record.url,
      isCurrent: kept && this.kept.currencyOf(kept),
      ...json({
        id,
        url: blockUrl(record.url, id, kept?.ref),
        html: text,
        ...(kept ? { collection: kept.ref } : { proof: blockProof(record, rows) }),
      }),
    }
  }

  /** `/api/owners/ID` */
  async ownersOf({ path }: Exchange, signal: AbortSignal): Promise<Answer> {
    return json({ owners: await this.owners.lookUp(idOf(path), signal) })
  }
}

function idOf(path: string): BlockId {
  return parseBlockId(path.slice(path.indexOf('/', '/api/'.length) + 1))
}

async function keptRow(page: KeptPage, id: BlockId, signal: AbortSignal): Promise<FoundRow> {
  const ids = [...ancestorsOf(id), id]
  const bodies = await page.kept.collection.blocks(page.contents, ids, signal)
  return { ...page, rows: ids.map((step, index) => ({ id: step, body: bodies[index] as Uint8Array })) }
}

function blockUrl(url: PageUrl, id: BlockId, collection: string | undefined): string {
  const page =
    collection === undefined ? `/read?url=${encodeURIComponent(url)}` : collectionPath(collection, url)
  return `${page}&blockid=${id}`
}

function json(value: unknown): Answer {
  return { contentType: JSON_TYPE, headers: API_HEADERS, body: JSON.stringify(value) }
}
