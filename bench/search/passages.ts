import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'
import { escapeText } from '../../src/model/block/allow-list.ts'
import { publishPages } from '../../test/search/support.ts'
import { ask, mean, nodeOn } from './support.ts'

/** nDCG@10, with each passage a page without a title, and each language on a node of its own. */
export async function passages(data: string, folder: string): Promise<void> {
  for (const language of ['zh', 'en']) {
    const node = await nodeOn(join(data, language))
    if (!node.collections.find(language)) {
      const pages = linesOf(folder, `${language}-passages`).map(({ id, text }) => [
        `/${id}`,
        escapeText(text),
      ])
      await publishPages(node, language, Object.fromEntries(pages), language)
    }
    await node.indexer.catchUp()
    const scores: number[] = []
    for (const { query, relevant } of linesOf(folder, `${language}-queries`)) {
      const found = (await ask(node, query)).map(({ url }) => new URL(url).pathname.slice(1))
      if (Object.keys(relevant).length > 0) scores.push(ndcg(found, relevant))
    }
    console.log(`${language}: nDCG@10 ${mean(scores).toFixed(3)} over ${scores.length} queries`)
    await node.stop()
  }
}

export function linesOf(folder: string, name: string) {
  const text = brotliDecompressSync(readFileSync(join(folder, `${name}.jsonl.br`))).toString()
  return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
}

/** The gain is the grade, as in trec_eval. */
export function ndcg(found: string[], relevant: Record<string, number>): number {
  const dcg = (grades: number[]): number =>
    grades.slice(0, 10).reduce((sum, grade, rank) => sum + grade / Math.log2(rank + 2), 0)
  return dcg(found.map((id) => relevant[id] ?? 0)) / dcg(Object.values(relevant).sort((a, b) => b - a))
}
