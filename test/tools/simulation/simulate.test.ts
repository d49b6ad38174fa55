import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { readScenario } from '../../../src/tools/simulation/scenario/scenario.ts'
import { simulate } from '../../../src/tools/simulation/simulate.ts'
import { tempFolder } from '../../support/folder.ts'

/** Gives, for each run, each phase's results. */
async function play(text, files = {}) {
  const folder = tempFolder({ 's.yaml': text, ...files })
  const { runs } = await simulate(readScenario(join(folder, 's.yaml')))
  return runs.map(({ phases }) => phases)
}

test('the three modes read the same pages, and differ in who fetches and who keeps them', async () => {
  const runs = await play(`
nodes: 4
roundTrip: 60ms
settings: { prefetch: false }
origin: { pages: 6 }
runs:
  - { name: proxy, mode: proxy }
  - { name: collaborative, mode: collaborative, neighbours: 3 }
  - { name: dht }
phases:
  - { name: everywhere, read: { pick: each, everywhere: true } }
  - { name: browse, read: { readers: 3, pages: 4, followLinks: 50%, readOn: 60% } }`)
  const [proxy, collaborative, dht] = runs.map(([first]) => first.measures)
  expect(proxy).toMatchObject({ reads: 6, originRequests: 6, busiestAdapted: 6, peerBytes: 0, meanCopies: 1 })
  expect(collaborative).toMatchObject({
    reads: 24,
    originRequests: 6,
    hitRate: 0.75,
    lookUps: 0,
    meanCopies: 4,
  })
  expect(dht).toMatchObject({ reads: 24, success: 1, originRequests: 6 })
  // A busy machine can only add to the delay of the links.
  expect(collaborative.peerLatency).toBeGreaterThanOrEqual(120)
  expect(dht.lookUps).toBeGreaterThan(0)
  expect(new Set(runs.map(([, second]) => second.measures.reads)).size).toBe(1)
})

test('a false page counts as altered, and gets through only where its signer is trusted', async () => {
  const runs = await play(`
nodes: 2
dishonest: [sign-false-pages]
settings: { prefetch: false }
origin: { pages: 30 }
runs: [{ name: careful, trust: honest }, { name: credulous, trust: all }]
phases:
  - { name: portal, read: { pick: each } }
  - { name: api, read: { pick: each, through: api } }`)
  const [careful, credulous] = runs.map((phases) => phases.map(({ measures }) => measures))
  expect(careful).toMatchObject([1, 2].map(() => ({ success: 1, alteredReads: 0, liarsActive: 1 })))
  for (const { alteredReads } of credulous) expect(alteredReads).toBeGreaterThan(0)
})

test('lost rows, failed reads and outdated reads are all counted', async () => {
  const [[, changed, lost]] = await play(`
nodes: 1
origin: { pages: 3 }
phases:
  - { name: fill, read: { pick: each } }
  - { name: changed, events: [{ origin: change }], read: { pick: seen } }
  - { name: lost, events: [{ origin: off, crash: 1, join: 1 }], read: { pick: seen } }`)
  expect(changed.measures).toMatchObject({ success: 1, outdatedReads: 3, rowsLost: 0 })
  expect(lost.measures).toMatchObject({
    success: 0,
    rowsLost: lost.measures.rows,
    nodes: 1,
    firstNodesLeft: 0,
  })
  expect(Object.values(lost.failures).reduce((sum, count) => sum + count)).toBe(3)
})

test('the halves of a partition each fetch for themselves, and meet again when it heals', async () => {
  const [[split, healed]] = await play(`
nodes: 2
origin: { pages: 1 }
phases:
  - { name: split, events: [{ partition: split }], read: { pick: each, everywhere: true } }
  - { name: healed, events: [{ partition: heal }] }`)
  expect(split.measures).toMatchObject({ success: 1, originRequestsPerPage: 2 })
  expect(healed.measures.peersPerNode).toBe(1)
})

test('the others repair what a frozen node held, and a thaw lasts until it is back among them', async () => {
  const [[, frozen, thawed]] = await play(`
nodes: 4
settings: { prefetch: false }
origin: { pages: 4 }
phases:
  - { name: fill, read: { pick: each } }
  - { name: frozen, events: [{ freeze: 1, which: fullest }], read: { pick: seen } }
  - { name: thawed, events: [{ thaw: all }] }`)
  expect(frozen.measures).toMatchObject({ nodes: 3, success: 1 })
  expect(Number.isFinite(frozen.measures.repairTime)).toBe(true)
  expect(thawed.measures).toMatchObject({ nodes: 4, honestAvoided: 0 })
  expect(Number.isFinite(thawed.measures.mergeTime)).toBe(true)
})

test('real pages come from a folder, compressed or not, and their links are followed', async () => {
  const page = (next) =>
    `<title>Page</title><p>${'Some words to read, in a sentence. '.repeat(20)}<a href="${next}">On</a></p>`
  const files = {
    'site/a b.html': page('more/新.html'),
    'site/more/新.html.gz': gzipSync(page('../a b.html')),
  }
  const [[{ measures }]] = await play(
    `nodes: 1\norigin: { folder: site }\nphases: [{ name: read, read: { pages: 4, zipf: 10, followLinks: 100% } }]`,
    files,
  )
  expect(measures).toMatchObject({ reads: 4, success: 1, rows: 6, linkLatency: expect.any(Number) })
})
