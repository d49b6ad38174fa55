import type { Readable } from 'node:stream'
import { scaleImageTask } from '../../ingest/pipeline.ts'
import { type BlockNode, parseBlock, textIn } from '../../model/block/block-tree.ts'
import { hasCode } from '../../model/errors.ts'
import { fileNameOf, type PageUrl, percentDecoded } from '../../model/page-url.ts'
import { type Contents, type Entry, readingOrder } from '../../model/snapshot/contents.ts'
import { IMAGE_WIDTHS } from '../../model/variant.ts'
import { linksOf, picturesOf } from '../../render/anchors.ts'
import { bylineOf } from '../../render/formats/printable.ts'
import { Html, html } from '../../render/html.ts'
import type { Workers } from '../../workers/workers.ts'
import { isMadeUp } from '../archives/zim/addresses.ts'
import type { Collection } from '../collection.ts'
import {
  type ChapterFile,
  CONTAINER,
  contentsFile,
  FOLDER,
  ncxFile,
  type PictureFile,
  packageFile,
  STYLE,
  xhtmlFile,
} from './package.ts'
import { blocksOf, Plan, type PlannedPage } from './plan.ts'
import { XhtmlWriter } from './xhtml.ts'
import { type BookFile, zipBook } from './zip.ts'

const pathOf = (page: number): string => `page-${page + 1}.xhtml`

/** A collection as an EPUB 3 book, with a chapter for each page. One page and its pictures are in memory at a time. */
export class Book {
  readonly chapters: ChapterFile[] = []
  readonly pictures: PictureFile[] = []
  readonly #plan: Plan
  /** By the digest of the kept copy. Undefined for one that cannot be drawn. */
  readonly #picturePaths = new Map<string, string | undefined>()
  /** The digests of the blocks beside the main text that the book has already. */
  readonly #said = new Set<string>()

  constructor(
    private readonly collection: Collection,
    private readonly workers: Pick<Workers, 'run'>,
    private readonly signal: AbortSignal,
  ) {
    this.#plan = new Plan(collection)
  }

  stream(onProgress: (step: 'ordering' | 'writing', done: number) => void): Readable {
    return zipBook(this.#files(onProgress), new Date(this.collection.root.updatedAt))
  }

  async *#files(onProgress: (step: 'ordering' | 'writing', done: number) => void): AsyncGenerator<BookFile> {
    const { root } = this.collection
    const { pages, order } = await this.#plan.make(this.signal, (done) => onProgress('ordering', done))
    yield { path: 'META-INF/container.xml', bytes: CONTAINER }
    for (const [done, { page, level }] of order.entries()) {
      this.signal.throwIfAborted()
      yield* this.#chapter(page, level)
      onProgress('writing', done + 1)
    }
    const { head } = await this.collection.contents((pages[order[0]?.page ?? 0] as PlannedPage).snapshot)
    const facts = {
      title: visible(root.title) || root.name,
      language: root.language || head.language,
      direction: head.direction,
      // The same for each version, so that an e-reader keeps its place and notes.
      identifier: `w2m:${root.publisher}:${encodeURIComponent(root.name)}`,
      modified: new Date(root.updatedAt),
    }
    yield { path: `${FOLDER}/style.css`, bytes: Buffer.from(STYLE) }
    yield { path: `${FOLDER}/contents.xhtml`, bytes: contentsFile(facts, this.chapters) }
    yield { path: `${FOLDER}/contents.ncx`, bytes: ncxFile(facts, this.chapters) }
    yield { path: `${FOLDER}/package.opf`, bytes: packageFile(facts, this.chapters, this.pictures) }
  }

