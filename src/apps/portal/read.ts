import type { IncomingMessage, ServerResponse } from 'node:http'
import { setImmediate } from 'node:timers/promises'
import { type AnswerHead, HTML_TYPE, PAGE_HEADERS, streamAnswer } from '../../http/answer.ts'
import { compress, type Encoding } from '../../http/encoding.ts'
import { sendFailure } from '../../http/failure.ts'
import { signalOf } from '../../http/handler.ts'
import { VARY_LANGUAGE, wordsOf } from '../../http/language.ts'
import type { CacheableAnswer, ResponseCache } from '../../http/response-cache.ts'
import { type Address, parseAddress } from '../../model/address.ts'
import type { Clock } from '../../model/clock.ts'
import type { KeptKind } from '../../model/collection/entry.ts'
import { hasCode, W2mError } from '../../model/errors.ts'
import type { Page } from '../../model/page.ts'
import { MAX_URL_BYTES, type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import { fateOfLastCopy } from '../../model/sharing.ts'
import { readingOrder } from '../../model/snapshot/contents.ts'
import { type BlockId, snapshotOf } from '../../model/snapshot/ids.ts'
import { linksOf } from '../../render/anchors.ts'
import type { Prefetch } from '../../retrieval/prefetch.ts'
import type { Retrieval } from '../../retrieval/retrieval.ts'
import type { Snapshots } from '../../retrieval/snapshots.ts'
import type { ShownPage } from './collections/kept-page.ts'
import type { KeptPages } from './collections/kept-pages.ts'
import { hasOrigin } from './collections/outside.ts'
import { type Exchange, freshnessOf, revalidationOf, savesData, urlOfBlock } from './exchange.ts'
import type { Later } from './later/later.ts'
import { linkPath, pageOptionsOf, type ReadQuery, readPath } from './links.ts'
import { BATCH_BLOCKS, PageBlocks } from './page-blocks.ts'
import { type FailedRead, readFailure } from './read-failure.ts'
import { renderAbout } from './screen/about.ts'
import { endsText } from './screen/content.ts'
import { renderEmpty, renderFile, renderNoTransform, renderOriginal } from './screen/notices.ts'
import { renderOutlineScreen, renderScreen } from './screen/screen.ts'
import { MAX_REPEATED_URL_CHARS, type View } from './screen/view.ts'
import { renderWholePage, tellingFailure } from './screen/whole-page.ts'

/** A linked picture is shown with its download where its file is kept too. */
const KINDS: KeptKind[] = ['page', 'file', 'picture']

/** `/read`: finds the page, picks what the reader asked for, and sends it. */
export class Reader {
  readonly #blocks: PageBlocks

  constructor(
    private readonly retrieval: Retrieval,
    private readonly snapshots: Snapshots,
    private readonly kept: KeptPages,
    private readonly later: Later,
    private readonly prefetch: Prefetch,
    private readonly cache: ResponseCache,
    private readonly clock: Clock,
    private readonly node: View['node'],
  ) {
    this.#blocks = new PageBlocks(snapshots)
  }

  async read(exchange: Exchange, query: ReadQuery): Promise<void> {
    const { request, response } = exchange
    const signal = signalOf(response)
    let address: Address | undefined
    try {
      const row = query.copy ?? query.blockid
      const { collection, images } = query
      if (query.url !== undefined || (row ?? collection) === undefined)
        address = parseAddress(query.url ?? '')
      if (address?.fragment && row === undefined && query.view === undefined) {
        return redirect(response, linkPath(typedWithFragment(address), images, { in: query.in, collection }))
      }
      const page = await this.#find(address, query, signal)
      address ??= parseAddress(page.record.url)
      const { fragment, url, snapshot } = page.record
      if (fragment && snapshot && [row, query.at, query.view].every((part) => part === undefined)) {
        const path = readPath({ url, blockid: snapshot, at: fragment, collection: page.kept?.ref, images })
        return redirect(response, `${path}#${fragment}`)
      }
      await this.#send(exchange, page, query, signal).catch(async (error) => {
        // A block that no one holds any more cannot be made again from a page that has changed.
        if (!hasCode(error, 'not-found') || response.headersSent) throw error
        const anew = { collection: page.kept?.ref }
        const current = await this.#find(parseAddress(page.record.url), anew, signal)
        if (current.contents.snapshot === page.contents.snapshot) throw error
        await this.#send(exchange, current, query, signal)
      })
    } catch (error) {
      if (!(error instanceof W2mError)) throw error
      const url = address?.fallback ?? address?.url
      await sendFailure(
        request,
        response,
        readFailure(exchange.words, error, {
          typed: query.url,
          url,
          choice: query.images,
          later:
            address && hasOrigin(address.url) && !query.collection
              ? this.later.offer(exchange, error, address, query)
              : undefined,
          other: await this.#otherWay(exchange, error, address, query),
        }),
      )
    }
  }

  /** From a collection that lacks a page to the live web, and from a site that refuses it to a collection. */
  async #otherWay(
    { words }: Exchange,
    error: W2mError,
    address: Address | undefined,
    { collection, images }: ReadQuery,
  ): Promise<FailedRead['other']> {
    if (address === undefined) return undefined
    const { url } = address
    if (collection)
      return hasOrigin(url)
        ? { href: readPath({ url, images }), text: words.say('collections.live') }
        : undefined
    const page = fateOfLastCopy(error) === 'link' ? await this.kept.held({ url }, KINDS) : undefined
    if (page === undefined) return undefined
    const {
      ref,
      collection: { root },
    } = page.kept
    return {
      href: readPath({ url, collection: ref, images }),
      text: words.say('collections.readIn', { name: root.name }),
    }
  }

  async #find(address: Address | undefined, query: ReadQuery, signal: AbortSignal): Promise<ShownPage> {
    const subject = { url: address?.url, blockid: query.copy ?? query.blockid, collection: query.collection }
    const live = async (): Promise<Page> => {
      const known =
        address ?? parseAddress(await urlOfBlock(this.snapshots, subject.blockid as BlockId, signal))
      return this.#findLive(known, query, signal)
    }
    if (query.direct && !query.collection) return live()
    const page = await this.kept.answer<ShownPage>(subject, KINDS, signal, { live, kept: (kept) => kept })
    if (!page.stale || page.kept || subject.blockid) return page
    // The cache's last copy may be older than a collection's.
    const kept = await this.kept.held(subject, KINDS)
    return kept && kept.record.fetchedAt >= page.record.fetchedAt ? kept : page
  }

  async #findLive({ url, fallback }: Address, query: ReadQuery, signal: AbortSignal): Promise<Page> {
    const row = query.copy ?? query.blockid
    const options = { ...pageOptionsOf(query), signal, direct: query.direct !== undefined }
    if (row !== undefined && !options.direct) return this.retrieval.pageAt(url, snapshotOf(row), options)
    const page = await this.retrieval.page(url, options).catch((error) => {
      if (fallback === undefined || !hasCode(error, 'origin-unreachable', 'origin-timeout', 'no-fetcher'))
        throw error
      return this.retrieval.page(fallback, options)
    })
    // Signing and storing took one turn of the event loop. Other readers get theirs before the rendering.
    if (page.source === 'origin') await setImmediate()
    if (options.direct) this.cache.drop(page.record.url)
    return page
  }

  async #send(
    { request, response, key }: Exchange,
    page: ShownPage,
    asked: ReadQuery,
    signal: AbortSignal,
  ): Promise<void> {
    const row = asked.copy ?? asked.blockid
    const isOfPage = row !== undefined && snapshotOf(row) === page.contents.snapshot
    const query = isOfPage && !asked.direct && !asked.copy ? asked : { ...asked, blockid: undefined }
    const view = this.#viewOf(request, page, asked, row !== undefined && !isOfPage && !asked.direct)
    const head: AnswerHead = {
      ...freshnessOf(page),
      ...((asked.direct !== undefined || view.hasChanged || view.isEarlier) && { freshUntil: undefined }),
      contentType: HTML_TYPE,
      headers: PAGE_HEADERS,
      vary: asked.images === undefined ? `Save-Data, ${VARY_LANGUAGE}` : VARY_LANGUAGE,
    }
    if (query.view === 'all' && page.contents.leaves.length > BATCH_BLOCKS) {
      // A later block may fail after the response has begun, so no cache may keep it.
      const parts = await begin(
        renderWholePage(view, this.#blocks.batches(page, readingOrder(page.contents), signal)),
      )
      return streamAnswer(request, response, { ...head, freshUntil: undefined }, tellingFailure(view, parts))
    }
    await this.cache.answer(request, response, key, async (waiting, encoding) => ({
      ...head,
      subject: page.record.url,
      // A block URL names its version, so a newer one does not outdate it.
      ...(page.kept
        ? { mustAsk: true, isCurrent: this.kept.currencyOf(page.kept) }
        : !isOfPage && revalidationOf(this.retrieval, page)),
      ...(await this.#render(view, query, waiting, encoding)),
    }))
  }

  #viewOf(request: IncomingMessage, page: ShownPage, { images, copy }: ReadQuery, hasChanged: boolean): View {
    return {
      page,
      words: wordsOf(request),
      choice: images,
      images: images ?? (savesData(request) ? 'small' : 'normal'),
      hasChanged,
      isEarlier: copy === page.contents.snapshot,
      isCompact: Math.max(page.record.url.length, page.contents.head.url.length) > MAX_REPEATED_URL_CHARS,
      node: this.node,
      now: this.clock.now(),
    }
  }

  async #render(
    view: View,
    { blockid, at, view: wanted }: ReadQuery,
    signal: AbortSignal,
    encoding: Encoding,
  ): Promise<Pick<CacheableAnswer, 'body' | 'sourceBytes'>> {
    const { page } = view
    const { contents, record } = page
    const order = readingOrder(contents)
    if (wanted === 'original') return { body: renderOriginal(view) }
    if (contents.head.kind !== 'page') return { body: renderFile(view) }
    if (order[0] === undefined) return { body: renderEmpty(view) }
    if (wanted === 'about') {
      const first = { ...(await this.#blocks.load(page, order[0], signal)), isFirst: true }
      const sent = await compress(Buffer.from(await renderScreen(view, first, encoding)), encoding)
      return { body: renderAbout(view, first.entry.id, sent.length) }
    }
    if (wanted === 'all') {
      let body = ''
      for await (const part of renderWholePage(view, this.#blocks.batches(page, order, signal))) body += part
      return { body }
    }
    if (blockid === undefined && record.noTransform) return { body: renderNoTransform(view) }
    if (blockid !== undefined && at === undefined && contents.outlines.has(blockid)) {
      return { body: renderOutlineScreen(view, blockid) }
    }

    const named =
      blockid === undefined || at !== undefined ? order[0] : order.find(({ id }) => id === blockid)
    if (named === undefined) throw new W2mError('not-found', `the page has no block ${blockid}`)
    const loaded =
      (at && (await this.#blocks.findAnchor(page, order, at, signal))) ||
      (await this.#blocks.load(page, named, signal))
    const { entry, block } = loaded
    const isFirst = blockid === undefined
    const body = await renderScreen(view, { ...loaded, isFirst }, encoding)
    const next = endsText(order, order.indexOf(entry)) ? contents.head.next : undefined
    if (page.shared && !page.kept)
      this.prefetch.offer(page, prefetchable(page, [next ?? [], linksOf(block)].flat()))
    return { body, sourceBytes: isFirst ? record.sourceBytes : undefined }
  }
}

/** Waits for the first part, so that a failure at the start can still have its own page and status. */
async function begin(parts: AsyncGenerator<string>): Promise<AsyncIterable<string>> {
  const first = await parts.next()
  return (async function* () {
    if (!first.done) yield first.value
    yield* parts
  })()
}

/** Only links within the origin are ever prefetched, so no other is parsed. */
function prefetchable({ contents }: Page, links: string[]): PageUrl[] {
  const origin = `${new URL(contents.head.url).origin}/`
  return links
    .filter((href) => href.startsWith(origin) && href.length < MAX_URL_BYTES / 9)
    .map((href) => parsePageUrl(href))
}

/** Leaves out an `https://` that the reader did not type, so that the next request can still fall back to HTTP. */
function typedWithFragment({ url, fallback, fragment }: Address): string {
  return `${fallback === undefined ? url : url.replace('https://', '')}#${fragment}`
}

/** A browser scrolls to a fragment only if that is in its own address. */
export function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { Location: location, 'Content-Length': 0 }).end()
}
