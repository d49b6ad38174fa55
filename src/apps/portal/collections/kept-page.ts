import type { Collection } from '../../../collections/collection.ts'
import type { Page } from '../../../model/page.ts'

/** Where a page comes from that is read in a collection. */
export interface Kept {
  collection: Collection
  /** What links call the collection. */
  ref: string
  /** The page's next page and feed, where the collection does not have them. */
  lacks: string[]
}

/** A page of the live web, or else of a collection. The record of a kept one only serves its screens. */
export interface ShownPage extends Page {
  kept?: Kept | undefined
}

export interface KeptPage extends Page {
  kept: Kept
}
