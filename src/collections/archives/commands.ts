import { z } from 'zod'
import type { CollectionSummary } from '../../model/collection/summary.ts'
import { defineCommand } from '../../model/command.ts'

/** `done` and `total` are bytes while checking and storing, bodies while a `.w2m` file is written, and else addresses. */
const Progress = z.object({
  step: z.enum([
    'checking',
    'measuring',
    'storing',
    'importing',
    'packing',
    'indexing',
    'ordering',
    'writing',
  ]),
  done: z.number(),
  total: z.number(),
})
export type ArchiveProgress = z.infer<typeof Progress>

const ImportResult = z.object({
  collection: z.custom<CollectionSummary>(),
  /** False if the node held just this already. */
  isNew: z.boolean(),
  /** Style sheets, scripts and fonts, which no adapted page uses. */
  unused: z.number(),
  /** What could not be kept, by reason, each with its first address. */
  failures: z.array(z.object({ reason: z.string(), count: z.number(), url: z.string() })),
})
export type ImportResult = z.infer<typeof ImportResult>

const ExportResult = z.object({
  file: z.string(),
  bytes: z.number(),
  pages: z.number(),
  pictures: z.number(),
  files: z.number(),
  /** Of a `.w2m` file: the version that it gives, and the one that it needs. */
  version: z.string().optional(),
  since: z.string().optional(),
})
export type ExportResult = z.infer<typeof ExportResult>

// The caller makes `file` absolute, since the node may run in another folder.

export const importCollection = defineCommand({
  name: 'collection-import',
  input: z.object({ file: z.string(), name: z.string().optional(), force: z.boolean().optional() }),
  output: ImportResult,
  progress: Progress,
})

export const exportCollection = defineCommand({
  name: 'collection-export',
  input: z.object({ name: z.string(), file: z.string(), since: z.string().optional() }),
  output: ExportResult,
  progress: Progress,
})
