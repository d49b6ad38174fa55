import { buffer } from 'node:stream/consumers'
import type { ScaledImage } from '../../../engine/image/image.ts'
import { MAX_IMAGE_BYTES } from '../../../engine/image/image-source.ts'
import { imageTypeOf } from '../../../http/image-type.ts'
import { scaleImageTask } from '../../../ingest/pipeline.ts'
import { W2mError } from '../../../model/errors.ts'
import type { ImageVariant } from '../../../model/variant.ts'
import type { Workers } from '../../../workers/workers.ts'
import type { KeptPage } from './kept-page.ts'

/** Makes a width and format from the one copy that is kept. A picture that was only linked to is kept as a file. */
export async function scaleKept(
  workers: Workers,
  { kept: { collection }, contents }: KeptPage,
  { width, format }: ImageVariant,
  signal: AbortSignal,
): Promise<{ body: Uint8Array; contentType: string }> {
  const { head, leaves, snapshot } = contents
  if (leaves.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_IMAGE_BYTES)
    throw new W2mError('too-large', `the image is larger than the limit of ${MAX_IMAGE_BYTES / 1e6} MB`)
  const first = leaves.slice(0, 1).map(({ id }) => id)
  const [bytes = new Uint8Array()] =
    head.kind === 'file'
      ? [await buffer(collection.file(snapshot, undefined, signal))]
      : await collection.blocks(contents, first, signal)
  // The type comes from the bytes, never from what a publisher says of them.
  const type = head.kind === 'image' ? imageTypeOf(bytes) : undefined
  const isReadable = type !== undefined && (format === 'webp' || type !== 'image/webp')
  if (isReadable && head.width !== undefined && head.width <= width) return { body: bytes, contentType: type }
  const scaled = (await workers.run(
    scaleImageTask,
    { bytes, width, format },
    { signal, isPicture: true },
  )) as ScaledImage
  return { body: scaled.body, contentType: scaled.mediaType }
}
