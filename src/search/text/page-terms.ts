import type { Role } from '../../model/snapshot/outline.ts'
import { lengthOf, namesIn, namesOf, passagesIn, ROLE_WEIGHTS } from './passages.ts'
import type { Stemmer } from './stemmers.ts'
import { isPlainWord, type Word, wholeOf, withoutAccents, wordsIn } from './words.ts'

/** Raise it with any change to what a page gives here, and every node makes its index anew. */
export const ANALYSER_VERSION = 5

/**
 * BM25, but against a fixed length of page, so that a weight means the same in every collection and on every node.
 * Tuned on bench/search.ts.
 */
export const TUNING = { k1: 1.2, usualLength: 100, lengthPower: 0.5, link: 0.5, hump: 0.3, name: 2, exact: 1 }

/** Marks a block's key that stands in a heading or a defined term. */
export const NAMED = '!'

/**
 * What the index knows a word by: `STEM!LANGUAGE`, or `TEXT!` for what has no stem. The language keeps the Spanish
 * stem of "care" from finding an English "car".
 */
export function keysOf(text: string, stemmer: Stemmer): string[] {
  return isPlainWord(text)
    ? stemmer.stems(text).map((stem) => `${stem}!${stemmer.language}`)
    : [exactKeyOf(text)]
}

export function exactKeyOf(text: string): string {
  return `${withoutAccents(text)}!`
}

/** A page has one language, so its blocks' keys need none. */
export function blockKeyOf(key: string): string {
  return key.slice(0, key.indexOf('!'))
}

interface Use {
  keys: string[]
  count: number
  /** How surely the title or a heading names it. */
  name: number
}

/** Takes a page block by block, and then says how much it is about each of its words. */
export class PageTerms {
  readonly #uses = new Map<string, Use>()
  #length = 0

  constructor(
    title: string,
    private readonly stemmer: Stemmer,
  ) {
    // What follows a dash or a bar is most often the site's name.
    for (const [index, part] of title.split(/\s[-–—|·:»]\s|[|｜]/).entries()) {
      const words = wordsIn(part)
      this.#count(words, 1, [])
      this.#name(namesOf(words, index === 0 ? 1 : 0.3))
      const whole = index === 0 && wholeOf(words)
      if (whole) this.#name(new Map([[whole, 1]]))
    }
  }

  /** Gives the block's keys. */
  add(block: Uint8Array, role: Role): Set<string> {
    const weight = ROLE_WEIGHTS[role] ?? 0
    const [used, named] = [new Set<Use>(), new Set<Use>()]
    for (const passage of passagesIn(block, role)) {
      for (const use of this.#count(wordsIn(passage.text), weight, passage.links)) used.add(use)
      if (role !== 'main') continue
      const names = namesIn(passage)
      this.#name(names)
      for (const text of names.keys()) named.add(this.#useOf(text))
    }
    const keysIn = (uses: Iterable<Use>): string[] => [...uses].flatMap(({ keys }) => keys.map(blockKeyOf))
    return new Set([...keysIn(used), ...keysIn(named), ...keysIn(named).map((key) => key + NAMED)])
  }

  /** By key. One mention in a page of the usual length weighs 1. */
  weights(): Map<string, number> {
    const { k1, usualLength, lengthPower } = TUNING
    const byKey = new Map<string, { count: number; name: number }>()
    for (const { keys, count, name } of this.#uses.values()) {
      for (const key of keys) {
        const sum = byKey.get(key) ?? { count: 0, name: 0 }
        byKey.set(key, { count: sum.count + count, name: Math.max(sum.name, name) })
      }
    }
    const damping = k1 * (Math.max(1, this.#length) / usualLength) ** lengthPower
    const weights = new Map<string, number>()
    for (const [key, { count, name }] of byKey)
      weights.set(key, (count * (k1 + 1)) / (count + damping) + TUNING.name * name)
    // "Listen" is more the heading "Listen" than the heading "Listening".
    for (const [text, { keys, name }] of this.#uses) {
      const key = exactKeyOf(text)
      if (name === 0 || key === keys[0]) continue
      weights.set(key, (weights.get(keys[0] as string) as number) + TUNING.exact * name)
    }
    return weights
  }

  #count(words: Word[], weight: number, links: [number, number][]): Use[] {
    this.#length += weight * lengthOf(words)
    let link = 0
    return words.map(({ text, kind, start }) => {
      while ((links[link]?.[1] ?? Number.POSITIVE_INFINITY) <= start) link++
      // A link's words tell of the page that it leads to.
      const isLinked = (links[link]?.[0] ?? Number.POSITIVE_INFINITY) <= start
      const use = this.#useOf(text)
      use.count += weight * (isLinked ? TUNING.link : 1) * (kind === 'hump' ? TUNING.hump : 1)
      return use
    })
  }

  #name(names: Map<string, number>): void {
    for (const [text, name] of names) {
      const use = this.#useOf(text)
      use.name = Math.max(use.name, name)
    }
  }

  #useOf(text: string): Use {
    let use = this.#uses.get(text)
    if (use === undefined) {
      use = { keys: keysOf(text, this.stemmer), count: 0, name: 0 }
      this.#uses.set(text, use)
    }
    return use
  }
}
