import { z } from 'zod'
import { defineCommand } from '../../../model/command.ts'
import { type Batch, type News, planSchema } from '../peers/messages.ts'

// A crawl's database stays in the process of the command, so it is written with the caller's rights.
// The node does the fetching, itself and through its peers. These commands join the two.

/** Names a member in the commands below. A peer that leaves and joins again gets a new one. */
const handle = z.string()

const joinedSchema = z.object({
  handle,
  id: z.string(),
  isPeer: z.boolean(),
  maxHosts: z.int(),
  leaseMs: z.number(),
})
export type JoinedMember = z.output<typeof joinedSchema>

/** Reports members as they join. It runs until it is cancelled, and then closes those that are left. */
export const recruitMembers = defineCommand({
  name: 'crawl-recruit',
  input: z.object({ plan: planSchema, fetch: z.boolean(), crawlConcurrency: z.int().min(1) }),
  output: z.void(),
  progress: z.discriminatedUnion('type', [
    z.object({ type: z.literal('joined'), member: joinedSchema }),
    z.object({ type: z.literal('notice'), text: z.string() }),
    /** The peers that were there at the start have answered. */
    z.object({ type: z.literal('ready') }),
  ]),
})

// Batches and news are not checked here: the node checks what peers send, and the caller owns the node.

export const leaseBatches = defineCommand({
  name: 'crawl-lease',
  input: z.object({ handle, batches: z.custom<Batch[]>() }),
  output: z.void(),
})

export const collectNews = defineCommand({
  name: 'crawl-collect',
  input: z.object({ handle, drain: z.boolean() }),
  output: z.custom<News>(),
})

/** Gives the time after which the member surely asks no host any more. */
export const dismissMember = defineCommand({
  name: 'crawl-dismiss',
  input: z.object({ handle, fault: z.object({ code: z.string(), message: z.string() }).optional() }),
  output: z.number(),
})
