import { readCorpus } from '../corpus.ts'
import { readAll } from './clients.ts'
import { COLD_READERS } from './cold.ts'
import { median, type Part, round } from './part.ts'
import { memoryOf, startCorpusOrigin, startW2m } from './servers.ts'

const STEPS = 5
const LIMIT_MB = 400

/** The last fifth may be this much above the third, which is the first with every cache full. */
const FLAT_GROWTH = 1.1

export const memoryAfterManyPages: Part = async ({ corpus, pages }, own) => {
  const origin = await own(startCorpusOrigin([...readCorpus(corpus, 'aeb'), ...readCorpus(corpus, 'wcxb')]))
  const node = await own(startW2m())
  const rows = [[0, 0, round(memoryOf(node.child.pid).nowMb), round(memoryOf(node.child.pid).peakMb), 0]]
  const levels = []
  let page = 0
  for (let step = 1; step <= STEPS; step++) {
    // Memory rises and falls with each collection, so one reading would say little.
    const samples: number[] = []
    const { failed } = await readAll(COLD_READERS, () => {
      if (page % 10 === 0) samples.push(memoryOf(node.child.pid).nowMb)
      return page < (pages * step) / STEPS ? node.url + origin.readPath(page++) : undefined
    })
    const { storage } = await (await fetch(`${node.url}/api/status`)).json()
    levels.push(median(samples))
    rows.push([
      page,
      failed,
      round(median(samples)),
      round(Math.max(...samples)),
      round(storage.usedBytes / 1e6),
    ])
  }
  const [middle = 0, last = 0] = [levels[2], levels.at(-1)]
  return {
    title: 'Resident memory while it adapts new pages without a pause',
    target: `under ${LIMIT_MB} MB, and flat`,
    holds: Math.max(last, memoryOf(node.child.pid).nowMb) < LIMIT_MB && last <= middle * FLAT_GROWTH,
    columns: ['Pages', 'Not shown', 'Median MB', 'Highest MB', 'Store MB'],
    rows,
  }
}
