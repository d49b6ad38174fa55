import { LRUCache } from 'lru-cache'
import type { AnswerFile } from './answer-file.ts'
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

/** The answers of all sites on a node, in memory and on disk. A key stands for one address of one site. */
export class AnswerStore {
  readonly #memory = new LRUCache<string, Versions>({ maxSize: MAX_MEMORY_BYTES })

  constructor(private readonly file: AnswerFile) {}

  close(): void {
    this.file.close()
  }

  /** Keeps only the keys that start with one of these. A site that is not served misses invalidations, so its answers go. */
  retain(prefixes: string[]): void {
    for (const key of [...this.#memory.keys()])
      if (!prefixes.some((prefix) => key.startsWith(prefix))) this.#memory.delete(key)
    this.file.retain(prefixes)
  }

  /** One answer for each variant. */
  current(key: string): StoredAnswer[] {
    return this.#get(key).current
  }

  /** The page that has this snapshot, though it may have been replaced. */
  version(key: string, snapshot: string): StoredAnswer | undefined {
    const { current, earlier } = this.#get(key)
    return [...current, ...earlier].find((answer) => snapshotIdOf(answer) === snapshot)
  }

  /** Stores an answer in place of its variant's, and of `replaced`, which may have varied by other headers. */
  put(key: string, answer: StoredAnswer, replaced?: StoredAnswer): void {
    const { current, earlier } = this.#get(key)
    const isReplaced = (other: StoredAnswer): boolean =>
      other === replaced || other.variant === answer.variant
    const isOtherPage = (other: StoredAnswer): boolean =>
      other.content.kind === 'page' && snapshotIdOf(other) !== snapshotIdOf(answer)
    const kept = this.#set(key, {
      current: [answer, ...current.filter((other) => !isReplaced(other))],
      // A page that has become an error or a redirect was taken down, with all its screens.
      earlier: answer.status < 300 ? [...current.filter(isReplaced), ...earlier].filter(isOtherPage) : [],
    })
    // An answer without a lifetime comes again for each visitor, mostly unchanged, and then needs no write to disk.
    const isRepeat =
      answer.lifetimeMs === 0 && replaced?.content === answer.content && hasSameTerms(replaced, answer)
    if (!isRepeat) this.file.write(key, kept.current)
  }

  /** Keeps a page only for the sake of its screens. */
  putEarlier(key: string, answer: StoredAnswer): void {
    const { current, earlier } = this.#get(key)
    this.#set(key, { current, earlier: [answer, ...earlier] })
  }

  /** Forgets the answers that `isOutdated` picks, and every earlier version. */
  remove(key: string, isOutdated: (answer: StoredAnswer) => boolean): void {
    const held = this.current(key)
    const { current } = this.#set(key, { current: held.filter((answer) => !isOutdated(answer)), earlier: [] })
    if (current.length < held.length) this.file.write(key, current)
  }

  #get(key: string): Versions {
    return this.#memory.get(key) ?? this.#set(key, { current: this.file.read(key), earlier: [] })
  }

  #set(key: string, versions: Versions): Versions {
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
    return { current, earlier }
  }
}

function hasSameTerms(a: StoredAnswer, b: StoredAnswer): boolean {
  return a.lifetimeMs === b.lifetimeMs && a.staleIfErrorMs === b.staleIfErrorMs
}
