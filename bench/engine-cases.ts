/**
 * Checks small pages whose right result is known. The folder holds the pages, and `cases.json` what each must give.
 *
 *   npm run build && npx tsx bench/engine-cases.ts CASES
 */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { runCommand } from '../test/support/command.ts'
import { startOrigin } from '../test/support/origin.ts'
import { adapt } from './engine-built.ts'
import { blockText } from './engine-visible.ts'

type ListKey =
  'mainText' | 'mainHtml' | 'mainHtmlAny' | 'anyHtml' | 'absent' | 'mainAbsent' | 'inOrder' | 'once'

interface Case extends Partial<Record<ListKey, string[]>> {
  file: string
  url: string
  contentType?: string
  title?: string
  /** By dotted path into the result. Paths under `records` lead into what a crawl of the page exports. */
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

/** The records of a crawl of this one page with no rules, by title. */
async function recordsOf(
  { url, contentType = 'text/html' }: Case,
  body: Buffer,
): Promise<Array<{ title: string }>> {
  const { pathname } = new URL(url)
  const origin = await startOrigin({ [pathname]: { body, headers: { 'content-type': contentType } } })
  const data = mkdtempSync(join(tmpdir(), 'w2m-case-'))
  const db = ['--db', join(data, 'crawl.db')]
  const limits = '--allow-private --allow-host 127.0.0.1 --delay 0 --max-pages 1'.split(' ')
  try {
    const crawl = await runCommand(['crawl', origin.url(pathname), ...db, '--data', data, ...limits])
    if (crawl.code !== 0) throw new Error(`the crawl of ${url} failed: ${crawl.stderr}`)
    const { stdout } = await runCommand(['export', ...db, '--format', 'jsonl', 'records'])
    const records = stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
    return records.sort((a, b) => a.title.localeCompare(b.title))
  } finally {
    await origin.stop()
    rmSync(data, { recursive: true })
  }
}

async function faultsOf(wanted: Case, bytes: Buffer): Promise<string[]> {
  const page = await adapt(bytes, wanted)
  const needsCrawl = Object.keys(wanted.fields ?? {}).some((path) => path.startsWith('records'))
  const result = { ...page, records: needsCrawl ? await recordsOf(wanted, bytes) : [] }
  const all = page.blocks.map(({ html }) => html).join('')
  const html = page.blocks.flatMap((block) => (block.role === 'main' ? block.html : [])).join('')
  const text = blockText(html)
  const valueAt = (path: string): unknown =>
    path.split('.').reduce((at, key) => Object(at)[key], result) ?? null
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
      valueAt(path) === value ? [] : path,
    ),
  }
  return Object.entries(faults).flatMap(([key, parts]) =>
    parts?.length ? `${key} ${JSON.stringify(parts)}` : [],
  )
}

const cases: Case[] = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8'))
const counts = { passed: 0, failed: 0 }
for (const wanted of cases) {
  const faults = await faultsOf(wanted, readFileSync(join(folder, wanted.file)))
  if (faults.length > 0) console.log(`${wanted.file}: ${faults.join('; ')}`)
  counts[faults.length > 0 ? 'failed' : 'passed']++
}
console.table(counts)
process.exitCode = counts.failed > 0 ? 1 : 0
