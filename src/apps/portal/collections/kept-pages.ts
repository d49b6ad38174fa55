import type { Collection, Match } from '../../../collections/collection.ts'
import type { Collections } from '../../../collections/collections.ts'
import type { Clock } from '../../../model/clock.ts'
import { KEPT_KINDS, type KeptKind } from '../../../model/collection/entry.ts'
import { hasCode, W2mError } from '../../../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../../../model/page-url.ts'
import { fateOfLastCopy } from '../../../model/sharing.ts'
import { type BlockId, parseBlockId, snapshotOf } from '../../../model/snapshot/ids.ts'
import { within } from '../../../model/waiting.ts'
import type { Origins } from '../../../origin/origins.ts'
import { WAIT_BESIDE_COPY_MS } from '../../../retrieval/home.ts'
import type { Kept, KeptPage } from './kept-page.ts'

/** How long a browser may keep a picture or block. This node's own cache hears of a new version at once. */
const FRESH_MS = 10 * 60_000

/** What a request names. With neither `url` nor `blockid`, it means a collection's start. */
export interface Subject {
  url?: PageUrl | undefined
  blockid?: BlockId | undefined
  collection?: string | undefined
}

/** Finds pages, pictures and files in collections: in the one that a link names, or where the live web fails. */
export class KeptPages {
  constructor(
    private readonly collections: Collections,
    private readonly origins: Origins,
    private readonly clock: Clock,
  ) {}

  /**
   * Answers from the collection that `subject` names. If it names none, it is the live web; should that fail or
   * be slow, this node's own collections stand in, by the rules for a last copy.
   */
  async answer<Answer>(
    subject: Subject,
    kinds: readonly KeptKind[],
    signal: AbortSignal,
    { live, kept }: { live(): Promise<Answer>; kept(page: KeptPage): Answer | Promise<Answer> },
  ): Promise<Answer> {
    if (subject.collection) return kept(await this.#open(subject.collection, subject, kinds, signal))
    const wanted = live()
    if (this.collections.held().length === 0) return wanted
    try {
      const answer = await within(WAIT_BESIDE_COPY_MS, wanted)
      if (answer !== undefined) return answer
    } catch (error) {
      if (!(error instanceof W2mError) || fateOfLastCopy(error) !== 'show') throw error
    }
    const page = await this.held(subject, kinds)
    return page ? kept(page) : wanted
  }

  /** The copy that was saved last, among the collections that this node's operator chose. */
  async held(subject: Subject, kinds: readonly KeptKind[]): Promise<KeptPage | undefined> {
    const { blockid, url } = subject
    const holding = blockid ? this.collections.holding(snapshotOf(blockid)) : []
    const pages: KeptPage[] = []
    for (const collection of holding.length > 0 || !url ? holding : this.collections.held()) {
      // One that the disk has damaged must not hide the others, or the live web's own error.
      const page = await this.#find(collection, subject, kinds, true).catch(() => undefined)
      if (page) pages.push(page)
    }
    return pages.sort((a, b) => b.record.fetchedAt - a.record.fetchedAt)[0]
  }

  /** Tells a cache whether what it made from a collection still holds. */
  currencyOf({ collection, ref }: Kept): () => boolean {
    return () => this.collections.isCurrent(collection) && this.collections.refOf(collection.root) === ref
  }

  async #open(
    ref: string,
    subject: Subject,
    kinds: readonly KeptKind[],
    signal: AbortSignal,
  ): Promise<KeptPage> {
    const collection = await this.collections.open(ref, signal)
    const page = await this.#find(collection, subject, kinds, false, signal)
    if (page) return page
    const what = subject.url ?? (subject.blockid ? 'that copy of the page' : 'its first page')
    throw new W2mError('not-found', `the collection "${collection.root.name}" does not have ${what}`)
  }

  async #find(
    collection: Collection,
    subject: Subject,
    kinds: readonly KeptKind[],
    isFallback: boolean,
    signal?: AbortSignal,
  ): Promise<KeptPage | undefined> {
    const match = await lookUp(collection, subject, kinds, signal)
    if (match === undefined) return undefined
    const { root, isHeld } = collection
    const { url, snapshot, savedAt, sourceBytes = 0 } = match.entry
    // The operator chose what is held, so only `--deny-host` binds that, and not `--allow-host`.
    if (!isHeld || this.origins.denies(url)) this.origins.checkHost(url)
    const contents = await collection.contents(snapshot, signal)
    const lacks: string[] = []
    for (const link of isHeld ? [contents.head.next, contents.head.feed] : [])
      if (link && !(await collection.lookUp(link, KEPT_KINDS))) lacks.push(link)
    const freshUntil = this.clock.now() + FRESH_MS
    const record = { url, variant: '', snapshot, fetchedAt: savedAt, freshUntil, sourceBytes }
    const { fragment } = match
    return {
      record: { ...record, ...(fragment && { fragment }), signer: root.publisher, signed: root.signed },
      contents,
      freshUntil,
      stale: isFallback,
      shared: true,
      source: isHeld ? 'store' : 'peer',
      kept: { collection, ref: this.collections.refOf(root), lacks },
    }
  }
}

/** For `/image`, `/file` and the API, which take an absolute address. */
export function subjectOf(parameters: URLSearchParams): Subject {
  const [url, blockid] = [parameters.get('url'), parameters.get('blockid')]
  if (url === null && blockid === null) throw new W2mError('bad-url', 'the parameter "url" is missing')
  return {
    url: url === null ? undefined : parsePageUrl(url),
    blockid: url === null && blockid !== null ? parseBlockId(blockid) : undefined,
    collection: parameters.get('collection') ?? undefined,
  }
}

/** A link may leave out a very long address, since the snapshot has it. What is shown is still what the listing has there. */
async function lookUp(
  collection: Collection,
  { url, blockid }: Subject,
  kinds: readonly KeptKind[],
  signal: AbortSignal | undefined,
): Promise<Match | undefined> {
  if (url || !blockid) return collection.lookUp(url ?? collection.root.start, kinds, signal)
  const contents = await collection.contents(snapshotOf(blockid), signal).catch((error) => {
    if (!hasCode(error, 'not-found', 'bad-message')) throw error
  })
  return contents ? collection.lookUp(contents.head.url, kinds, signal) : undefined
}
