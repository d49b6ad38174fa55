import type { ScaledImage } from '../../engine/image/image.ts'
import type { ImageVariant } from '../../model/variant.ts'
import type { Format } from './format.ts'

const ENGINE = 'image-1'

/** A picture at one width. Origins often mislabel pictures, so the decoder judges by the bytes alone. */
export const image: Format = {
  variant: 'image',
  engine: ENGINE,
  accepts: () => true,
  async extract({ url, bytes = new Uint8Array(), variant }) {
    const { scale } = await import('../image-tasks.ts')
    const scaled = (await scale({ bytes, ...(variant as ImageVariant) })) as ScaledImage
    const { body, mediaType, width, height } = scaled
    const head = { url, engine: ENGINE, kind: 'image', title: '', language: '', direction: 'ltr' } as const
    return {
      head: { ...head, mediaType, size: body.length, width, height },
      regions: [],
      pieces: [{ role: 'main', label: '', body }],
    }
  },
}
