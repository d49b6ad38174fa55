import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readScenario } from '../../../src/tools/simulation/scenario/scenario.ts'
import { simulate } from '../../../src/tools/simulation/simulate.ts'
import { tempFolder } from '../../support/folder.ts'

test('peers that alter, replay or withhold packed rows change no read, and are found out', async () => {
  const folder = tempFolder({
    's.yaml': `
nodes: 8
dishonest: [alter-blocks, replay-records, withhold-rows]
caches: false
settings: { prefetch: false }
origin: { pages: 30, freshFor: 3s }
phases:
  - { name: first, read: { readers: 3, pick: each, through: api, readOn: 100% } }
  - { name: change, for: 4s, events: [{ origin: change }] }
  - { name: second, read: { readers: 3, pick: each, through: api, readOn: 100% } }
  - { name: off, for: 8s, events: [{ origin: off }], read: { readers: 4, zipf: 0, readOn: 80% } }`,
  })
  const { runs } = await simulate(readScenario(join(folder, 's.yaml')))
  const [first, , second, off] = runs[0].phases.map(({ measures }) => measures)
  for (const measures of [first, second, off])
    expect(measures).toMatchObject({ success: 1, alteredReads: 0, outdatedReads: 0, honestAvoided: 0 })
  expect(off).toMatchObject({ liarsActive: 3, liarsAvoided: 3 })
})
