import { basename, dirname, resolve } from 'node:path'
import { z } from 'zod'
import { hasCode } from '../blocks/errors.ts'
import { checkShape, type KeyPath } from '../files/schema-faults.ts'
import { didYouMean } from '../files/suggest.ts'
import { fileVersion, YamlFile } from '../files/yaml-file.ts'
import { resolveSettings } from '../node/settings.ts'
import { LIES, type Lie } from './liars.ts'
import { MEASURE_NAMES, MEASURES, type MeasureName } from './measures.ts'
import { quantity } from './quantities.ts'

/** Nodes share one process, and each pair that connects takes two of its sockets. */
export const MAX_NODES = 200
export const MAX_PAGES = 5000
const MAX_READERS = 5000
const MAX_NEWCOMERS = 2000

const time = quantity('time', 3_600_000)
const share = quantity('share')
const nodeCount = z.int().min(1).max(MAX_NODES)
const exponent = z.number().min(0).max(10)
const text = z.union([z.string().min(1), z.number().transform(String)])
const settingValue = z.union([z.string(), z.number(), z.boolean()]).optional()

/** What a run may do otherwise than the file's top. */
const networkShape = {
  nodes: nodeCount.optional(),
  mode: z.enum(['dht', 'proxy', 'collaborative']).optional(),
  neighbours: nodeCount.optional(),
  roundTrip: quantity('time', 5000).optional(),
  caches: z.boolean().optional(),
  dishonest: z.array(z.enum(Object.keys(LIES) as Lie[])).optional(),
  trust: z.enum(['honest', 'all']).optional(),
  // The rest, such as addresses and allowed hosts, keep a scenario on this machine.
  settings: z
    .strictObject({
      prefetch: settingValue,
      peerRate: settingValue,
      maxStoreBytes: settingValue,
      leaseDays: settingValue,
      splitBytes: settingValue,
      fetchTimeoutSeconds: settingValue,
    })
    .optional(),
}

const originSchema = z.strictObject({
  pages: z.int().min(1).max(MAX_PAGES).optional(),
  folder: z.string().min(1).optional(),
  delay: time.default(0),
  freshFor: quantity('time', 86_400_000).default(3_600_000),
})

const workloadSchema = z.strictObject({
  readers: z.int().min(1).max(MAX_READERS).default(1),
  pick: z.enum(['popular', 'each', 'seen']).default('popular'),
  pages: z.int().min(1).max(1_000_000).optional(),
  zipf: exponent.default(0.8),
  followLinks: share.default(0),
  linkBias: exponent.default(1),
  readOn: share.default(0),
  think: time.default(0),
  through: z.enum(['portal', 'api']).default('portal'),
  gateways: z.enum(['all', 'first-half', 'second-half']).default('all'),
  everywhere: z.boolean().default(false),
})

const actionShape = {
  origin: z.enum(['off', 'on', 'change']).optional(),
  crash: nodeCount.optional(),
  leave: nodeCount.optional(),
  freeze: nodeCount.optional(),
  thaw: z.literal('all').optional(),
  join: nodeCount.optional(),
  partition: z.enum(['split', 'heal']).optional(),
}

const eventSchema = z.strictObject({
  at: time.default(0),
  every: time.optional(),
  times: z.int().min(1).max(MAX_NEWCOMERS).default(1),
  which: z.enum(['random', 'oldest', 'fullest']).default('random'),
  ...actionShape,
})

function boundsSchema(name: MeasureName): z.ZodType<Bounds> {
  const amount = quantity(MEASURES[name].unit)
  const bounds = z.strictObject({
    atLeast: amount.optional(),
    atMost: amount.optional(),
    run: text.optional(),
  })
  const exactly = amount.transform((value): Bounds => ({ atLeast: value, atMost: value }))
  // Not a union, whose message would not say what is wrong with the form that was meant.
  return z.unknown().transform((value, context) => {
    const checked = checkShape(typeof value === 'object' && value !== null ? bounds : exactly, value)
    if ('value' in checked) return checked.value
    context.addIssue({ code: 'custom', message: checked.faults[0]?.message })
    return z.NEVER
  })
}

const phaseSchema = z.strictObject({
  name: text,
  for: time.default(0),
  read: workloadSchema.optional(),
  events: z.array(eventSchema).default([]),
  show: z.array(z.enum(MEASURE_NAMES)).optional(),
  expect: z
    .strictObject(Object.fromEntries(MEASURE_NAMES.map((name) => [name, boundsSchema(name).optional()])))
    .default({}),
})

const scenarioSchema = z.strictObject({
  version: fileVersion,
  title: text.optional(),
  about: z.string().optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 32 - 1)
    .default(1),
  ...networkShape,
  origin: originSchema.prefault({}),
  runs: z
    .array(z.strictObject({ name: text, ...networkShape }))
    .min(1)
    .optional(),
  phases: z.array(phaseSchema).min(1),
})

export interface Bounds {
  atLeast?: number | undefined
  atMost?: number | undefined
  /** The one run that it is about. Default: every run. */
  run?: string | undefined
}

export type OriginPlan = z.output<typeof originSchema>
export type Workload = z.output<typeof workloadSchema>
export type TimedEvent = z.output<typeof eventSchema>
export type Phase = z.output<typeof phaseSchema>
type Written = z.output<typeof scenarioSchema>

/** One network, on which all the phases are played. */
export interface Run {
  name: string
  /** The dishonest ones included. */
  nodes: number
  mode: 'dht' | 'proxy' | 'collaborative'
  neighbours: number
  roundTrip: number
  caches: boolean
  dishonest: Lie[]
  trust: 'honest' | 'all'
  settings: NonNullable<Written['settings']>
}

export interface Scenario extends Pick<Written, 'about' | 'seed' | 'origin' | 'phases'> {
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
  top: Written,
  own: NonNullable<Written['runs']>[number],
  index: number,
): Run {
  const given = { ...top, ...own }
  const {
    name,
    mode = 'dht',
    neighbours = 4,
    roundTrip = 0,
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
  return { name, nodes, mode, neighbours, roundTrip, caches, dishonest, trust, settings }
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
  if (read?.pick !== 'popular' && read?.pages !== undefined) {
    throw file.error(
      [...path, 'read', 'pages'],
      `"pages" does not go with "pick: ${read.pick}", which reads each page once`,
    )
  }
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
