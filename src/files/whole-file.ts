import { randomBytes } from 'node:crypto'
import { open, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { W2mError } from '../model/errors.ts'

const CAUSES: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  EISDIR: 'it is a folder',
  EACCES: 'the user that the node runs as may not write there',
  EROFS: 'its disk is read-only',
  ENOSPC: 'its disk is full',
  EFBIG: 'its disk cannot hold so large a file',
}

/**
 * Writes beside `path`, and takes that name only when all is on the disk: a stick may be pulled out at once.
 * After a failure, what had that name is as it was. Gives the size.
 */
export async function writeWholeFile(path: string, make: () => AsyncIterable<Uint8Array>): Promise<number> {
  const partial = join(dirname(path), `.w2m-${randomBytes(6).toString('hex')}.part`)
  try {
    const file = await open(partial, 'wx')
    try {
      for await (const chunk of make()) await file.writeFile(chunk)
      await file.sync()
    } finally {
      await file.close()
    }
    await rename(partial, path)
    return (await stat(path)).size
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {})
    if (!(error instanceof Error && 'syscall' in error)) throw error
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? error.message
    throw new W2mError('bad-file', `${path} cannot be written: ${cause}`)
  }
}
