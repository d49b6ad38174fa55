import { onTestFinished } from 'vitest'
import { digestOf } from '../../src/model/snapshot/digest.ts'
import { spawnNode } from './command.ts'
import { type Route, startOrigin } from './origin.ts'

type Served = { url: string }

/** An article of about 20 kB whose words belong to its name alone. */
export function storyOf(name: string): string {
  const words = (n: number) => Array.from({ length: 9 }, (_, word) => digestOf(`${name} ${n} ${word}`))
  const paragraphs = Array.from({ length: 60 }, (_, n) => `<p>It goes on, with ${words(n).join(' ')}.</p>`)
  return `<title>Story ${name}</title><article><h1>Story ${name}</h1>${paragraphs.join('')}</article>`
}

/** An origin that has a story at every path, and stops with the test. */
export async function storyOrigin(routes: Record<string, Route> = {}, options?: { host: string }) {
  const story: Route = ({ url = '' }, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'cache-control': 'max-age=3600' })
      .end(storyOf(url))
  const origin = await startOrigin({ '*': story, ...routes }, options)
  onTestFinished(() => origin.stop())
  return origin
}

/** A node in a process of its own, which ends with the test. */
export async function testNode(...[args = [], options]: Parameters<typeof spawnNode>) {
  const node = await spawnNode(['--no-prefetch', ...args], options)
  onTestFinished(async () => void (await node.stop('SIGKILL')))
  return node
}

export async function ask(node: Served, path: string, headers: Record<string, string> = {}) {
  const response = await fetch(node.url + path, { headers })
  const text = await response.text()
  const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined
  return { status: response.status, retryAfter: Number(response.headers.get('retry-after')), text, json }
}

export function read(node: Served, url: string, route = '/read') {
  return ask(node, `${route}?url=${encodeURIComponent(url)}`)
}

/** The HTML of every block of a page, by its ID. Throws if the node lacks any. */
export async function blocksOf(node: Served, url: string): Promise<Record<string, string>> {
  const page = await read(node, url, '/api/page')
  if (page.status !== 200) throw new Error(page.text)
  const blocks: Record<string, string> = {}
  for (const { id } of page.json.blocks) {
    const block = await ask(node, `/api/blocks/${id}`)
    if (block.status !== 200) throw new Error(block.text)
    blocks[id] = block.json.html
  }
  return blocks
}

export async function statusOf(node: Served) {
  return (await ask(node, '/api/status')).json
}

export async function metricOf(node: Served, name: string): Promise<number> {
  const lines = (await ask(node, '/metrics')).text.split('\n')
  return Number(lines.find((line) => line.startsWith(`${name} `))?.split(' ')[1] ?? 0)
}
