import type { Label } from '../../../model/snapshot/label.ts'
import type { Head, Role } from '../../../model/snapshot/outline.ts'
import type { PageNotes } from '../adapt/page-notes.ts'
import type { Entrance } from '../addresses.ts'
import type { Site } from '../site-file/site.ts'
import type { Part } from './block-views.ts'

/** All that one response shows. Its HTML has origin addresses, and is not yet trusted. */
export interface Screen {
  site: Site
  entrance: Entrance
  /** The origin's address for what the visitor asked. */
  url: string
  head: Head
  notes: PageNotes
  /** It is for one visitor alone. */
  isPersonal?: boolean | undefined
  parts: Part[]
  asides: Array<Label & { role: Role } & ({ html: string } | { blockId: string })>
  /** The part that the screen belongs to, if that is not the main content. */
  within?: (Label & { role: Role }) | undefined
  number: number
  count: number
  /** Block IDs. An empty one is the first screen. */
  previous?: string | undefined
  next?: string | undefined
  /** For links to an anchor of this same page: the block that holds it, or '' if this screen does. */
  anchors?: Map<string, string> | undefined
  notice?: 'stale' | 'changed' | undefined
}
