import { z } from 'zod'
import type { CollectionSummary } from '../../model/collection/summary.ts'
import { defineCommand } from '../../model/command.ts'

export const DEFAULT_DELAY_MS = 1000
export const MAX_DELAY_MS = 3_600_000

/** `total` grows as links are found. */
const Progress = z.object({
  step: z.enum(['fetching', 'packing', 'copying', 'indexing']),
  done: z.number(),
  total: z.number(),
  /** Why nothing moves just now. */
  waiting: z.string().optional(),
})
export type CollectProgress = z.infer<typeof Progress>

/** Addresses that have one reason in common, and the first of them. */
const Reasons = z.array(z.object({ reason: z.string(), count: z.number(), url: z.string() }))
export type Reasons = z.infer<typeof Reasons>

const Result = z.object({
  collection: z.custom<CollectionSummary>(),
  /** False if nothing has changed, so that the version stays. */
  isNew: z.boolean(),
  /** Pages, against the version before. A first version has none. */
  changes: z.object({ added: z.number(), changed: z.number(), removed: z.number() }).optional(),
  /** What could not be kept, or was not to be. */
  failures: Reasons,
  /** What could not be read this time, and keeps its last copy. */
  stale: Reasons,
  downloadedBytes: z.number(),
})
export type CollectResult = z.infer<typeof Result>

const Options = z.object({
  maxPages: z.int().min(1).optional(),
  /** In links from the start. */
  depth: z.int().min(0).optional(),
  /** Milliseconds between requests to one host. */
  delay: z.int().min(0).max(MAX_DELAY_MS).optional(),
  /** How often a running node refreshes it: a duration such as `12h`, or milliseconds. */
  every: z.union([z.string(), z.number()]).optional(),
  /** Replaces a collection of that name even if most of its pages are lost. */
  force: z.boolean().optional(),
})
export type AddOptions = z.infer<typeof Options>

export const addCollection = defineCommand({
  name: 'collection-add',
  input: Options.extend({ name: z.string(), url: z.string() }),
  output: Result,
  progress: Progress,
})

export const refreshCollection = defineCommand({
  name: 'collection-refresh',
  input: z.object({ name: z.string(), force: z.boolean().optional() }),
  output: Result,
  progress: Progress,
})

/** What the schedule runs. It gives way to a person's command. */
export const refreshUnattended = defineCommand({
  name: 'collection-refresh-unattended',
  input: z.object({ name: z.string() }),
  output: Result,
  progress: Progress,
})
