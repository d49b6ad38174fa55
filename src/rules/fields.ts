import { decodeHTML, decodeHTMLAttribute } from 'entities'
import { pictureUrl } from '../engine/clean/pictures.ts'
import type { Element } from '../engine/parse/tree.ts'
import { findBetween, markerExpression, type Span } from './markers.ts'
import { compileReplacements } from './replace.ts'
import { addressKindOf, type Field } from './schema.ts'
import { Selector } from './selectors.ts'
import type { Excerpt, SourcePage } from './source-page.ts'
import { elementsBelow, isElement, parentElement, parsePart, spanOf, textOf } from './tree.ts'

/** What a field found at one place of the source. */
export interface Match {
  at: number
  value: string | undefined
}

/** Reads one field of a list, for item after item. */
export class FieldReader {
  readonly name: string
  readonly #page: SourcePage
  readonly #attribute: string | undefined
  readonly #selector: Selector | undefined
  readonly #markers: [RegExp, RegExp] | undefined
  readonly #replace: (text: string) => string
  readonly #isAddress: boolean

  constructor(page: SourcePage, name: string, { select, before, after, attribute, replace }: Field) {
    this.name = name
    this.#page = page
    this.#attribute = attribute
    this.#selector = select === undefined ? undefined : new Selector(select)
    if (before !== undefined && after !== undefined) {
      this.#markers = [markerExpression(before), markerExpression(after)]
    }
    this.#replace = compileReplacements(replace)
    this.#isAddress = addressKindOf(name, { attribute }) !== undefined
  }

  /** The first value in an item. The item's own element counts last. */
  inItem({ source, root }: Excerpt): string | undefined {
    if (this.#markers) return this.inSpan(source, spanOf(root) ?? wholeOf(source))
    if (this.#selector === undefined) return this.#valueOf(root)
    for (const element of this.#selector.within(root)) {
      const value = this.#valueOf(element)
      if (value !== undefined) return value
    }
    return isElement(root) && this.#selector.matches(root) ? this.#valueOf(root) : undefined
  }

  get hasMarkers(): boolean {
    return this.#markers !== undefined
  }

  /** The value between the markers, where both lie inside `span`. */
  inSpan(source: string, { start, end }: Span): string | undefined {
    const text = source.slice(start, end)
    const found = this.#markers && findBetween(...this.#markers, text)
    return typeof found === 'object' ? this.#valueOfSource(text.slice(found.start, found.end)) : undefined
  }

  /** Every match, in the source's order. */
  matches({ source, root }: Excerpt): Match[] {
    if (this.#markers === undefined) {
      const elements = this.#selector?.within(root) ?? []
      const matches = elements.map((element) => ({
        at: element.location?.startOffset ?? 0,
        value: this.#valueOf(element),
      }))
      return matches.sort((a, b) => a.at - b.at)
    }
    const { start, end } = spanOf(root) ?? wholeOf(source)
    const text = source.slice(start, end)
    const matches: Match[] = []
    for (let found = findBetween(...this.#markers, text); typeof found === 'object'; ) {
      matches.push({
        at: start + found.markedAt,
        value: this.#valueOfSource(text.slice(found.start, found.end)),
      })
      found = findBetween(...this.#markers, text, found.end)
    }
    return matches
  }

  #valueOfSource(text: string): string | undefined {
    if (text.includes('<')) return this.#valueOf(parsePart(text))
    // In an address, `&copy=1` is a parameter and not a copyright sign.
    return this.#finish(this.#isAddress ? decodeHTMLAttribute(text) : decodeHTML(text))
  }

  #valueOf(node: Element): string | undefined {
    const name = this.#attribute
    if (name !== undefined) return this.#finish(firstIn(node, (element) => element.attribute(name)))
    if (this.name === 'link') return this.#finish(firstIn(node, hrefOf) ?? hrefAround(node))
    if (this.name === 'image') return this.#finish(firstIn(node, (element) => this.#pictureOf(element)))
    return this.#finish(textOf(node))
  }

  #finish(raw: string | undefined): string | undefined {
    if (raw === undefined) return undefined
    const value = this.#replace(raw.replace(/\s+/g, ' ').trim()).trim()
    if (value === '') return undefined
    if (!this.#isAddress) return value
    // `src` allows http and https only, which is all that a list may lead to.
    return this.#page.urls.resolve(value, 'src')
  }

  #pictureOf(element: Element): string | undefined {
    return element.tag === 'img' ? pictureUrl(element, this.#page.urls) : undefined
  }
}

function wholeOf(source: string): Span {
  return { start: 0, end: source.length }
}

/** What `read` gives for a node, or else for the first element inside it that gives anything. */
function firstIn(node: Element, read: (element: Element) => string | undefined): string | undefined {
  const own = isElement(node) ? read(node) : undefined
  if (own !== undefined) return own
  const holder = elementsBelow(node).find((element) => read(element) !== undefined)
  return holder && read(holder)
}

function hrefOf(element: Element): string | undefined {
  return element.attribute('href')
}

function hrefAround(node: Element): string | undefined {
  const parent = parentElement(node)
  return parent && (hrefOf(parent) ?? hrefAround(parent))
}
