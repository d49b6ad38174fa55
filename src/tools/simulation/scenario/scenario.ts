import { basename, dirname, resolve } from 'node:path'
import type { KeyPath } from '../../../files/schema-faults.ts'
import { didYouMean } from '../../../files/suggest.ts'
import { YamlFile } from '../../../files/yaml-file.ts'
import { hasCode } from '../../../model/errors.ts'
import { resolveSettings } from '../../../node/settings.ts'
import { type Phase, type ScenarioFile, scenarioSchema } from './scenario-format.ts'
import { actionShape, MAX_NEWCOMERS, MAX_NODES, type Run, type TimedEvent } from './setup.ts'

export interface Scenario extends Pick<ScenarioFile, 'about' | 'seed' | 'origin' | 'phases'> {
  title: string
  runs: Run[]
  /** An error at the line of a key, for what is found wrong only later. */
  error(path: KeyPath, message: string): Error
}

/** Throws `bad-file`, with the line and the cause. */
export function readScenario(path: string): Scenario {
  const file = new YamlFile(path)
  const written = file.parse(scenarioSchema)
  const { title = basename(path), about, seed, origin, phases } = written
  const runs = (written.runs ?? [{ name: 'Result' }]).map((run, index) =>
    completeRun(file, written, run, index),
  )
  for (const [key, list] of [
    ['runs', runs],
    ['phases', phases],
  ] as const) {
    const names = list.map(({ name }) => name)
    const twice = names.findIndex((name, index) => names.indexOf(name) < index)
    if (twice !== -1) throw file.error([key, twice, 'name'], `two ${key} are called "${names[twice]}"`)
  }
  for (const [index, phase] of phases.entries()) checkPhase(file, phase, ['phases', index], runs)
  checkCollection(file, phases)
  for (const run of runs) checkHeadcount(file, phases, run)
  const folder = origin.folder && resolve(dirname(path), origin.folder)
  return {
    title,
    about,
    seed,
    origin: { ...origin, folder },
    phases,
    runs,
    error: (at, message) => file.error(at, message),
  }
}

function completeRun(
  file: YamlFile,
  top: ScenarioFile,
  own: NonNullable<ScenarioFile['runs']>[number],
  index: number,
): Run {
  const given = { ...top, ...own }
  const {
    name,
    mode = 'dht',
    neighbours = 4,
    roundTrip = 0,
    bandwidth = 0,
    dropOuts,
    probes = false,
    caches = true,
    dishonest = [],
    trust = 'honest',
  } = given
  const pathOf = (key: keyof typeof own): KeyPath => (key in own ? ['runs', index, key] : [key])
  const nodes = mode === 'proxy' ? 1 : given.nodes
  if (nodes === undefined) throw file.error(top.runs ? ['runs', index] : [], 'nodes: is missing')
  if (dishonest.length > 0 && mode !== 'dht')
    throw file.error(pathOf('dishonest'), 'only the dht mode has dishonest nodes')
  if (dishonest.length >= nodes) {
    throw file.error(
      pathOf('dishonest'),
      `${dishonest.length} dishonest nodes leave no honest one among ${nodes}`,
    )
  }
  const settings = { ...top.settings, ...own.settings }
  for (const [key, value] of Object.entries(settings)) {
    try {
      resolveSettings({ data: dirname(file.name), [key]: value })
    } catch (error) {
      if (!hasCode(error, 'bad-settings')) throw error
      throw file.error(
        [...(own.settings && key in own.settings ? ['runs', index] : []), 'settings', key],
        error.message,
      )
    }
  }
  return {
    name,
    nodes,
    mode,
    neighbours,
    roundTrip,
    bandwidth,
    dropOuts,
    probes,
    caches,
    dishonest,
    trust,
    settings,
  }
}

function checkPhase(
  file: YamlFile,
  { read, events, expect, ...phase }: Phase,
  path: KeyPath,
  runs: Run[],
): void {
  if (read?.pick === 'popular' && read.pages === undefined && phase.for === 0) {
    throw file.error(
      [...path, 'read'],
      'these readers would never stop: give them "pages", or the phase "for"',
    )
  }
  if (read?.pick !== 'popular' && read?.pick !== 'new' && read?.pages !== undefined) {
    throw file.error(
      [...path, 'read', 'pages'],
      `"pages" does not go with "pick: ${read.pick}", which reads each page once`,
    )
  }
  if (read?.pick === 'popular' && read.everywhere) {
    throw file.error([...path, 'read', 'everywhere'], '"everywhere" needs "pick: each" or "pick: seen"')
  }
  if (read?.collection && read.through === 'api')
    throw file.error([...path, 'read', 'collection'], 'a collection is read through the portal')
  for (const [index, event] of events.entries()) {
    const actions = Object.keys(actionShape)
    const at = [...path, 'events', index]
    if (!actions.some((action) => action in event))
      throw file.error(at, `the event does nothing; give one of ${actions.join(', ')}`)
    if (event.times > 1 !== (event.every !== undefined))
      throw file.error(at, '"every" and "times" (2 or more) go together')
  }
  for (const [name, bounds] of Object.entries(expect)) {
    const at = [...path, 'expect', name]
    const { atLeast, atMost, run } = bounds ?? {}
    const names = runs.map((known) => known.name)
    if (atLeast === undefined && atMost === undefined)
      throw file.error(at, `${name}: give a value, "atLeast" or "atMost"`)
    if (run !== undefined && !names.includes(run))
      throw file.error(at, `no run is called "${run}"${didYouMean(run, names)}`)
  }
}

/** When each event of a phase happens, the earliest first. */
export function scheduleOf({ events }: Phase): TimedEvent[] {
  return events
    .flatMap((event) =>
      Array.from({ length: event.times }, (_, turn) => ({
        ...event,
        at: event.at + turn * (event.every ?? 0),
      })),
    )
    .sort((a, b) => a.at - b.at)
}

export function newcomersIn(phases: Phase[]): number {
  return phases.flatMap(scheduleOf).reduce((count, { join = 0 }) => count + join, 0)
}

function checkCollection(file: YamlFile, phases: Phase[]): void {
  let isAdded = false
  for (const [index, phase] of phases.entries()) {
    const tooEarly = (): Error =>
      file.error(['phases', index], 'there is no collection yet: an event "collection: add" must come first')
    for (const { collection, follow } of scheduleOf(phase)) {
      isAdded ||= collection === 'add'
      if ((collection || follow) && !isAdded) throw tooEarly()
    }
    if (phase.read?.collection && !isAdded) throw tooEarly()
  }
}

function checkHeadcount(file: YamlFile, phases: Phase[], run: Run): void {
  let live = run.nodes
  for (const [index, phase] of phases.entries()) {
    for (const { crash = 0, leave = 0, join = 0 } of scheduleOf(phase)) {
      live = Math.max(0, live - crash - leave) + join
      if (live > MAX_NODES)
        throw file.error(
          ['phases', index, 'events'],
          `more than the limit of ${MAX_NODES} nodes would run at once`,
        )
    }
  }
  if (newcomersIn(phases) > MAX_NEWCOMERS)
    throw file.error(['phases'], `more than the limit of ${MAX_NEWCOMERS} nodes join`)
}
