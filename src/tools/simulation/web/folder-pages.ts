import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import { brotliDecompressSync, gunzipSync } from 'node:zlib'
import { fileError } from '../../../files/user-text.ts'
import { W2mError } from '../../../model/errors.ts'
import { MAX_PAGE_BYTES } from '../../../origin/limits.ts'
import type { SourcePage } from './generated-pages.ts'

const PAGE_FILE = /\.html?(\.gz|\.br)?$/i

/** The first `count` pages of a folder and those below it, by name. They may be compressed. */
export function readFolderPages(folder: string, count: number): SourcePage[] {
  const names = attempt(folder, () => readdirSync(folder, { recursive: true, encoding: 'utf8' }))
    .filter(
      (name) => PAGE_FILE.test(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.isFile(),
    )
    .sort()
  if (names.length === 0)
    throw new W2mError('bad-file', `${folder} holds no .html, .html.gz or .html.br file`)
  const byPath = new Map(names.map((name) => [pathOf(name), join(folder, name)]))
  return [...byPath]
    .slice(0, count)
    .map(([path, file]) => ({ path, body: attempt(file, () => readPage(file)) }))
}

function pathOf(name: string): string {
  const escaped = name
    .replace(/\.(?:gz|br)$/i, '')
    .replaceAll(sep, '/')
    .replace(/[%?#\\]/g, encodeURIComponent)
  return new URL(`http://origin/${escaped}`).pathname
}

function readPage(file: string): Buffer {
  if (statSync(file).size > MAX_PAGE_BYTES)
    throw new Error(`larger than the limit of ${MAX_PAGE_BYTES / 1e6} MB`)
  const bytes = readFileSync(file)
  const limit = { maxOutputLength: MAX_PAGE_BYTES }
  if (/\.gz$/i.test(file)) return gunzipSync(bytes, limit)
  return /\.br$/i.test(file) ? brotliDecompressSync(bytes, limit) : bytes
}

function attempt<Result>(path: string, read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    throw fileError(path, error)
  }
}