  async *#chapter(number: number, level: number): AsyncGenerator<BookFile> {
    const page = this.#plan.pages[number] as PlannedPage
    const contents = await this.collection.contents(page.snapshot)
    const blocks = await blocksOf(this.collection, contents, this.#choose(contents))
    const all = blocks.map((block) => block.html).join('')
    const [links, pictures] = [new Map<string, string | undefined>(), new Map<string, string | undefined>()]
    for (const href of linksOf(all)) links.set(href, await this.#linkTo(href))
    for (const src of picturesOf(all)) pictures.set(src, yield* this.#picture(src))

    const unplaced = new Map(page.anchors)
    const writer = new XhtmlWriter({
      link: (href) => links.get(href),
      picture: (src) => pictures.get(src),
      anchor(id) {
        const fragment = unplaced.has(id) ? id : percentDecoded(id)
        const anchor = unplaced.get(fragment)
        unplaced.delete(fragment)
        return anchor
      },
    })
    const trees = blocks.map((block) => parseBlock(block.html))
    const body = blocks.map(({ role }, index) => {
      const isNewPart = role !== 'main' && index > 0 && role !== blocks[index - 1]?.role
      return `${isNewPart ? '<hr/>' : ''}${writer.write(trees[index] as BlockNode[])}`
    })
    const { head } = contents
    const title = visible(head.title) || visible(fileNameOf(head.url)) || head.url
    const [first] = trees[0] ?? []
    const hasTitle = typeof first === 'object' && /^h\d$/.test(first.tag) && visible(textIn(first)) === title
    const byline = bylineOf(head)
    // A link to an anchor that is not there would be an error in a book. As in a browser, it leads to the top.
    const anchors = [...unplaced.values()].map((id) => html`<span id="${id}"></span>`)
    const opening = html`${anchors}${!hasTitle && html`<h1>${title}</h1>`}${byline && html`<p class="caption">${byline}</p>`}`
    const heading = {
      title,
      language: head.language || this.collection.root.language,
      direction: head.direction,
    }
    this.chapters.push({ path: pathOf(number), title, level, hasMath: writer.hasMath })
    yield {
      path: `${FOLDER}/${pathOf(number)}`,
      bytes: xhtmlFile(heading, [opening, new Html(body.join(''))]),
    }
  }

  /**
   * The main text, then whatever else the book has not had yet, so a site's footer and licence appear once.
   * The table of contents takes the place of menus, except on the first page and on one that is only a menu.
   */
  #choose(contents: Contents): Entry[] {
    const needsMenus =
      this.chapters.length === 0 || !contents.leaves.some(({ role, bytes }) => role === 'main' && bytes > 0)
    return readingOrder(contents).filter(({ role, digest }) => {
      if (role === 'main') return true
      if (role === 'form' || (role === 'navigation' && !needsMenus) || this.#said.has(digest)) return false
      this.#said.add(digest)
      return true
    })
  }

  async #linkTo(href: string): Promise<string | undefined> {
    const target = await this.#plan.targetOf(href)
    if (target === undefined) return isMadeUp(href) ? undefined : strictUrl(href)
    const anchor = this.#plan.pages[target.page]?.anchors.get(target.fragment)
    return pathOf(target.page) + (anchor ? `#${anchor}` : '')
  }

  /** Gives its path, after its file if it is new. It becomes a JPEG or PNG, since older e-readers have no WebP. */
  async *#picture(src: string): AsyncGenerator<BookFile, string | undefined> {
    const url = src.replace(/#.*/s, '') as PageUrl
    const entry = URL.canParse(url) ? (await this.collection.lookUp(url, ['picture']))?.entry : undefined
    if (entry?.kind !== 'picture') return undefined
    const contents = await this.collection.contents(entry.snapshot)
    const [leaf] = contents.leaves
    if (leaf === undefined || this.#picturePaths.has(leaf.digest))
      return leaf && this.#picturePaths.get(leaf.digest)
    const [bytes = new Uint8Array()] = await this.collection.blocks(contents, [leaf.id])
    const job = { bytes, width: Math.max(...IMAGE_WIDTHS), format: 'jpeg' } as const
    const image = await this.workers
      .run(scaleImageTask, job, { background: true, signal: this.signal })
      .catch((error) => {
        if (!hasCode(error, 'bad-image', 'too-large')) throw error
      })
    const path = image
      ? `picture-${this.pictures.length + 1}.${image.mediaType === 'image/png' ? 'png' : 'jpg'}`
      : undefined
    this.#picturePaths.set(leaf.digest, path)
    if (!image || !path) return undefined
    this.pictures.push({ path, mediaType: image.mediaType })
    yield { path: `${FOLDER}/${path}`, bytes: image.body, isStored: true }
    return path
  }
}

function visible(text: string): string {
  return text.replace(/[\p{Cc}\s\ufffe\uffff]+/gu, ' ').trim()
}

/** Browsers take signs in an address that EPUB does not. Undefined where the host itself is wrong. */
export function strictUrl(href: string): string | undefined {
  const [, start, rest = '', fragment] =
    /^((?:https?|ftp):\/\/(?:[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?\.)*[a-z\d]+(?::\d+)?(?=\/)|(?:mailto|tel|sms):(?=[\w+]))([^#]*)(?:#(.*))?$/s.exec(
      href,
    ) ?? []
  const strict = (text: string): string =>
    text.toWellFormed().replace(/%(?![\da-f]{2})|[^\w!$%&'()*+,./:;=?@~-]/giu, encodeURIComponent)
  return start && start + strict(rest) + (fragment ? `#${strict(fragment)}` : '')
}
