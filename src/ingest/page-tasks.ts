import { type Adapted, adaptPage, type Segmented, segmentPage } from '../engine/adapt.ts'
import { conserves } from '../engine/split/conserves.ts'
import { type Region, splitRegion } from '../engine/split/split.ts'
import type { Head } from '../model/snapshot/outline.ts'
import { buildSnapshot, type Piece, type Snapshot } from '../model/snapshot/snapshot.ts'

// These run in a worker.

export interface PageJob {
  bytes: Uint8Array
  url: Head['url']
  contentType: string | undefined
}

export function adapt({ bytes, ...options }: PageJob): Adapted {
  return adaptPage(bytes, options)
}

export function segment({ bytes, ...options }: PageJob): Segmented {
  return segmentPage(bytes, options)
}

export function split(regions: Region[]): Piece[] {
  return regions.map(splitRegion)
}

export interface Assembly {
  head: Head
  regions: Region[]
  /** For each region, what a peer made of it, if one did. */
  pieces: Array<Piece | undefined>
}

/** Splits here whatever no peer split faithfully. `spoilt` has the places of the pieces that failed the check. */
export function assemble({ head, regions, pieces }: Assembly): { snapshot: Snapshot; spoilt: number[] } {
  const spoilt: number[] = []
  const sound = regions.map((region, index) => {
    const piece = pieces[index]
    if (piece && conserves(region, piece)) return piece
    if (piece) spoilt.push(index)
    return splitRegion(region)
  })
  return { snapshot: buildSnapshot(head, sound), spoilt }
}
