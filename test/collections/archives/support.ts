import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf } from '../../../src/collections/archives/byte-reader.ts'
import { openArchive } from '../../../src/collections/archives/open.ts'
import { unpackCluster } from '../../../src/collections/archives/zim/unpack-task.ts'
import { tempFolder } from '../../support/folder.ts'

export function saved(bytes, name = 'archive', folder = tempFolder()) {
  writeFileSync(join(folder, name), bytes)
  return join(folder, name)
}

/** Thousands of small clusters would spend their time on the way to a thread. */
const inThisThread = { run: (_task, cluster) => unpackCluster(cluster) }

/** An archive's facts, and by address its bytes as Latin-1, `-> URL` or `! reason`. */
export async function read(path) {
  const archive = await openArchive(path, inThisThread)
  try {
    const items = {}
    for await (const item of archive.items()) {
      if (item.kind === 'content') {
        const bytes = await bytesOf(item.chunks)
        if (bytes.length !== item.size) throw new Error(`${item.urls[0]} is not of its stated size`)
        for (const url of item.urls) items[url] = bytes.toString('latin1')
      } else items[item.url] = item.kind === 'redirect' ? `-> ${item.to}` : `! ${item.reason}`
    }
    const { title, language, starts, count } = archive
    return { title, language, starts, count, items }
  } finally {
    await archive.close()
  }
}
