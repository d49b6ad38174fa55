// Compares the speed of built checkouts of w2m in one run, such as this one and the last release.
//   npx tsx bench/builds.ts CORPUS CHECKOUT…
import { join } from 'node:path'
import { Command } from 'commander'
import { wholeNumber } from '../src/cli/arguments.ts'
import { readCorpus } from './corpus.ts'
import { readAll, wrk } from './load/clients.ts'
import { COLD_READERS } from './load/cold.ts'
import { median, round } from './load/part.ts'
import { startCorpusOrigin, startW2m } from './load/servers.ts'

/** The compilers go on improving a node for hundreds of pages, so these rounds do not count. */
const WARM_UP_ROUNDS = 2

const command = new Command('bench/builds.ts')
  .argument('<corpus>', 'A folder that holds the page set "aeb".')
  .argument('<checkout...>', 'Folders in which `npm run build` has run.')
  .option('--rounds <N>', 'Timed runs of each checkout, taken in turns.', wholeNumber(1, 20), 5)
  .parse()
const [corpus = '', ...checkouts] = command.args
const pages = readCorpus(corpus, 'aeb')
const origin = await startCorpusOrigin(pages)
const builds = await Promise.all(
  checkouts.map(async (checkout) => ({
    checkout,
    node: await startW2m([process.execPath, join(checkout, 'bin/w2m-node.js')]),
    nextPage: 0,
    runs: [] as Array<Record<string, number>>,
  })),
)

/** Reads each page of the set once, under addresses that the node has not seen. Gives pages a second. */
async function readCold(build: (typeof builds)[number], readers: number): Promise<number> {
  const end = build.nextPage + pages.length
  const { perSecond, failed } = await readAll(readers, () =>
    build.nextPage < end ? build.node.url + origin.readPath(build.nextPage++) : undefined,
  )
  if (failed > 0) throw new Error(`${build.checkout} did not show ${failed} pages`)
  return perSecond
}

try {
  const cachedPaths = pages.map((_, page) => origin.readPath(page))
  for (let turn = -WARM_UP_ROUNDS; turn < command.opts().rounds; turn++) {
    for (const build of builds) {
      const run = {
        'cold read, ms': 1000 / (await readCold(build, 1)),
        'cold pages a second': await readCold(build, COLD_READERS),
        'cached reads a second': (await wrk(build.node.url, cachedPaths, { connections: 64, seconds: 1 }))
          .perSecond,
      }
      if (turn >= 0) build.runs.push(run)
    }
  }
  const mediansOf = (runs: Array<Record<string, number>>) =>
    Object.keys(runs[0] ?? {}).map((name) => [name, round(median(runs.map((run) => run[name] ?? 0)), 1)])
  console.table(
    Object.fromEntries(builds.map(({ checkout, runs }) => [checkout, Object.fromEntries(mediansOf(runs))])),
  )
} finally {
  await Promise.all([origin.stop(), ...builds.map(({ node }) => node.stop())])
}
