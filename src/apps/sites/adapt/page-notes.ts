import { z } from 'zod'
import { W2mError } from '../../../model/errors.ts'
import type { Head } from '../../../model/snapshot/outline.ts'
import { channelSchema } from '../site-file/site-schema.ts'

const notesSchema = z.object({
  /** The rule that shows the page, from 1. */
  rule: z.int().optional(),
  /** The names of the blocks that it took: one for each child of the root outline. */
  blocks: z.array(z.string()).optional(),
  /** An address that says which channel the page belongs to, where its own does not. */
  channelAt: z.string().optional(),
  /** The site's name and menu as the page shows them, where the site file has none. */
  siteName: z.string().optional(),
  channels: z.array(channelSchema).optional(),
  /** Of a redirect, whose `location` is an address of the origin's. */
  status: z.int().min(300).max(399).optional(),
  location: z.string().optional(),
  /** How long a page that leads on by `meta` refresh is shown first. */
  waitSeconds: z.int().optional(),
})

/** What a site keeps with a page, in the root outline. */
export type PageNotes = z.output<typeof notesSchema>

export function writeNotes(notes: PageNotes): Record<string, string> {
  return { notes: JSON.stringify(notes) }
}

export function readNotes({ site }: Head): PageNotes {
  try {
    return notesSchema.parse(JSON.parse(site?.notes ?? '{}'))
  } catch (cause) {
    throw new W2mError('bad-message', "a site's notes on a page are malformed", { cause })
  }
}
