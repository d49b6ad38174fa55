import sharp from 'sharp'
import { messageOf, W2mError } from '../../model/errors.ts'
import { type Encoded, encodePixels, type Pixels } from './image-encoding.ts'
import { MAX_IMAGE_PIXELS, sourceFormatOf } from './image-source.ts'

// Each image is seen once, so libvips' cache would only hold memory. Its own threads would take cores
// that the node's workers were not given, and fragment the heap.
sharp.cache(false)
sharp.concurrency(1)

/** The most that WebP can hold. A taller picture is narrowed to fit. */
export const MAX_SCALED_HEIGHT = 16_383

/** A picture that would have or weigh more is narrowed too. The pixels bound the time to encode it. */
export const MAX_SCALED_PIXELS = 4_000_000
export const MAX_SCALED_BYTES = 1_000_000

const JPEG_END = Buffer.from([0xff, 0xd9])

export interface ImageRequest {
  bytes: Uint8Array
  /** The most that the result may have. */
  width: number
  /** `jpeg` is for browsers without WebP: it gives PNG for drawings and transparency. */
  format: 'webp' | 'jpeg'
}

export interface Size {
  width: number
  height: number
}

export type ScaledImage = Encoded & Size

/** Reads the upright size from the header alone, and refuses an image past the limits. */
export async function measureImage(bytes: Uint8Array): Promise<Size & { isProgressive: boolean }> {
  sourceFormatOf(bytes)
  const { autoOrient: size, isProgressive } = await sharp(bytes, { failOn: 'error', limitInputPixels: false })
    .metadata()
    .catch(refuse)
  if (size.width * size.height <= MAX_IMAGE_PIXELS) return { ...size, isProgressive }
  throw new W2mError(
    'too-large',
    `the image has ${size.width} × ${size.height} pixels, past the limit of ${MAX_IMAGE_PIXELS / 1e6} megapixels`,
  )
}

/** Re-encodes an image upright, in sRGB, with no metadata and never enlarged. An animation gives its first frame. */
export async function scaleImage({ bytes, width, format }: ImageRequest): Promise<ScaledImage> {
  const size = await measureImage(bytes)
  const widest = Math.floor(Math.sqrt((MAX_SCALED_PIXELS * size.width) / size.height))
  let pixels = await decode(bytes, Math.max(1, Math.min(width, widest)))
  for (;;) {
    const encoded = await encodePixels(pixels, format === 'webp')
    if (encoded.body.length <= MAX_SCALED_BYTES) {
      return { ...encoded, width: pixels.width, height: pixels.height }
    }
    const shrink = 0.9 * Math.sqrt(MAX_SCALED_BYTES / encoded.body.length)
    pixels = await decode(bytes, Math.floor(pixels.width * shrink))
  }
}

async function decode(bytes: Uint8Array, width: number): Promise<Pixels> {
  try {
    // Browsers show files that make a decoder warn, so only errors and missing data are refused.
    return await readPixels(bytes, width, 'error')
  } catch (error) {
    if (sourceFormatOf(bytes) !== 'jpeg') refuse(error)
    // Some cameras and tools leave out only the end marker. With it, missing data is a mere warning.
    return readPixels(Buffer.concat([bytes, JPEG_END]), width, 'warning').catch(() => refuse(error))
  }
}

async function readPixels(bytes: Uint8Array, width: number, failOn: 'error' | 'warning'): Promise<Pixels> {
  const { data, info } = await sharp(bytes, { failOn, limitInputPixels: MAX_IMAGE_PIXELS })
    .autoOrient()
    .resize({ width, height: MAX_SCALED_HEIGHT, fit: 'inside', withoutEnlargement: true })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}

function refuse(error: unknown): never {
  const cause = messageOf(error).split('\n')[0]?.slice(0, 200)
  throw new W2mError('bad-image', `the image is damaged and cannot be read (${cause})`, { cause: error })
}
