import { LRUCache } from 'lru-cache'
import { type StoredAnswer, sizeOf, snapshotIdOf } from './stored-answer.ts'

const MAX_MEMORY_BYTES = 64_000_000
const MAX_VARIANTS = 32
/** A page may differ for each request, and every one of its readers needs the later screens of their own. */
const MAX_EARLIER_VERSIONS = 100
const MAX_BYTES_PER_ADDRESS = 24_000_000

/** What is stored for one address, the newest first. */
interface Versions {
  current: StoredAnswer[]
  /** Pages that were replaced. Only the links between their screens lead to them. */
  earlier: StoredAnswer[]
}

/** The answers of all sites on a node. A key stands for one address of one site. */
export class AnswerStore {
  readonly #memory = new LRUCache<string, Versions>({ maxSize: MAX_MEMORY_BYTES })

  /** One answer for each variant. */
  current(key: string): StoredAnswer[] {
    return this.#memory.get(key)?.current ?? []
  }

  /** The page that has this snapshot, though it may have been replaced. */
  version(key: string, snapshot: string): StoredAnswer | undefined {
    const { current = [], earlier = [] } = this.#memory.get(key) ?? {}
    return [...current, ...earlier].find((answer) => snapshotIdOf(answer) === snapshot)
  }

  /** Stores an answer in place of its variant's, and of `replaced`, which may have varied by other headers. */
  put(key: string, answer: StoredAnswer, replaced?: StoredAnswer): void {
    const { current = [], earlier = [] } = this.#memory.get(key) ?? {}
    const isReplaced = (other: StoredAnswer): boolean =>
      other === replaced || other.variant === answer.variant
    const isOtherPage = (other: StoredAnswer): boolean =>
      other.content.kind === 'page' && snapshotIdOf(other) !== snapshotIdOf(answer)
    this.#set(key, {
      current: [answer, ...current.filter((other) => !isReplaced(other))],
      // A page that has become an error or a redirect was taken down, with all its screens.
      earlier: answer.status < 300 ? [...current.filter(isReplaced), ...earlier].filter(isOtherPage) : [],
    })
  }

  /** Keeps a page only for the sake of its screens. */
  putEarlier(key: string, answer: StoredAnswer): void {
    const { current = [], earlier = [] } = this.#memory.get(key) ?? {}
    this.#set(key, { current, earlier: [answer, ...earlier] })
  }

  /** Forgets the answers that `isOutdated` picks, and every earlier version. */
  remove(key: string, isOutdated: (answer: StoredAnswer) => boolean): void {
    this.#set(key, { current: this.current(key).filter((answer) => !isOutdated(answer)), earlier: [] })
  }

  #set(key: string, versions: Versions): void {
    let size = 0
    const fits = (answer: StoredAnswer): boolean => {
      const total = size + sizeOf(answer)
      if (total <= MAX_BYTES_PER_ADDRESS) size = total
      return size === total
    }
    const current = versions.current.slice(0, MAX_VARIANTS).filter(fits)
    const earlier = versions.earlier.slice(0, MAX_EARLIER_VERSIONS).filter(fits)
    if (size === 0) this.#memory.delete(key)
    else this.#memory.set(key, { current, earlier }, { size })
  }
}
