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

/** Reads a file that a person wrote. Its lines end in LF, however they were saved. Throws `bad-file`. */
export function readUserText(path: string): string {
  try {
    if (statSync(path).size <= MAX_USER_FILE_BYTES) {
      const bytes = readFileSync(path)
      return userTextDecoder(bytes).decode(bytes).replace(/\r\n?/g, '\n')
    }
  } catch (error) {
    throw textFileError(path, error)
  }
  throw new W2mError('bad-file', `${path}: larger than the limit of ${MAX_USER_FILE_BYTES / 1e6} MB`)
}

/** UTF-8, or UTF-16 with a byte order mark. Other charsets cannot be told apart, so the decoder refuses them. */
export function userTextDecoder(firstBytes: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(firstBytes) ?? 'utf-8', { fatal: true })
}

/** Words a fault in reading a file as text. A decoder refuses bytes with a `TypeError`. */
export function textFileError(path: string, error: unknown): W2mError {
  if (!(error instanceof TypeError)) return fileError(path, error)
  return new W2mError('bad-file', `${path}: this is not text in UTF-8; save the file as UTF-8`)
}

/** Words a fault of the file system, in reading or in writing. */
export function fileError(path: string, error: unknown): W2mError {
  const cause = FILE_FAULTS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)
  return new W2mError('bad-file', `${path}: ${cause}`, { cause: error })
}
