import { z } from 'zod'
import type { CollectionSummary } from '../model/collection/summary.ts'
import { defineCommand } from '../model/command.ts'

export const listCollections = defineCommand({
  name: 'collection-list',
  input: z.object({}),
  output: z.custom<CollectionSummary[]>(),
})

export const removeCollection = defineCommand({
  name: 'collection-remove',
  input: z.object({ name: z.string() }),
  output: z.object({ name: z.string(), publisher: z.string() }),
})

export const forgetPage = defineCommand({
  name: 'collection-forget',
  input: z.object({ url: z.string() }),
  /** The copies that were in the cache, and the collections that still list the address. */
  output: z.object({ url: z.string(), copies: z.int(), collections: z.array(z.string()) }),
})
