import { readdirSync } from 'node:fs'
import { collectionsOf } from '../../src/collections/library.ts'
import { seededRandom, shuffle } from '../../src/model/random.ts'
import { formatBytes } from '../../src/usage/units.ts'
import { startKiwix } from '../collections/manual.ts'
import { fileIn, serve } from '../collections/support.ts'
import { ask, mean, nodeOn, quantile } from './support.ts'

/** Each name, with the paths of the pages that define it, by the manual's own markup. */
export function definitionsIn(folder: string, pattern: RegExp): [string, string[]][] {
  const names = new Map<string, string[]>()
  for (const path of readdirSync(folder, { recursive: true }).map(String).sort()) {
    if (!path.endsWith('.html')) continue
    for (const [, name] of String(fileIn(folder, path)).matchAll(pattern))
      names.set(name, [...(names.get(name) ?? []), `/${path}`])
  }
  const all = [...names]
  shuffle(all, seededRandom(1))
  return all
}

export const DIRECTIVES = /<h2[^>]*><span [^>]*>(?:&lt;)?([^<&]+)(?:&gt;)?<\/span> Directive/g
export const FUNCTIONS = /<dl class="py function">\s*<dt [^>]*id="([^"]+)"/g

/** How often the page that defines a name comes first, in its own manual. */
export async function manuals(data: string, apache: string, python: string, most: number): Promise<void> {
  const node = await nodeOn(data)
  const rows: Record<string, object> = {}
  for (const [name, folder, pattern] of [
    ['apache', apache, DIRECTIVES],
    ['python', python, FUNCTIONS],
  ] as const) {
    if (!node.collections.find(name)) {
      const origin = await serve((path) => fileIn(folder, path))
      await collectionsOf(node.commands).add(name, origin.url(), { delay: 0 })
      await origin.stop()
    }
    await node.indexer.catchUp()
    const kiwix = await startKiwix(folder)
    const firstOf = {
      w2m: async (query: string) => (await ask(node, query, name))[0]?.url,
      'kiwix-serve': async (pattern: string) => {
        const search = new URLSearchParams({ pattern, content: 'manual', format: 'xml', pageLength: '10' })
        const response = await fetch(new URL(`/search?${search}`, kiwix.url))
        if (!response.ok) throw new Error(`kiwix-serve answered ${response.status}`)
        return /<item>.*?<link>([^<]*)/s.exec(await response.text())?.[1]
      },
    }
    const names = definitionsIn(folder, pattern).slice(0, most)
    for (const [engine, first] of Object.entries(firstOf)) {
      const [right, times]: [number[], number[]] = [[], []]
      for (const [query, paths] of names) {
        const startedAt = performance.now()
        const url = await first(query)
        times.push(performance.now() - startedAt)
        right.push(Number(paths.some((path) => url?.endsWith(path))))
      }
      const [share, median] = [`${(100 * mean(right)).toFixed(1)}%`, `${quantile(times, 0.5).toFixed(0)} ms`]
      rows[`${name}: ${engine}`] = { names: names.length, first: share, median }
    }
    kiwix.stop()
  }
  console.table(rows)
  console.log(`Both manuals with their index: ${formatBytes(node.store.usedBytes())}`)
  await node.stop()
}
