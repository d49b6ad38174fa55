import { open } from 'node:fs/promises'
import { W2mError } from '../../model/errors.ts'
import type { Workers } from '../../workers/workers.ts'
import { type Archive, ArchiveFault, type OpenOptions } from './archive.ts'
import { GZIP_MAGIC } from './warc/records.ts'
import { openWacz, ZIP_MAGIC } from './warc/wacz.ts'
import { openWarc } from './warc/warc.ts'
import { ZIM_MAGIC } from './zim/directory.ts'
import { splitPartsOf } from './zim/parts.ts'
import { openZim } from './zim/zim.ts'

/** Chooses by the first bytes, since browsers and sticks rename files. Reads the whole file once, to check it. */
export async function openArchive(
  path: string,
  workers: Pick<Workers, 'run'>,
  options: OpenOptions = {},
): Promise<Archive> {
  const start = await startOf((await splitPartsOf(path))?.[0] ?? path)
  if (start.startsWith(ZIM_MAGIC)) return openZim(path, workers, options)
  if (start.startsWith(ZIP_MAGIC)) return openWacz(path, options)
  if (start.startsWith('WARC/') || start.startsWith(GZIP_MAGIC)) return openWarc(path, options)
  if (start === '') throw new ArchiveFault('is empty')
  if (/^\s*<(?:!doctype|html)/i.test(start))
    throw new ArchiveFault(
      'is a web page, not an archive: its download may have been stopped by a login page',
    )
  throw new ArchiveFault('is not a .w2m, ZIM, WARC or WACZ file')
}

const CAUSES: Record<string, string> = {
  ENOENT: 'does not exist',
  EISDIR: 'is a folder, not an archive',
  EACCES: 'may not be read by the user that the node runs as',
}

/** The first bytes, read as Latin-1. */
export async function startOf(path: string): Promise<string> {
  try {
    const file = await open(path)
    const { buffer, bytesRead } = await file.read(Buffer.alloc(64), 0, 64, 0).finally(() => file.close())
    return buffer.toString('latin1', 0, bytesRead)
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    throw new W2mError('bad-file', `${path} ${CAUSES[code] ?? `cannot be read (${message})`}`)
  }
}
