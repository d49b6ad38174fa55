import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'

export interface CorpusPage {
  id: string
  url: string
  /** The kind of page: article, forum, product and so on. */
  type: string
  contentType: string
  title?: string
  /** The labelled main content. */
  text?: string
  /** In place of `text`: passages that must be in the main content, and that must not. */
  with?: string[]
  without?: string[]
  /** Reads the page from the disk, each time. */
  bytes(): Buffer
}

/** Reads one set of a corpus: `index.jsonl.br`, one page a line, beside an `ID.html.br` for each page. */
export function readCorpus(folder: string, name: string): CorpusPage[] {
  const read = (file: string): Buffer => brotliDecompressSync(readFileSync(join(folder, name, file)))
  return read('index.jsonl.br')
    .toString()
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Omit<CorpusPage, 'bytes'>)
    .map((page) => ({
      ...page,
      url: page.url || `http://example.com/${page.id}.html`,
      bytes: () => read(`${page.id}.html.br`),
    }))
}
