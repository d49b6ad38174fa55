import { labelOf } from '../../i18n/labels.ts'
import { PDF_TYPE } from '../../model/media-type.ts'
import type { Page } from '../types.ts'
import { blockView, ID_PREFIX } from './block-view.ts'
import {
  actionButton,
  type Child,
  fill,
  folded,
  formatTime,
  make,
  note,
  readerLink,
  small,
} from './elements.ts'
import type { Reading } from './reading.ts'
import { save } from './saving.ts'
import { words } from './words.ts'

type Entry = Page['blocks'][number]

/** One page: its main blocks in turn, then the others behind their labels. No block is fetched unasked. */
export class PageView {
  readonly element: HTMLElement
  /** Tells it from the views of earlier loads of the reader too. */
  readonly id = Math.random().toString(36)
  readonly reading: Reading
  readonly #main: Entry[]
  readonly #slots = new Map<string, HTMLElement>()
  readonly #parts = new Map<string, HTMLDetailsElement>()
  readonly #more = actionButton('', () => this.showMore())
  #mainShown = 0

  constructor(reading: Reading) {
    this.reading = reading
    const { page, notice } = reading
    const main = page.blocks.filter(({ role }) => role === 'main')
    this.#main = main.length > 0 ? main : page.blocks.slice(0, 1)
    const others = page.blocks.filter((entry) => !this.#main.includes(entry))
    const language = { lang: page.language, dir: page.direction }
    const byline = [new URL(page.url).hostname, page.author, page.date?.slice(0, 10)].filter(Boolean)
    this.element = make(
      'div',
      {},
      notice !== undefined && note(notice),
      page.problem !== undefined && note(words.say(`problem.${page.problem}`)),
      make('h1', language, page.title || page.url),
      small(byline.join(' · ')),
      page.blocks.length > 0 && page.mediaType === PDF_TYPE && this.#pdfLink(),
      page.blocks.length > 0
        ? this.#saveButton()
        : note(words.say('reader.file', { type: page.mediaType ?? '' })),
      reading.hasSavedCopy &&
        small(make('a', { href: readerLink(reading.url, 'saved') }, words.say('reader.yourCopy'))),
      make('article', language, ...this.#main.map((entry) => this.#slotFor(entry))),
      this.#more,
      others.length > 0 && make('h2', {}, words.say('label.aside')),
      make('div', language, ...others.map((entry) => this.#part(entry))),
      folded(
        words.say('reader.checked'),
        words.say('reader.signed', { time: formatTime(page.fetchedAt), signer: page.signer }),
      ),
      small(make('a', { href: page.url }, words.say('reader.original'))),
    )
  }

  /** Shows the next main block. A saved page costs nothing to read, so it shows them all. */
  async showMore(): Promise<void> {
    const end = this.reading.savedAt === undefined ? this.#mainShown + 1 : undefined
    for (const entry of this.#main.slice(this.#mainShown, end)) await this.#show(entry)
    if (this.#main.length === 0) this.#more.remove()
  }

  /** The indexes of the blocks on show. */
  shownBlocks(): number[] {
    return this.reading.page.blocks.flatMap(({ id }, index) => {
      const isOpen = this.#parts.get(id)?.open ?? true
      return isOpen && !this.#slots.has(id) ? [index] : []
    })
  }

  async showBlocks(indexes: number[]): Promise<void> {
    for (const entry of this.reading.page.blocks.filter((_, index) => indexes.includes(index))) {
      await this.#show(entry)
      this.#parts.get(entry.id)?.setAttribute('open', '')
    }
  }

  /** Shows blocks until one holds the anchor, and scrolls to it. */
  async goTo(anchor: string): Promise<void> {
    const find = (): HTMLElement | null => document.getElementById(ID_PREFIX + anchor)
    for (const entry of new Set([...this.#main, ...this.reading.page.blocks])) {
      if (find() === null) await this.#show(entry)
    }
    find()?.closest('.part')?.setAttribute('open', '')
    find()?.scrollIntoView()
  }

  async #show(entry: Entry): Promise<void> {
    const html = await this.reading.html(entry.id)
    const slot = this.#slots.get(entry.id)
    if (slot === undefined) return
    this.#slots.delete(entry.id)
    fill(
      slot,
      blockView(html, { peer: this.reading.page.peer, pageUrl: this.reading.url, blockId: entry.id }),
    )
    if (!this.#main.includes(entry)) return
    this.#mainShown++
    fill(this.#more, words.say('reader.continue', { number: this.#mainShown + 1, total: this.#main.length }))
    if (this.#mainShown < this.#main.length) return
    const { next } = this.reading.page
    const from = this.reading.savedAt === undefined ? 'url' : 'saved'
    this.#more.replaceWith(
      next ? make('a', { className: 'wide', href: readerLink(next, from) }, words.say('nextPage')) : '',
    )
  }

  #slotFor({ id }: Entry, ...children: Child[]): HTMLElement {
    const slot = make('div', {}, ...children)
    this.#slots.set(id, slot)
    return slot
  }

  #part(entry: Entry): HTMLElement {
    const load = actionButton(words.say('reader.load'), () => this.#show(entry))
    const size = make('bdi', { className: 'small' }, words.size(entry.bytes))
    const summary = make(
      'summary',
      { lang: words.language, dir: words.direction },
      make('bdi', {}, labelOf(words, entry)),
      ' ',
      size,
    )
    const part = make(
      'details',
      { className: 'part', ontoggle: () => load.click() },
      summary,
      this.#slotFor(entry, load),
    )
    this.#parts.set(entry.id, part)
    return part
  }

  /** The text has none of the PDF's pictures. */
  #pdfLink(): HTMLElement {
    const { page, url } = this.reading
    const href = `${page.peer}/file?url=${encodeURIComponent(url)}`
    return small(make('a', { href }, words.say('pdf.download', { size: words.size(page.size ?? 0) })))
  }

  #saveButton(): HTMLElement {
    const { url, savedAt } = this.reading
    if (savedAt !== undefined) {
      const href = readerLink(url)
      // A saved copy may stand at that very address, and then the link alone would do nothing.
      const onclick = (): unknown => location.hash !== href || location.reload()
      return small(
        words.say('reader.savedAt', { time: formatTime(savedAt) }),
        ' ',
        make('a', { href, onclick }, words.say('reader.current')),
      )
    }
    const label = words.say('reader.save')
    return actionButton(label, async (button) => {
      const result = await save(this.reading, (progress) => fill(button, `${label} (${progress})`))
      button.replaceWith(
        isSecureContext ? small(result) : note(`${result} ${words.say('reader.needsHttps')}`),
      )
    })
  }
}
