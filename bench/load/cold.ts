import { availableParallelism } from 'node:os'
import { readCorpus } from '../corpus.ts'
import { startWarmNode } from './cached.ts'
import { readAll } from './clients.ts'
import { median, type Part, quantile, round } from './part.ts'
import { spawnScript, startCorpusOrigin, startScript, startW2m } from './servers.ts'

/** Enough to leave no worker idle. */
export const COLD_READERS = 4 * availableParallelism()

const CACHED_READS_A_SECOND = 500

/** A timed run reads every page of a set as often, so that all contenders do the same work. */
const PAGES_A_RUN = 300

/** The compilers go on improving both contenders for hundreds of pages. In units of `--seconds`. */
const WARM_UP = 3

export const coldPages: Part = async ({ corpus, rounds, seconds }, own) => {
  const servers = [await own(startW2m()), await own(startScript('readability-proxy.js'))]
  const sets = ['aeb', 'wcxb'].map((name) => {
    const all = readCorpus(corpus, name)
    return { name, pages: all.filter((_, index) => index % Math.ceil(all.length / PAGES_A_RUN) === 0) }
  })
  const mixed = await own(startCorpusOrigin(sets.flatMap(({ pages }) => pages)))
  for (const { url } of servers) {
    const end = performance.now() + WARM_UP * seconds * 1000
    let page = 0
    await readAll(COLD_READERS, () => (performance.now() < end ? url + mixed.readPath(page++) : undefined))
  }

  const rows = []
  const ratios = []
  for (const { name, pages } of sets) {
    const count = pages.length * Math.ceil(PAGES_A_RUN / pages.length)
    const origin = await own(startCorpusOrigin(pages))
    const contenders = servers.map(({ url }) => ({ url, rates: [] as number[], failed: 0 }))
    for (let turn = 0; turn < rounds; turn++) {
      for (const contender of contenders) {
        let page = 0
        const { perSecond, failed } = await readAll(COLD_READERS, () =>
          page < count ? contender.url + origin.readPath(turn * count + page++) : undefined,
        )
        contender.rates.push(perSecond)
        contender.failed = failed
      }
    }
    const [ours = 0, theirs = 0] = contenders.map(({ rates }) => median(rates))
    const failures = contenders.map(({ failed }) => failed).join(' / ')
    ratios.push(ours / theirs)
    rows.push([name, count, round(ours, 1), round(theirs, 1), round(ours / theirs, 2), failures])
  }
  return {
    title: `Cold pages a second, end to end: ${COLD_READERS} readers`,
    target: 'twice a plain proxy of Readability on linkedom',
    holds: ratios.every((ratio) => ratio >= 2),
    columns: ['Set', 'Pages a run', 'w2m', 'Readability proxy', 'Ratio', 'Not shown'],
    rows,
  }
}

export const latencyUnderColdLoad: Part = async ({ corpus, seconds }, own) => {
  const { node, origin, paths } = await startWarmNode(corpus, own)
  const pacedReads = async (): Promise<number[]> => {
    const args = [CACHED_READS_A_SECOND, 2 * seconds, ...paths.map((path) => node.url + path)].map(String)
    const { code, stdout, stderr } = await spawnScript('paced-reader.js', args).exited
    if (code !== 0) throw new Error(stderr)
    return JSON.parse(stdout)
  }
  const idle = await pacedReads()

  let page = paths.length
  let isReading = true
  const cold = readAll(COLD_READERS, () => (isReading ? node.url + origin.readPath(page++) : undefined))
  const busy = await pacedReads().finally(() => {
    isReading = false
  })
  const { perSecond } = await cold

  const summary = (waits: number[]): number[] =>
    [0.5, 0.99, 1].map((share) => round(quantile(waits, share), 1))
  return {
    title: `Waits of ${CACHED_READS_A_SECOND} cached reads a second`,
    target: 'p99 under 50 ms while every worker adapts cold pages',
    holds: quantile(busy, 0.99) < 50 && perSecond > 0,
    columns: ['Workers', 'Cold pages a second', 'Median ms', 'p99 ms', 'Longest ms'],
    rows: [
      ['idle', 0, ...summary(idle)],
      ['all busy', round(perSecond, 1), ...summary(busy)],
    ],
  }
}
