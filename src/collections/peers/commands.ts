import { z } from 'zod'
import { defineCommand } from '../../model/command.ts'
import { refreshCollection } from '../collect/commands.ts'

/** `done` and `total` are packed bytes of the whole version. */
const Progress = z.object({
  step: z.enum(['copying', 'indexing']),
  done: z.number(),
  total: z.number(),
  /** Why nothing moves just now. */
  waiting: z.string().optional(),
})
export type FollowProgress = z.infer<typeof Progress>

export const followCollection = defineCommand({
  name: 'collection-follow',
  input: z.object({ name: z.string(), publisher: z.string().optional() }),
  output: refreshCollection.output,
  progress: Progress,
})
