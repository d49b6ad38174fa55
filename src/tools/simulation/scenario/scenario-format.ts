import { z } from 'zod'
import { checkShape } from '../../../files/schema-faults.ts'
import { fileVersion, quotable } from '../../../files/yaml-file.ts'
import { LIES, type Lie } from '../liars.ts'
import { MEASURE_NAMES, MEASURES, type MeasureName } from '../results/measures.ts'
import { quantity } from './quantities.ts'

/** Nodes share one process, and each pair that connects takes two of its sockets. */
export const MAX_NODES = 200
export const MAX_PAGES = 5000
const MAX_READERS = 5000
export const MAX_NEWCOMERS = 2000

const time = quantity('time', 3_600_000)
const share = quantity('share')
const countUpTo = (most: number) => quotable(z.int().min(1).max(most))
const nodeCount = countUpTo(MAX_NODES)
const exponent = quotable(z.number().min(0).max(10))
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
  pages: countUpTo(MAX_PAGES).optional(),
  folder: z.string().min(1).optional(),
  delay: time.default(0),
  freshFor: quantity('time', 86_400_000).default(3_600_000),
})

const workloadSchema = z.strictObject({
  readers: countUpTo(MAX_READERS).default(1),
  pick: z.enum(['popular', 'each', 'seen']).default('popular'),
  pages: countUpTo(1_000_000).optional(),
  zipf: exponent.default(0.8),
  followLinks: share.default(0),
  linkBias: exponent.default(1),
  readOn: share.default(0),
  think: time.default(0),
  through: z.enum(['portal', 'api']).default('portal'),
  gateways: z.enum(['all', 'first-half', 'second-half']).default('all'),
  everywhere: z.boolean().default(false),
})

export const actionShape = {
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
  times: countUpTo(MAX_NEWCOMERS).default(1),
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

export const scenarioSchema = z.strictObject({
  version: fileVersion,
  title: text.optional(),
  about: z.string().optional(),
  seed: quotable(z.uint32()).default(1),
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
export type Written = z.output<typeof scenarioSchema>
