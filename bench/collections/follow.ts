import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { collectionsOf } from '../../src/collections/library.ts'
import { formatBytes } from '../../src/usage/units.ts'
import { tempFolder } from '../../test/support/folder.ts'
import { startTestNetwork } from '../../test/support/network.ts'
import { collection, fileIn, serve, storeBytesOf } from './support.ts'

const CHANGES = 3

/** Carries the manual in `folder` to other nodes, by a link and by a file, and then its changes, a page at a time. */
export async function follow(folder: string): Promise<void> {
  const edited = new Set<string>()
  const origin = await serve((path) => {
    const body = fileIn(folder, path)
    return edited.has(path) ? String(body).replace('</h1>', '</h1><p>This paragraph is new.</p>') : body
  })
  const data = tempFolder()
  console.log((await collection(data, 'add', 'manual', origin.url(), '--delay', '0')).output)
  const net = await startTestNetwork({ size: 0, link: {} })
  const publisher = await net.add({ data, allowHost: '127.0.0.1' })
  const library = collectionsOf(publisher.commands)
  const rootOn = (node) => node.collections.find('manual')?.root
  const wireBytesOf = async (work: () => Promise<unknown>): Promise<string> => {
    const before = net.links.traffic.wireBytes
    await work()
    return formatBytes(net.links.traffic.wireBytes - before)
  }

  const whole = await library.export('manual', join(tempFolder(), 'manual.w2m'))
  const box = tempFolder()
  const { cpuSeconds, peakBytes } = await collection(box, 'import', whole.file)
  console.log(`.w2m file: ${formatBytes(whole.bytes)}, of ${formatBytes(rootOn(publisher).bytes)} of bodies`)
  console.log(
    `import: ${cpuSeconds.toFixed(1)} s of CPU, ${formatBytes(peakBytes)}, ${formatBytes(storeBytesOf(box))} on disk`,
  )

  const follower = await net.add({ fetch: false })
  console.log(
    `follow: ${await wireBytesOf(() => collectionsOf(follower.commands).follow('manual'))} on the wire`,
  )

  await publisher.repair.run()
  const sizeOf = (path: string): number => fileIn(folder, path)?.length ?? 0
  const paths = [...new Set(origin.requests.map(({ url }) => url))]
    .filter((path) => path.endsWith('.html') && String(fileIn(folder, path)).includes('</h1>'))
    .sort((a, b) => sizeOf(a) - sizeOf(b))
  // The smallest page, the median and the largest.
  for (let turn = 0; turn < CHANGES; turn++) {
    const path = paths[Math.round((turn * (paths.length - 1)) / (CHANGES - 1))]
    const since = rootOn(publisher).version
    edited.add(path)
    // It counts from the refresh's start, since the changed page also reaches the follower as cache.
    const wire = await wireBytesOf(async () => {
      if (!(await library.refresh('manual')).isNew) throw new Error(`the change to ${path} made no version`)
      while (rootOn(follower).version !== rootOn(publisher).version) await sleep(50)
    })
    const part = await library.export('manual', join(tempFolder(), 'part.w2m'), { since })
    console.log(
      `${path} (${formatBytes(sizeOf(path))}) changed: ${wire} on the wire, ${formatBytes(part.bytes)} as a file`,
    )
  }
  await net.stop()
  await origin.stop()
}
