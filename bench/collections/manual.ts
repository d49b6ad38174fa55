import { execFileSync, spawn } from 'node:child_process'
import { cpSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import sharp from 'sharp'
import { formatBytes } from '../../src/usage/units.ts'
import { endWithTests, spawnNode } from '../../test/support/command.ts'
import { tempFolder } from '../../test/support/folder.ts'
import { startOrigin } from '../../test/support/origin.ts'
import { collection, fileIn, serve, storeBytesOf, timeReads } from './support.ts'

const READS = 100

/** Adds the manual in `folder`, changes one page and refreshes it, and reads it beside `kiwix-serve`. */
export async function manual(folder: string): Promise<void> {
  const edited = { path: '' }
  const origin = await serve((path) => {
    const body = fileIn(folder, path)
    return path === edited.path ? String(body).replace('</h1>', '</h1><p>This paragraph is new.</p>') : body
  })
  const data = tempFolder()
  const rows: Record<string, string> = {}

  const added = await collection(data, 'add', 'manual', origin.url(), '--delay', '0')
  const firstBytes = origin.sentBytes()
  console.log(added.output)
  rows['add: CPU and peak memory'] = `${added.cpuSeconds.toFixed(0)} s, ${formatBytes(added.peakBytes)}`
  rows['add: downloaded'] = formatBytes(firstBytes)
  rows['on disk'] = formatBytes(storeBytesOf(data))
  const paths = origin.requests
    .map(({ url }) => url)
    .filter((url) => url.endsWith('.html') && fileIn(folder, url))
  const sample = paths.filter((_, index) => index % Math.ceil(paths.length / READS) === 0)

  edited.path = sample[sample.length >> 1]
  const refreshed = await collection(data, 'refresh', 'manual')
  const againBytes = origin.sentBytes() - firstBytes
  console.log(refreshed.output)
  rows['refresh: downloaded'] = `${formatBytes(againBytes)}, ${((100 * againBytes) / firstBytes).toFixed(1)}%`
  rows['refresh: CPU'] = `${refreshed.cpuSeconds.toFixed(0)} s`
  await origin.stop()

  const node = await spawnNode(['--no-fetch', '--client-rate', '0'], { data })
  const kiwix = await startKiwix(folder)
  rows['Kiwix: on disk'] = formatBytes(kiwix.bytes)
  const addresses = {
    w2m: sample.map((path) => `${node.url}/read?collection=manual&url=${origin.url(path)}`),
    Kiwix: sample.map((path) => kiwix.url + path),
  }
  for (const round of ['first', 'second']) {
    for (const [name, urls] of Object.entries(addresses)) {
      const { ms, bytes } = await timeReads(urls)
      rows[`${name}: ${round} read`] = `${ms.toFixed(1)} ms, ${formatBytes(bytes)} gzipped`
    }
  }
  kiwix.stop()
  await node.stop()
  console.table(rows)
}

/** Makes a ZIM file of the folder, with its search index, and serves it. */
export async function startKiwix(folder: string) {
  const work = tempFolder()
  const [copy, zim] = [join(work, 'site'), join(work, 'manual.zim')]
  // Debian links a manual's scripts to other packages, which need not be installed.
  const exists = (path: string): boolean => statSync(path, { throwIfNoEntry: false }) !== undefined
  cpSync(folder, copy, { recursive: true, dereference: true, filter: exists })
  const icon = sharp({ create: { width: 48, height: 48, channels: 3, background: 'gray' } })
  writeFileSync(join(copy, 'zim-icon.png'), await icon.png().toBuffer())
  const about = ['name', 'title', 'description', 'creator', 'publisher'].map((key) => `--${key}=manual`)
  const options = ['--welcome=index.html', '--illustration=zim-icon.png', '--language=eng', ...about]
  execFileSync('zimwriterfs', [...options, copy, zim], { stdio: 'ignore' })

  const free = await startOrigin()
  await free.stop()
  const server = spawn('kiwix-serve', ['--address=127.0.0.1', `--port=${free.port}`, zim], {
    stdio: 'ignore',
  })
  endWithTests(server)
  for (let tries = 0; tries < 100 && !(await fetch(free.url()).catch(() => false)); tries++) await sleep(200)
  return { url: free.url('/manual'), bytes: statSync(zim).size, stop: () => server.kill() }
}
