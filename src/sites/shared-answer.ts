import type { Entry } from '../model/contents.ts'
import { hasCode, W2mError } from '../model/errors.ts'
import { type BlockId, snapshotOf } from '../model/ids.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Page } from '../pages/page.ts'
import type { Pages } from '../pages/pages.ts'
import { holdsAnchor, linksOf } from '../render/anchors.ts'
import { HTML_TYPE } from '../serve/answer.ts'
import type { CacheableAnswer } from '../serve/response-cache.ts'
import type { Addresses } from './addresses.ts'
import { SITE_PAGE_HEADERS } from './headers.ts'
import { isPicture } from './origin-answer.ts'
import { type PageNotes, readNotes } from './page-notes.ts'
import type { Screen } from './screen-variables.ts'
import { planScreen, topIndexOf } from './screens.ts'
import type { Site } from './site.ts'
import { variantOf } from './site-maker.ts'
import type { SiteWork } from './site-work.ts'

const MAX_SEARCHED_BLOCKS = 100

const utf8 = new TextDecoder()

export interface SharedRequest {
  url: PageUrl
  blockId?: BlockId | undefined
  addresses: Addresses
  signal: AbortSignal
}

/** Makes the answers that all anonymous visitors get, from the snapshots that the network holds. */
export class SharedAnswers {
  readonly #pages: Pages
  readonly #site: Site
  readonly #work: SiteWork

  constructor(pages: Pages, site: Site, work: SiteWork) {
    this.#pages = pages
    this.#site = site
    this.#work = work
  }

  async answer(request: SharedRequest): Promise<CacheableAnswer> {
    const { url, blockId, signal } = request
    const options = { variant: variantOf(this.#site), signal }
    const page = await (blockId
      ? this.#pages.pageAt(url, snapshotOf(blockId), options)
      : this.#pages.page(url, options))
    try {
      return await this.#answerFrom(page, request)
    } catch (error) {
      // Its blocks are lost, and the page has changed since.
      if (!hasCode(error, 'not-found')) throw error
      return this.#answerFrom(await this.#pages.page(url, options), request)
    }
  }

  async #answerFrom(page: Page, request: SharedRequest): Promise<CacheableAnswer> {
    const { contents, record, freshUntil, source, stale } = page
    // A browser that has logged in must not show what it kept from before.
    const common = { subject: request.url, vary: 'Cookie', freshUntil, source, stale }
    const sourceBytes = request.blockId === undefined ? record.sourceBytes : 0
    if (contents.head.kind === 'image') {
      const contentType = contents.head.mediaType ?? ''
      const [body] = await this.#pages.blocks(
        page,
        contents.leaves.map(({ id }) => id),
        request,
      )
      if (body === undefined || !isPicture(contentType))
        throw new W2mError('bad-message', 'a picture is malformed')
      return { ...common, sourceBytes, contentType, body }
    }
    const notes = readNotes(contents.head)
    if (notes.location !== undefined) {
      const headers = { Location: request.addresses.toMobile(notes.location) ?? notes.location }
      return { ...common, status: notes.status, headers, contentType: HTML_TYPE, body: '' }
    }
    const body = await this.#work.screen(await this.#screenOf(page, notes, request), {
      signal: request.signal,
    })
    return { ...common, sourceBytes, headers: SITE_PAGE_HEADERS, contentType: HTML_TYPE, body }
  }

  async #screenOf(
    page: Page,
    notes: PageNotes,
    { url, blockId, addresses, signal }: SharedRequest,
  ): Promise<Screen> {
    const { contents } = page
    const { leaves, asides, within, ...place } = planScreen(contents, notes.blocks !== undefined, blockId)
    const ids = [...leaves, ...asides.flatMap((aside) => (aside.isShown ? aside.leaves : []))].map(
      ({ id }) => id,
    )
    const bodies = await this.#pages.blocks(page, ids, { signal })
    const htmlOf = ({ id }: Entry): string => utf8.decode(bodies[ids.indexOf(id)])
    const hasChanged = blockId !== undefined && snapshotOf(blockId) !== contents.snapshot
    return {
      ...{ site: this.#site, entrance: addresses.entrance, url, head: contents.head, notes, ...place },
      parts: leaves.map((leaf) => ({ block: notes.blocks?.[topIndexOf(leaf.id)], html: htmlOf(leaf) })),
      asides: asides.map(({ entry: { id, role, label }, leaves, isShown }) =>
        isShown
          ? { role, label, html: leaves.map(htmlOf).join('') }
          : { role, label, blockId: leaves[0]?.id ?? id },
      ),
      within: within?.label,
      anchors: await this.#findAnchors(page, url, bodies.map((body) => utf8.decode(body)).join(''), signal),
      notice: page.stale ? 'stale' : hasChanged ? 'changed' : undefined,
    }
  }

  /** A footnote or a heading that this screen links to may lie on another. */
  async #findAnchors(
    page: Page,
    url: PageUrl,
    shown: string,
    signal: AbortSignal,
  ): Promise<Map<string, string>> {
    const links = linksOf(shown).filter((link) => link.startsWith(`${url}#`))
    const anchors = new Map<string, string>()
    const lookIn = (html: string, id: string): void => {
      const holds = holdsAnchor(html)
      for (const link of links)
        if (!anchors.has(link) && holds(link.slice(url.length + 1))) anchors.set(link, id)
    }
    lookIn(shown, '')
    if (anchors.size === links.length) return anchors
    const ids = page.contents.leaves.slice(0, MAX_SEARCHED_BLOCKS).map(({ id }) => id)
    // Such links are not worth an error page.
    const bodies = await this.#pages.blocks(page, ids, { signal }).catch(() => [])
    for (const [index, body] of bodies.entries()) lookIn(utf8.decode(body), ids[index] as string)
    return anchors
  }
}
