import type { Pipeline } from '../ingest/pipeline.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Snapshot } from '../model/snapshot/snapshot.ts'
import { imageVariant } from '../model/variant.ts'
import type { RunOptions } from '../workers/workers.ts'

/**
 * The one copy that a collection keeps of a picture: the widest that the portal shows, in the smaller format.
 * Every other width and format is made from it. An SVG is drawn, and an animation gives its first frame.
 */
export const KEPT_PICTURE = imageVariant(720, 'webp')

/** For a caller that has the bytes. From an origin, capture the variant `KEPT_PICTURE`. */
export async function keptPicture(
  pipeline: Pipeline,
  url: PageUrl,
  bytes: Uint8Array,
  options?: RunOptions,
): Promise<Snapshot> {
  const resource = { url, bytes, contentType: undefined, variant: KEPT_PICTURE }
  return (await pipeline.convert(resource, options)).snapshot
}
