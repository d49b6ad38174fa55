// Cached site pages beside the portal's, from one node under wrk. Everything runs on loopback.
//   npm run build && npx tsx bench/sites.ts CORPUS
import { Command } from 'commander'
import { wholeNumber } from '../src/cli/arguments.ts'
import { reportText } from '../src/render/report.ts'
import { spawnNode } from '../test/support/command.ts'
import { tempFolder } from '../test/support/folder.ts'
import { readCorpus } from './corpus.ts'
import { read, type WrkResult, wrk } from './load/clients.ts'
import { median, round } from './load/part.ts'
import { startCorpusOrigin } from './load/servers.ts'

const CONNECTIONS = 64

const command = new Command('bench/sites.ts')
  .argument('<corpus>', 'A folder that holds the page set "aeb".')
  .option('--seconds <N>', 'The length of one timed run.', wholeNumber(1, 600), 3)
  .option('--rounds <N>', 'Timed runs of each face, taken in turns.', wholeNumber(1, 20), 5)
  .parse()
const { seconds, rounds } = command.opts<{ seconds: number; rounds: number }>()

const pages = readCorpus(command.args[0] as string, 'aeb')
const origin = await startCorpusOrigin(pages)
// The address is the site's domain and the name is the portal's, so the requests differ in nothing else.
const site = `origin: ${new URL(origin.pageUrl(0)).origin}\ndomains: [127.0.0.1]\ncacheSeconds: 86400`
const node = await spawnNode([
  '--portal-host',
  'localhost',
  '--sites',
  tempFolder({ 'site.yaml': site }),
  '--client-rate',
  '1000000',
  '--no-prefetch',
])
try {
  const faces = [
    { name: 'portal', url: node.url.replace('127.0.0.1', 'localhost'), pathOf: origin.readPath },
    { name: 'site', url: node.url, pathOf: (page: number) => `/${page}` },
  ].map((face) => ({
    ...face,
    paths: pages.map((_, page) => face.pathOf(page)),
    sizes: [] as number[],
    runs: [] as WrkResult[],
  }))
  for (const { url, paths, sizes } of faces) {
    for (const path of paths) {
      await read(url + path)
      const { status, headers, body } = await read(url + path)
      if (status !== 200 || !headers['cache-status']?.includes('hit'))
        throw new Error(`${url}${path} is not cached`)
      sizes.push(body.length)
    }
    await wrk(url, paths, { connections: CONNECTIONS, seconds: 1 })
  }
  for (let turn = 0; turn < rounds; turn++) {
    for (const { url, paths, runs } of faces)
      runs.push(await wrk(url, paths, { connections: CONNECTIONS, seconds }))
  }
  const rateOf = (runs: WrkResult[] = []): number => median(runs.map((run) => run.perSecond))
  const columns = [
    'Face',
    'A second',
    'Slowest run',
    'Fastest run',
    'Of the portal',
    'Errors',
    'Median bytes',
    'Most bytes',
  ]
  const rows = faces.map(({ name, runs, sizes }) => {
    const rates = runs.map((run) => round(run.perSecond))
    const errors = runs.reduce((sum, run) => sum + run.errors, 0)
    const share = round(rateOf(runs) / rateOf(faces[0]?.runs), 2)
    return [
      name,
      median(rates),
      Math.min(...rates),
      Math.max(...rates),
      share,
      errors,
      median(sizes),
      Math.max(...sizes),
    ]
  })
  const heading = `${pages.length} pages, ${CONNECTIONS} connections, ${rounds} runs of ${seconds} s each`
  console.log(
    reportText({
      title: 'Cached first screens',
      sections: [{ heading, parts: [{ table: { columns, rows } }] }],
    }),
  )
} finally {
  await node.stop()
  await origin.stop()
}
