// The pipeline's CPU work, from a resource's bytes to a snapshot. A node runs it in workers.

import type { Adapted } from '../engine/adapt.ts'
import type { ParsedPage } from '../engine/parse/parse.ts'
import { conserves } from '../engine/split/conserves.ts'
import { type Region, splitRegion } from '../engine/split/split.ts'
import { buildSnapshot, type Piece } from '../model/snapshot/snapshot.ts'
import type { Extracted, Resource } from './formats/format.ts'
import { formatOf } from './formats/index.ts'

/** A caller that has parsed the resource as a page passes its tree, so that it is not parsed twice. */
export async function convert(resource: Resource, parsed?: ParsedPage): Promise<Adapted> {
  return seal(await extract(resource, parsed))
}

export function extract(resource: Resource, parsed?: ParsedPage): Promise<Extracted> {
  return formatOf(resource).extract(resource, parsed)
}

export function seal({ head, regions, pieces = split(regions), ...remarks }: Extracted): Adapted {
  return { snapshot: buildSnapshot(head, pieces), ...remarks }
}

export function split(regions: Region[]): Piece[] {
  return regions.map(splitRegion)
}

/**
 * Seals a page with what peers `offered` for its regions, and splits the rest here. `spoilt` has the indexes
 * of the offers that changed their region's role, text or links.
 */
export function assemble({
  offered,
  ...extracted
}: Extracted & { offered: Array<Piece | undefined> }): Adapted & { spoilt: number[] } {
  const spoilt: number[] = []
  const checked = extracted.regions.map((region, index) => {
    const piece = offered[index]
    if (piece && conserves(region, piece)) return piece
    if (piece) spoilt.push(index)
    return splitRegion(region)
  })
  return { ...seal({ pieces: checked, ...extracted }), spoilt }
}
