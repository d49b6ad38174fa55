import { z } from 'zod'
import { defineCommand } from '../model/command.ts'
import type { Settings } from './settings.ts'

/** How a node was started. A temporary one serves a command, and stops with it. */
export const nodeInfo = defineCommand({
  name: 'node-info',
  input: z.null(),
  output: z.object({ settings: z.custom<Settings>(), isTemporary: z.boolean() }),
})
