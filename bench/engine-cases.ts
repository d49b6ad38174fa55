/**
 * Checks small pages whose right result is known. The folder holds the pages, and `cases.json` what each must give.
 *
 *   npm run build && npx tsx bench/engine-cases.ts CASES
 */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { adapt } from './engine-built.ts'
import { blockText } from './engine-visible.ts'

type ListKey =
  'mainText' | 'mainHtml' | 'mainHtmlAny' | 'anyHtml' | 'absent' | 'mainAbsent' | 'inOrder' | 'once'

interface Case extends Partial<Record<ListKey, string[]>> {
  file: string
  url: string
  contentType?: string
  title?: string
  /** By dotted path into the result. Paths under `records` are a crawl's, and are not checked here. */
  fields?: Record<string, unknown>
}

const [folder] = process.argv.slice(2)
if (folder === undefined) {
  console.error('usage: engine-cases.ts CASES')
  process.exit(2)
}

function outOfOrder(text: string, parts: string[]): string[] {
  let from = 0
  return parts.filter((part) => {
    const at = text.indexOf(part, from)
    if (at >= 0) from = at + part.length
    return at < 0
  })
}

async function faultsOf(wanted: Case, bytes: Buffer): Promise<string[]> {
  const page = await adapt(bytes, wanted)
  const all = page.blocks.map(({ html }) => html).join('')
  const html = page.blocks.flatMap((block) => (block.role === 'main' ? block.html : [])).join('')
  const text = blockText(html)
  const valueAt = (path: string): unknown =>
    path.split('.').reduce((at, key) => Object(at)[key], page) ?? null
  const faults = {
    title: wanted.title === undefined || wanted.title === page.title ? [] : [page.title],
    mainText: wanted.mainText?.filter((part) => !text.includes(part)),
    mainHtml: wanted.mainHtml?.filter((part) => !html.includes(part)),
    mainHtmlAny: wanted.mainHtmlAny?.some((part) => html.includes(part)) ? [] : wanted.mainHtmlAny,
    anyHtml: wanted.anyHtml?.filter((part) => !all.includes(part)),
    absent: wanted.absent?.filter((part) => all.includes(part)),
    mainAbsent: wanted.mainAbsent?.filter((part) => text.includes(part)),
    inOrder: outOfOrder(text, wanted.inOrder ?? []),
    once: wanted.once?.filter((part) => text.split(part).length !== 2),
    fields: Object.entries(wanted.fields ?? {}).flatMap(([path, value]) =>
      path.startsWith('records') || valueAt(path) === value ? [] : path,
    ),
  }
  return Object.entries(faults).flatMap(([key, parts]) =>
    parts?.length ? `${key} ${JSON.stringify(parts)}` : [],
  )
}

const cases: Case[] = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8'))
const counts = { passed: 0, failed: 0, 'need a crawl': 0 }
for (const wanted of cases) {
  const faults = await faultsOf(wanted, readFileSync(join(folder, wanted.file)))
  const needsCrawl = Object.keys(wanted.fields ?? {}).some((path) => path.startsWith('records'))
  if (faults.length > 0) console.log(`${wanted.file}: ${faults.join('; ')}`)
  counts[faults.length > 0 ? 'failed' : needsCrawl ? 'need a crawl' : 'passed']++
}
console.table(counts)
process.exitCode = counts.failed > 0 ? 1 : 0
