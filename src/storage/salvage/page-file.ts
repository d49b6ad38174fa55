import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { pageBytesOf } from '../sqlite.ts'
import { readWal, type Wal } from './wal.ts'

/** The kinds of entry in a pointer map: section 1.8 of https://sqlite.org/fileformat2.html. */
const ROOT = 1
const BELOW_A_ROOT = 5
const ENTRY_BYTES = 5
const MAX_DEPTH = 20

/** The pages of a SQLite file and its log, read without SQLite, which gives up at the first damaged one. */
export class PageFile {
  readonly pageBytes: number
  readonly pageCount: number
  readonly wal: Wal
  readonly #file: number

  constructor(path: string) {
    this.pageBytes = pageBytesOf(path)
    this.wal = readWal(path, this.pageBytes)
    this.#file = openSync(path, 'r')
    this.pageCount = this.wal.pageCount || Math.ceil(fstatSync(this.#file).size / this.pageBytes)
  }

  close(): void {
    closeSync(this.#file)
  }

  /** Pages count from 1. Throws for one that is cut off, or that the disk cannot read. */
  page(number: number): Buffer {
    const logged = this.wal.pages.get(number)
    if (logged) return logged
    const page = Buffer.allocUnsafe(this.pageBytes)
    const isWhole =
      number >= 1 && readSync(this.#file, page, 0, page.length, (number - 1) * page.length) === page.length
    if (!isWhole) throw new RangeError(`page ${number} is not in the file`)
    return page
  }

  /**
   * The pages of each tree, by its root. A file with auto-vacuum lists each page's parent in pointer maps,
   * which still tells where a page belongs when that parent is lost.
   */
  mappedTrees(): Map<number, number[]> {
    const parents = new Map<number, number>()
    const trees = new Map<number, number[]>([[1, []]])
    const entries = Math.floor(this.pageBytes / ENTRY_BYTES)
    for (let number = 2; number <= this.pageCount; number += entries + 1) {
      try {
        const map = this.page(number)
        for (let index = 0; index < entries && number + 1 + index <= this.pageCount; index++) {
          const [kind, parent] = [map[index * ENTRY_BYTES], map.readUInt32BE(index * ENTRY_BYTES + 1)]
          if (kind === ROOT && parent === 0) trees.set(number + 1 + index, [])
          if (kind === BELOW_A_ROOT) parents.set(number + 1 + index, parent)
        }
      } catch {
        // The pages of a lost map are still found from their roots.
      }
    }
    for (const number of parents.keys()) {
      let top = number
      for (let depth = 0; depth < MAX_DEPTH && parents.has(top); depth++) top = parents.get(top) as number
      trees.get(top)?.push(number)
    }
    return trees
  }
}
