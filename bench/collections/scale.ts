import { formatBytes } from '../../src/usage/units.ts'
import { tempFolder } from '../../test/support/folder.ts'
import { collection, serve, storeBytesOf } from './support.ts'

const LINKS = 10

/** Adds a site of small pages, each of which links to the start and to ten more. */
export async function scale(count: string): Promise<void> {
  const pages = Number(count)
  const origin = await serve((path) => {
    const number = path === '/index.html' ? 0 : Number(/^\/(\d+)\.html$/.exec(path)?.[1])
    if (!(number < pages)) return undefined
    const below = Array.from({ length: LINKS }, (_, index) => number * LINKS + index + 1)
    const links = below.filter((one) => one < pages).map((one) => `<a href="/${one}.html">Entry ${one}</a>`)
    return `<title>Entry ${number}</title><p>This is entry ${number} of the register. <a href="/">Start</a> ${links.join(' ')}`
  })
  const data = tempFolder()
  const { output, seconds, cpuSeconds, peakBytes } = await collection(
    data,
    'add',
    'many',
    origin.url(),
    '--delay',
    '0',
  )
  await origin.stop()
  const each = (total: number): string => `${((1000 * total) / pages).toFixed(1)} ms`
  console.log(output.split('\n')[0])
  console.table({
    'time a page': each(seconds),
    'CPU a page': each(cpuSeconds),
    'peak memory': formatBytes(peakBytes),
    'on disk': formatBytes(storeBytesOf(data)),
  })
}
