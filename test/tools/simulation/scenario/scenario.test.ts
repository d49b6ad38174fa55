import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LIES } from '../../../../src/tools/simulation/liars.ts'
import { MEASURE_NAMES } from '../../../../src/tools/simulation/results/measures.ts'
import { quantity } from '../../../../src/tools/simulation/scenario/quantities.ts'
import { readScenario, scheduleOf } from '../../../../src/tools/simulation/scenario/scenario.ts'
import { tempFolder } from '../../../support/folder.ts'

const read = (text) => readScenario(join(tempFolder({ 's.yaml': text }), 's.yaml'))
const withPhase = (lines) => `nodes: 3\nphases:\n  - name: One\n    ${lines}\n`

test.each(readdirSync('scenarios'))('%s is a sound scenario that expects something', (name) => {
  const { phases } = readScenario(join('scenarios', name))
  expect(phases.flatMap((phase) => Object.keys(phase.expect))).not.toEqual([])
})

test('the manual names every measure and every kind of lie', () => {
  const manual = readFileSync('docs/scenarios.md', 'utf8')
  expect([...MEASURE_NAMES, ...Object.keys(LIES)].filter((name) => !manual.includes(`\`${name}\``))).toEqual(
    [],
  )
})

test('a run takes from the top of the file whatever it does not give itself', () => {
  const { runs } = read(`roundTrip: 0.1 s\nsettings: { prefetch: false }
runs: [{ name: 10, nodes: 10, settings: { peerRate: 5 } }, { name: Alone, mode: proxy }]\n${withPhase('for: 1s')}`)
  expect(runs).toMatchObject([
    { name: '10', nodes: 10, mode: 'dht', roundTrip: 100, settings: { prefetch: false, peerRate: 5 } },
    { name: 'Alone', nodes: 1, settings: { prefetch: false } },
  ])
})

test('links take a rate in bits, and drop-outs that an event can end', () => {
  const links = 'bandwidth: 256 kbit/s\ndropOuts: { up: 40s, down: 20s }\n'
  const { runs, phases } = read(links + withPhase('events: [{ links: { bandwidth: 2Mbit, dropOuts: off } }]'))
  expect(runs[0]).toMatchObject({ bandwidth: 32_000, dropOuts: { up: 40_000, down: 20_000, nodes: 1 } })
  expect(phases[0].events[0].links).toMatchObject({ bandwidth: 250_000, dropOuts: { down: 0 } })
  for (const rate of ['256', '32kB'])
    expect(() => read(`bandwidth: ${rate}\n${withPhase('for: 1s')}`)).toThrow('such as 256kbit')
})

test('repeated events take their turns in order of time', () => {
  const [phase] = read(
    withPhase('events: [{ at: 5s, every: 10s, times: 2, crash: 1 }, { at: 10s, join: 1 }]'),
  ).phases
  expect(scheduleOf(phase).map(({ at }) => at)).toEqual([5000, 10_000, 15_000])
})

test.each([
  ['version: 2\n', 's.yaml:1: version 2 needs a newer w2m'],
  ['phases: [{ name: One }]\n', 's.yaml:1: nodes: is missing'],
  [`node: 3\n${withPhase('')}`, 's.yaml:1: unknown key "node"; did you mean "nodes"?'],
  [withPhase('for: 5'), 's.yaml:4: phases[1].for: must be a time with its unit'],
  [withPhase('for: 2h'), 's.yaml:4: phases[1].for: must be at most'],
  [withPhase('expect: { sucess: 100% }'), 'did you mean "success"?'],
  [
    withPhase('expect: { success: 99.9 }'),
    's.yaml:4: phases[1].expect.success: must be at most 100%, not 99.9',
  ],
  [withPhase('expect: { success: {} }'), 's.yaml:4: success: give a value'],
  [withPhase('expect: { success: { atLeast: 1, run: DHT } }'), 's.yaml:4: no run is called "DHT"'],
  [withPhase('read: { readers: 2 }'), 's.yaml:4: these readers would never stop'],
  [withPhase('events:\n      - { at: 1s }'), 's.yaml:5: the event does nothing'],
  [withPhase('events: [{ crash: 1, every: 1s }]'), 's.yaml:4: "every" and "times"'],
  [withPhase('events: [{ join: 200 }]'), 's.yaml:4: more than the limit of 200 nodes'],
  [`dishonest: [flood, flood, flood]\n${withPhase('')}`, 's.yaml:1: 3 dishonest nodes leave no honest one'],
  [`settings:\n  maxStoreBytes: lots\n${withPhase('')}`, 's.yaml:2: '],
  [`settings:\n  allowHost: example.com\n${withPhase('')}`, 's.yaml:2: settings: unknown key "allowHost"'],
])('a wrong file gets its line and cause (%#)', (text, message) => {
  expect(() => read(text)).toThrow(message)
})

test('a percentage is the same number as its fraction', () => {
  const property = fc.property(fc.nat(10_000), (hundredths) => {
    expect(quantity('share').parse(`${hundredths / 100}%`)).toBe(hundredths / 10_000)
  })
  fc.assert(property, { seed: 1 })
})
