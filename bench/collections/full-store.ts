import { randomBytes } from 'node:crypto'
import { formatBytes } from '../../src/usage/units.ts'
import { spawnNode } from '../../test/support/command.ts'
import { collection, fileIn, serve, storeBytesOf } from './support.ts'

const STORE_BYTES = 20e6
const OTHER_PAGE_BYTES = 150_000

/** Adds a manual to a small store, reads other pages until they would fill it twice, and reads the manual offline. */
export async function fullStore(folder: string, start = '/'): Promise<void> {
  const origin = await serve((path) => fileIn(folder, path))
  const lineOf = (): string => `<p>${randomBytes(300).toString('base64').replace(/.{20}/g, '$& ')}`
  const other = await serve(() => Array.from({ length: OTHER_PAGE_BYTES / 300 }, lineOf).join(''))
  const node = await spawnNode(['--max-store-bytes', String(STORE_BYTES), '--client-rate', '0'])
  console.log((await collection(node.data, 'add', 'manual', origin.url(start), '--delay', '0')).output)
  await origin.stop()
  const manualBytes = storeBytesOf(node.data)
  for (let read = 0; read < 2 * STORE_BYTES; read += OTHER_PAGE_BYTES)
    await (await fetch(`${node.url}/read?url=${other.url(`/${read}.html`)}`)).arrayBuffer()
  await Promise.all([other.stop(), node.stop()])
  const fullBytes = storeBytesOf(node.data)

  const offline = await spawnNode(['--no-fetch', '--client-rate', '0'], { data: node.data })
  const served = origin.requests
    .map(({ url }) => url)
    .filter((url) => fileIn(folder, url.replace(/\/$/, '/index.html')))
  const tally: Record<string, string> = {}
  for (const [route, pattern] of Object.entries({
    read: /(?:\/|\.html)$/,
    image: /\.(?:png|gif|svg|jpg)$/,
  })) {
    const paths = [...new Set(served)].filter((path) => pattern.test(path))
    let answered = 0
    for (const path of paths) {
      const response = await fetch(
        `${offline.url}/${route}?collection=manual&view=all&url=${origin.url(path)}`,
      )
      await response.arrayBuffer()
      answered += Number(response.ok)
    }
    tally[`/${route} answers`] = `${answered} of ${paths.length}`
  }
  await offline.stop()
  console.table({
    'with the manual': formatBytes(manualBytes),
    'when full': formatBytes(fullBytes),
    ...tally,
  })
}
