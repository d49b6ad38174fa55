/**
 * A node's resident memory, child processes included: idle beside kiwix-serve, under a crowd that wants
 * pictures, and on pages at the limits. Each case has a new node. Needs Linux.
 *
 *   npm run build && npx tsx bench/memory.ts [idle] [crowd] [large] [SHAPE...] [--zim FILE] [--readers 30]
 */
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import sharp from 'sharp'
import { type NodeProcess, spawnCommand, spawnNode } from '../test/support/command.ts'
import { startOrigin } from '../test/support/origin.ts'
import { LARGE_PAGES, sentence } from './memory/pages.ts'
import { familyMb, peakMbDuring } from './memory/watch.ts'

const IDLE_MS = 15_000
/** Longer than a worker stays without a task. */
const REST_MS = 45_000
/** The pictures of each page: four as sites serve them, and one straight from a camera. */
const PICTURE_WIDTHS = [800, 1200, 1600, 2000, 4000]

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { zim: { type: 'string' }, readers: { type: 'string', default: '30' } },
})
const wants = (...names: string[]) =>
  positionals.length === 0 || names.some((name) => positionals.includes(name))
const origin = await startOrigin()
const headersFor = (type: string) => ({ 'content-type': type, 'cache-control': 'max-age=3600' })
const report = (name: string, mb: number, note = '') =>
  console.log(`${name.padEnd(44)}${mb.toFixed(0).padStart(5)} MB  ${note}`)

async function withNode(workers: number, use: (node: NodeProcess, pid: number) => Promise<void>) {
  // All readers come from one address here.
  const node = await spawnNode(['--workers', `${workers}`, '--client-rate', '0', '--no-prefetch'])
  await use(node, node.child.pid as number).finally(() => node.stop('SIGKILL'))
}

async function isShown(node: NodeProcess, route: string, path: string): Promise<boolean> {
  const url = `${node.url}${route}?url=${encodeURIComponent(origin.url(path))}`
  const response = await fetch(url, { headers: { accept: route === '/image' ? 'image/webp' : 'text/html' } })
  await response.arrayBuffer()
  if (!response.ok) console.error(`${path}: ${response.status}`)
  return response.ok
}

async function idle(node: NodeProcess, pid: number) {
  const spare = await startOrigin()
  await spare.stop()
  const args = ['--address', '127.0.0.1', '--port', `${spare.port}`, values.zim ?? '']
  const kiwix = values.zim === undefined ? undefined : spawnCommand(args, { launcher: ['kiwix-serve'] })
  try {
    await kiwix?.waitFor(/running/)
    for (const url of kiwix ? [node.url, spare.url()] : [node.url]) await (await fetch(url)).text()
    await sleep(IDLE_MS)
    report('Idle, after its home page', familyMb(pid))
    if (kiwix) report('kiwix-serve, the same', familyMb(kiwix.child.pid as number))
  } finally {
    await kiwix?.stop()
  }
}

async function crowd(node: NodeProcess, pid: number) {
  for (const width of PICTURE_WIDTHS) {
    const noise = { type: 'gaussian', mean: 128, sigma: 40 } as const
    const create = {
      width: width / 8,
      height: Math.round((width * 3) / 32),
      channels: 3,
      background: 'grey',
      noise,
    } as const
    const small = await sharp({ create }).png().toBuffer()
    const body = await sharp(small).resize(width).jpeg({ quality: 85 }).toBuffer()
    origin.routes[`/${width}.jpg`] = { headers: headersFor('image/jpeg'), body }
  }
  origin.routes['/story'] = ({ url }, response) => {
    const text = Array.from({ length: 300 }, (_, index) => `<p>${sentence(index)} ${sentence(-index)}`).join(
      '',
    )
    response.writeHead(200, headersFor('text/html; charset=utf-8')).end(`<h1>${url}</h1>${text}`)
  }
  const readers = Number(values.readers)
  const shown = { pages: 0, pictures: 0, picturesBeforeLastPage: 0 }
  const read = async (_: unknown, reader: number) => {
    if (await isShown(node, '/read', `/story?${reader}`)) shown.pages++
    shown.picturesBeforeLastPage = shown.pictures
    const see = async (width: number) =>
      (await isShown(node, '/image', `/${width}.jpg?${reader}`)) && shown.pictures++
    await Promise.all(PICTURE_WIDTHS.map(see))
  }
  const peak = await peakMbDuring(pid, () => Promise.all(Array.from({ length: readers }, read)))
  const note = `${shown.pages} pages and ${shown.pictures} pictures shown, ${shown.picturesBeforeLastPage} of them before the last page`
  report(`${readers} readers with 5 pictures each, 1 worker`, peak, note)
  await sleep(REST_MS)
  report(`${REST_MS / 1000} s later`, familyMb(pid))
}

function large(shapes: string[], workers: number) {
  return withNode(workers, async (node, pid) => {
    for (const shape of shapes) {
      const type = `text/${shape === 'text' ? 'plain' : 'html'}; charset=utf-8`
      origin.routes[`/${shape}`] = { headers: headersFor(type), body: LARGE_PAGES[shape]?.() }
    }
    let shown = 0
    const read = async (shape: string) => (await isShown(node, '/read', `/${shape}`)) && shown++
    const peak = await peakMbDuring(pid, () => Promise.all(shapes.map(read)))
    const name = shapes.length > 1 ? `all at once, ${workers} workers` : shapes[0]
    report(`Large: ${name}`, peak, `${shown} of ${shapes.length} shown`)
  })
}

if (wants('idle')) await withNode(1, idle)
if (wants('crowd')) await withNode(1, crowd)
for (const shape of Object.keys(LARGE_PAGES)) if (wants('large', shape)) await large([shape], 1)
if (wants('large', 'all')) await large(Object.keys(LARGE_PAGES), 4)
await origin.stop()
