/**
 * Pages a second and peak memory of `collection import` and of an export to EPUB, by the real commands.
 *
 *   npm run build && npx tsx bench/archives.ts generate PAGES MEGABYTES_OF_FILES
 *   npm run build && npx tsx bench/archives.ts FILE
 */
import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { generatePages } from '../src/tools/simulation/web/generated-pages.ts'
import { response } from '../test/collections/archives/writers.ts'
import { COMMAND } from '../test/support/command.ts'
import { tempFolder } from '../test/support/folder.ts'

const FILE_MEGABYTES = 20
const REPORT_USAGE = 'process.on("exit",()=>console.log("USAGE",JSON.stringify(process.resourceUsage())))'

function generate(pages: number, megabytes: number): string {
  const path = join(tempFolder(), 'generated.warc.gz')
  const add = (name: string, body: Buffer, type: string): void =>
    appendFileSync(path, gzipSync(response(`http://news.example${name}`, body, { type }), { level: 1 }))
  for (const { path, body } of generatePages(pages, 1)) add(path, body, 'text/html')
  for (let done = 0; done < megabytes; done += FILE_MEGABYTES)
    add(`/films/${done}.webm`, randomBytes(FILE_MEGABYTES * 1e6), 'video/webm')
  return path
}

function run(data: string, ...args: string[]) {
  const startedAt = performance.now()
  const flags = [
    '--import',
    `data:text/javascript,import{isMainThread}from"worker_threads";if(isMainThread)${REPORT_USAGE}`,
  ]
  const env = { ...process.env, W2M_MAX_STORE_BYTES: '100GB' }
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...flags, COMMAND, 'collection', ...args, '--data', data],
    { env, encoding: 'utf8' },
  )
  if (status !== 0) throw new Error(stderr)
  const [output = '', usage = ''] = stdout.split('USAGE')
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(usage)
  const seconds = (performance.now() - startedAt) / 1000
  return { output, seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: maxRSS / 1000 }
}

const [first = 'generate', pageCount = '200', megabytes = '0'] = process.argv.slice(2)
const file = first === 'generate' ? generate(Number(pageCount), Number(megabytes)) : first
const data = tempFolder()
const book = join(tempFolder(), 'book.epub')
const imported = run(data, 'import', file, '--name', 'bench')
const exported = run(data, 'export', 'bench', book)
const [{ pages }] = JSON.parse(run(data, 'list', '--json').output).collections
const rowOf = ({ seconds, cpuSeconds, peakMegabytes }: typeof imported, result: string) => ({
  seconds: +seconds.toFixed(1),
  'CPU seconds': +cpuSeconds.toFixed(1),
  'pages a second': +(pages / seconds).toFixed(1),
  'peak MB': Math.round(peakMegabytes),
  'result MB': +(statSync(result).size / 1e6).toFixed(1),
})
console.log(`${file}: ${(statSync(file).size / 1e6).toFixed(1)} MB, ${pages} pages`)
console.table({ import: rowOf(imported, join(data, 'store.db')), 'export to EPUB': rowOf(exported, book) })
