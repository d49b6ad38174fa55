/** The parts of a scenario file that drive a run: its network, origin, readers and events. */
import { z } from 'zod'
import { quotable } from '../../../files/yaml-file.ts'
import { LIES, type Lie } from '../liars.ts'
import { quantity } from './quantities.ts'

/** Nodes share one process, and each pair that connects takes two of its sockets. */
export const MAX_NODES = 200
export const MAX_PAGES = 5000
const MAX_READERS = 5000
export const MAX_NEWCOMERS = 2000

export const time = quantity('time', 3_600_000)
const share = quantity('share')
const countUpTo = (most: number) => quotable(z.int().min(1).max(most))
const nodeCount = countUpTo(MAX_NODES)
const exponent = quotable(z.number().min(0).max(10))
export const text = z.union([z.string().min(1), z.number().transform(String)])
const settingValue = z.union([z.string(), z.number(), z.boolean()]).optional()

const linkShape = {
  roundTrip: quantity('time', 5000).optional(),
  bandwidth: quantity('rate').optional(),
  dropOuts: z
    .preprocess(
      (value) => (value === 'off' ? { up: '1s', down: 0 } : value),
      z.strictObject({ up: time, down: time, nodes: nodeCount.default(1) }),
    )
    .optional(),
}
const linksSchema = z.strictObject(linkShape)

/** The keys that describe a network. They stand at the top of the file, and a run may override them. */
export const networkShape = {
  nodes: nodeCount.optional(),
  mode: z.enum(['dht', 'proxy', 'collaborative']).optional(),
  neighbours: nodeCount.optional(),
  ...linkShape,
  probes: z.boolean().optional(),
  caches: z.boolean().optional(),
  dishonest: z.array(z.enum(Object.keys(LIES) as Lie[])).optional(),
  trust: z.enum(['honest', 'all']).optional(),
  // Other settings, such as addresses and allowed hosts, are fixed, so that a scenario stays on this machine.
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

export const originSchema = z.strictObject({
  pages: countUpTo(MAX_PAGES).optional(),
  folder: z.string().min(1).optional(),
  delay: time.default(0),
  freshFor: quantity('time', 86_400_000).default(3_600_000),
})

export const workloadSchema = z.strictObject({
  readers: countUpTo(MAX_READERS).default(1),
  pick: z.enum(['popular', 'each', 'seen', 'new']).default('popular'),
  pages: countUpTo(1_000_000).optional(),
  zipf: exponent.default(0.8),
  followLinks: share.default(0),
  linkBias: exponent.default(1),
  readOn: share.default(0),
  think: time.default(0),
  through: z.enum(['portal', 'api']).default('portal'),
  gateways: z.enum(['all', 'first-half', 'second-half', 'oldest', 'newest']).default('all'),
  everywhere: z.boolean().default(false),
  collection: z.boolean().default(false),
})

export const actionShape = {
  origin: z.enum(['off', 'on', 'change']).optional(),
  crash: nodeCount.optional(),
  leave: nodeCount.optional(),
  restart: nodeCount.optional(),
  freeze: nodeCount.optional(),
  thaw: z.literal('all').optional(),
  join: nodeCount.optional(),
  partition: z.enum(['split', 'heal']).optional(),
  links: linksSchema.optional(),
  collection: z.enum(['add', 'refresh']).optional(),
  follow: nodeCount.optional(),
}

export const eventSchema = z.strictObject({
  at: time.default(0),
  every: time.optional(),
  times: countUpTo(MAX_NEWCOMERS).default(1),
  which: z.enum(['random', 'oldest', 'newest', 'fullest']).default('random'),
  ...actionShape,
})

export type OriginPlan = z.output<typeof originSchema>
export type LinkPlan = z.output<typeof linksSchema>
export type Workload = z.output<typeof workloadSchema>
export type TimedEvent = z.output<typeof eventSchema>

/** One network, on which all the phases are played. */
export interface Run {
  name: string
  /** The dishonest ones included. */
  nodes: number
  mode: 'dht' | 'proxy' | 'collaborative'
  neighbours: number
  roundTrip: number
  bandwidth: number
  dropOuts: LinkPlan['dropOuts']
  probes: boolean
  caches: boolean
  dishonest: Lie[]
  trust: 'honest' | 'all'
  settings: NonNullable<z.output<typeof networkShape.settings>>
}
