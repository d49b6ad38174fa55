/**
 * How CPU and memory grow when a page is ten times the size. Each page runs in a process of its own.
 *
 *   npm run build && npx tsx bench/engine-scaling.ts [SHAPE...]
 */
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { adaptPage, cpuMsOf } from './engine-built.ts'

const repeat = (count: number, part: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => part(index)).join('')
const sentence = (index: number): string =>
  `The ferry left pier ${index} at dawn, and the harbour office closed behind it.`

const SHAPES: Record<string, (size: number) => string> = {
  long: (size) => repeat(size / 2, (index) => `<p>${sentence(index)} <b>${sentence(index + 1)}</b></p>`),
  'one paragraph': (size) => `<p>${repeat(size, sentence)}`,
  'wide table': (size) =>
    `<table><tr>${repeat(size / 10, (index) => `<th>Day ${index}`)}${repeat(9, () => `<tr>${repeat(size / 10, (index) => `<td>${index}`)}`)}`,
  'many links': (size) =>
    `<ul>${repeat(size / 2, (index) => `<li><a href="/story/${index}">${sentence(index)}</a>`)}`,
  manual: (size) =>
    repeat(
      size / 20,
      (index) =>
        `<section id="s${index}"><h2>Step ${index}</h2><p>${sentence(index)}<a href="#n${index}">1</a></p><div role="tablist"><b role="tab">C</b></div><div role="tabpanel"><pre>step(${index})</pre></div><p class="note" id="n${index}" aria-hidden="true">${sentence(-index)}</p></section>`,
    ),
  streamed: (size) =>
    repeat(size / 10, (index) => `<div><!--$?--><template id="B:${index}"></template>Wait<!--/$--></div>`) +
    repeat(size / 10, (index) => `<div hidden id="S:${index}"><p>${sentence(index)}</p></div>`),
  deep: (size) => repeat(size, (index) => `<div>level ${index}`),
  misnested: (size) =>
    repeat(
      size / 4,
      (index) => `<p><font size="${index}"><b>${index}<table>stray<a href="/${index}">x</table>`,
    ),
}
const SIZES = [10_000, 100_000]
const OPTIONS = { url: 'http://example.com/' }

const [first, shapeName = '', size] = process.argv.slice(2)
if (first === '--one') {
  const shape = SHAPES[shapeName] as (size: number) => string
  for (let round = 0; round < 10; round++) adaptPage(shape(1000), OPTIONS)
  const page = Buffer.from(shape(Number(size)))
  const before = process.memoryUsage.rss()
  const { ms } = cpuMsOf(() => adaptPage(page, OPTIONS))
  const peak = process.resourceUsage().maxRSS * 1024
  console.log(JSON.stringify({ ms, peakMb: peak / 1e6, addedMb: (peak - before) / 1e6 }))
} else {
  const names = first === undefined ? Object.keys(SHAPES) : process.argv.slice(2)
  const rows = names.map((name) => {
    const [small, large] = SIZES.map((count) => {
      const args = [...process.execArgv, fileURLToPath(import.meta.url), '--one', name, `${count}`]
      return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }))
    })
    const growth = (key: string): string =>
      `${small[key].toFixed(0)} → ${large[key].toFixed(0)} (${(large[key] / small[key]).toFixed(1)}×)`
    return [name, { 'CPU ms': growth('ms'), 'peak MB': growth('peakMb'), 'added MB': growth('addedMb') }]
  })
  console.table(Object.fromEntries(rows))
}
