/**
 * Measures the built `w2m-node graph` on generated graphs, beside graphology, and on the political blogs.
 *
 *   npx tsx bench/graph.ts [--pages 1000000] [--blogs FOLDER]
 *
 * The folder has `edges.tsv`, and `nodes.tsv` with each blog's number, address and leaning.
 */
import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { seededRandom } from '../src/model/random.ts'
import { type Cell, formatShare, type Report, reportText } from '../src/render/report.ts'

const LINKS_PER_PAGE = 10
const COMMAND = fileURLToPath(new URL('../bin/w2m-node.js', import.meta.url))
const PRINT_PEAK = `data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))`

/** Reading, strong components and communities only: a part of what `graph` does. */
const GRAPHOLOGY = `
  const graph = new (require('graphology').DirectedGraph)()
  const input = require('fs').createReadStream(process.argv[1])
  require('readline').createInterface({ input }).on('line', (line) => graph.mergeEdge(...line.split('\\t'))).on('close', () => {
    let note = ''
    try { require('graphology-components').stronglyConnectedComponents(graph) } catch (error) { note = error.message }
    const { modularity } = require('graphology-communities-louvain').detailed(graph)
    console.log(JSON.stringify({ pages: graph.order, links: graph.size, communities: { modularity }, note }))
  })`

const { values } = parseArgs({
  options: { pages: { type: 'string', default: '1000000' }, blogs: { type: 'string' } },
})
const folder = mkdtempSync(join(tmpdir(), 'w2m-graph-'))
const random = seededRandom(1)

/** Each shape gives the target of one of a page's links. */
const SHAPES: Record<string, (page: number, link: number, pages: number) => number> = {
  // Hosts of 1,000 pages. Seven links in ten stay on the host, and all favour the low numbers.
  web: (page, link, pages) =>
    link < 7
      ? page - (page % 1000) + Math.floor(1000 * random() ** 2)
      : (Math.floor(pages * random() ** 3) * 7919) % pages,
  // No structure, which is the slowest for the search for communities.
  random: (_page, _link, pages) => Math.floor(pages * random()),
  // One ring, whose every path is deep.
  ring: (page, link, pages) => (page + link + 1) % pages,
}

function writeEdges(shape: string, pages: number): string {
  const path = join(folder, `${shape}-${pages}.tsv`)
  const urlOf = (page: number): string =>
    `https://host${Math.floor(page / 1000)}.example/articles/${page}.html`
  let text = ''
  for (let page = 0; page < pages; page++) {
    const targets = new Set<number>()
    while (targets.size < LINKS_PER_PAGE) {
      const target = SHAPES[shape]!(page, targets.size, pages)
      if (target !== page) targets.add(target)
    }
    for (const target of targets) text += `${urlOf(page)}\t${urlOf(target)}\n`
    if (text.length < 1e6 && page < pages - 1) continue
    appendFileSync(path, text)
    text = ''
  }
  return path
}

function measure(args: string[]) {
  const started = performance.now()
  const output = execFileSync(process.execPath, ['--import', PRINT_PEAK, ...args], {
    encoding: 'utf8',
    maxBuffer: 1e9,
  })
  const [json, peakKb] = output.trim().split('\n')
  return {
    result: JSON.parse(json!),
    seconds: (performance.now() - started) / 1000,
    megabytes: Number(peakKb) / 1000,
  }
}

function rowOf(program: string, shape: string, args: string[]): Cell[] {
  const { result, seconds, megabytes } = measure(args)
  const { pages, links, communities, note = '' } = result
  return [
    program,
    shape,
    pages,
    links,
    Number(seconds.toFixed(1)),
    Math.round(megabytes),
    communities.modularity,
    note,
  ]
}

function speedSection(pages: number): Report['sections'][number] {
  const small = writeEdges('web', Math.max(1000, pages / 10))
  const rows = [
    rowOf('graphology', 'web', ['-e', GRAPHOLOGY, small]),
    rowOf('w2m', 'web', [COMMAND, 'graph', small, '--json']),
  ]
  rmSync(small)
  for (const shape of Object.keys(SHAPES)) {
    const path = writeEdges(shape, pages)
    rows.push(
      rowOf('w2m', shape, [COMMAND, 'graph', path, '--json', '--report', join(folder, 'report.html')]),
    )
    rmSync(path)
  }
  const columns = ['Program', 'Shape', 'Pages', 'Links', 'Seconds', 'Peak MB', 'Modularity', 'Fault']
  return { heading: 'Time and memory', parts: [{ table: { columns, rows } }] }
}

function blogsSection(blogs: string): Report['sections'][number] {
  const table = join(folder, 'blogs.csv')
  const { result } = measure([COMMAND, 'graph', join(blogs, 'edges.tsv'), '--json', '--table', table])
  const linesOf = (path: string): string[] => readFileSync(path, 'utf8').trim().split('\n')
  const leaningOf = new Map(
    linesOf(join(blogs, 'nodes.tsv'))
      .map((line) => line.split('\t'))
      .map(([id, , leaning]) => [id, leaning]),
  )
  const members = linesOf(table).map((line) => line.split(','))
  const matches = ['1', '2'].map((community): [string, Cell] => {
    const leanings = members.filter((row) => row.at(-1) === community).map(([id]) => leaningOf.get(id))
    const liberal = leanings.filter((leaning) => leaning === '0').length / leanings.length
    const match = `${formatShare(Math.max(liberal, 1 - liberal))} ${liberal > 0.5 ? 'liberal' : 'conservative'}`
    return [`Community ${community}`, `${leanings.length} blogs, ${match}`]
  })
  const facts: Array<[string, Cell]> = [
    ['Pages', result.pages],
    ['Links', result.links],
    ['Self-links', result.selfLinks],
    ['Core', result.bowTie.core],
    ['Largest in-degree', result.inDegree.top[0].links],
    ['Modularity', result.communities.modularity],
  ]
  return { heading: 'Political blogs', parts: [{ facts: [...facts, ...matches] }] }
}

try {
  const sections = [...(values.blogs ? [blogsSection(values.blogs)] : []), speedSection(Number(values.pages))]
  process.stdout.write(reportText({ title: 'w2m-node graph', sections }))
} finally {
  rmSync(folder, { recursive: true })
}
