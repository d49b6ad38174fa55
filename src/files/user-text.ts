import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync } from 'node:fs'
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js'
import { messageOf, W2mError } from '../model/errors.ts'

/** Settings, rules, templates and jobs are written by hand. A larger file is some other file. */
const MAX_USER_FILE_BYTES = 5_000_000

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'a part of the path is a file, not a folder',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'permission denied',
  ENOSPC: 'the disk is full',
  EROFS: 'the disk is read-only',
}

/** Reads a file that a person wrote: see `decodeUserText`. Throws `bad-file`. */
export function readUserText(path: string): string {
  let bytes: Uint8Array | undefined
  try {
    if (statSync(path).size <= MAX_USER_FILE_BYTES) bytes = readFileSync(path)
  } catch (error) {
    throw fileError(path, error)
  }
  if (bytes === undefined) {
    throw new W2mError('bad-file', `${path}: larger than the limit of ${MAX_USER_FILE_BYTES / 1e6} MB`)
  }
  return decodeUserText(bytes, path)
}

/** Takes UTF-8, UTF-16 with a byte order mark, or GBK, with any line ends. Gives lines that end in LF. */
export function decodeUserText(bytes: Uint8Array, name: string): string {
  const charset = getBOMEncoding(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'gb18030')
  const text = new TextDecoder(charset).decode(bytes).replace(/\r\n?/g, '\n')
  // Latin-1 often passes as GBK, because an accent and the ASCII letter after it form a valid pair.
  // That leaves a lone ideograph in the middle of a Latin word, which Chinese text hardly has.
  const suspect = charset === 'gb18030' ? /[\0\ufffd]|[A-Za-z][^\0-\x7f][a-z]/ : /\0/
  const at = text.search(suspect)
  if (at === -1) return text
  const line = text.slice(0, at).split('\n').length
  throw new W2mError('bad-file', `${name}:${line}: this is not text in UTF-8 or GBK; save the file as UTF-8`)
}

/** The charset of a file that is too large to read whole, from its first bytes. */
export function userTextEncoding(firstBytes: Uint8Array): string {
  // The sample may end inside a character of up to four bytes.
  const isCutUtf8 = [0, 1, 2, 3].some((cut) => isUtf8(firstBytes.subarray(0, firstBytes.length - cut)))
  return getBOMEncoding(firstBytes) ?? (isCutUtf8 ? 'utf-8' : 'gb18030')
}

/** Words a fault of the file system, in reading or in writing. */
export function fileError(path: string, error: unknown): W2mError {
  const cause = FILE_FAULTS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)
  return new W2mError('bad-file', `${path}: ${cause}`, { cause: error })
}
