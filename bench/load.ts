// The figures under load in docs/benchmarks.md. Everything runs on loopback, and stops by itself.
//   npm run build && npx tsx bench/load.ts CORPUS [--only cached memory]
import { availableParallelism, cpus } from 'node:os'
import { Command, Option } from 'commander'
import { wholeNumber } from '../src/cli/arguments.ts'
import { reportText } from '../src/render/report.ts'
import { cachedScreens, manyConnections } from './load/cached.ts'
import { coldPages, latencyUnderColdLoad } from './load/cold.ts'
import { memoryAfterManyPages } from './load/memory.ts'
import type { Options, Own, Part, Stoppable } from './load/part.ts'
import { slowLink } from './load/slow-link.ts'

const PARTS: Record<string, Part> = {
  cached: cachedScreens,
  connections: manyConnections,
  latency: latencyUnderColdLoad,
  cold: coldPages,
  memory: memoryAfterManyPages,
  'slow-link': slowLink,
}

const command = new Command('bench/load.ts')
  .argument('<corpus>', 'A folder that holds the page sets "aeb" and "wcxb".')
  .addOption(new Option('--only <part...>', 'Runs only these parts.').choices(Object.keys(PARTS)))
  .option('--seconds <N>', 'The length of one timed run.', wholeNumber(1, 600), 5)
  .option('--rounds <N>', 'Timed runs of each contender, taken in turns.', wholeNumber(1, 20), 3)
  .option('--pages <N>', 'Pages for the memory part.', wholeNumber(10, 1_000_000), 10_000)
  .option('--slow-pages <N>', 'Pages for the slow link.', wholeNumber(1, 1000), 20)
  .parse()
const { only = Object.keys(PARTS), ...rest } = command.opts<Omit<Options, 'corpus'> & { only?: string[] }>()
const options = { ...rest, corpus: command.args[0] as string }

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}\n`)
for (const name of only) {
  const started: Stoppable[] = []
  const own: Own = async (starting) => {
    const thing = await starting
    started.push(thing)
    return thing
  }
  try {
    const { title, target, holds, columns, rows } = await (PARTS[name] as Part)(options, own)
    const heading = target === undefined ? 'No target' : `${holds ? 'HOLDS' : 'MISSED'}: ${target}`
    console.log(reportText({ title, sections: [{ heading, parts: [{ table: { columns, rows } }] }] }))
    if (holds === false) process.exitCode = 1
  } finally {
    for (const thing of started.reverse()) await thing.stop()
  }
}
