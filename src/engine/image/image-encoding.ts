import sharp, { type Sharp } from 'sharp'

/** Upright, scaled pixels: sRGB with alpha, four bytes each. */
export interface Pixels {
  data: Buffer
  width: number
  height: number
}

export interface Encoded {
  body: Uint8Array
  mediaType: 'image/jpeg' | 'image/png' | 'image/webp'
}

/** Judged by eye on the benchmark's images. At these, WebP is both smaller and closer (by PSNR). */
const JPEG_QUALITY = 60
const WEBP_QUALITY = 50

/** A drawing has at least this share of pixels that equal their left neighbour. */
const DRAWING_FLATNESS = 0.5
const DRAWING_COLOURS = 16
const PALETTE_COLOURS = 256

/** Lossy codecs smear lines and letters, so a drawing may cost this much more to keep them. */
const DRAWING_PREMIUM = 1.25

/** Gives WebP if the reader takes it. Otherwise JPEG, or PNG for drawings and transparency. */
export async function encodePixels(pixels: Pixels, takesWebp: boolean): Promise<Encoded> {
  const { isOpaque, isGrey, flatness } = survey(pixels.data)
  const open = (): Sharp => {
    const image = sharp(pixels.data, { raw: { width: pixels.width, height: pixels.height, channels: 4 } })
    return isOpaque ? image.removeAlpha() : image
  }
  const isFlat = flatness >= DRAWING_FLATNESS
  const palette = (): Promise<Buffer> =>
    open()
      .png({
        // Anti-aliased black on white needs few shades.
        colours: isFlat && isGrey ? DRAWING_COLOURS : PALETTE_COLOURS,
        dither: isFlat ? 0 : 0.5,
        quality: 70,
        effort: 4,
        compressionLevel: 9,
      })
      .toBuffer()

  if (takesWebp) {
    const lossy = await open().webp({ quality: WEBP_QUALITY, alphaQuality: 70, effort: 4 }).toBuffer()
    const exact =
      isFlat &&
      (await sharp(await palette())
        .webp({ lossless: true, effort: 2 })
        .toBuffer())
    return { body: exact && isWorth(exact, lossy) ? exact : lossy, mediaType: 'image/webp' }
  }
  if (!isOpaque) return { body: await palette(), mediaType: 'image/png' }
  const lossy = await open()
    .toColourspace(isGrey ? 'b-w' : 'srgb')
    .jpeg({ quality: JPEG_QUALITY, mozjpeg: true })
    .toBuffer()
  // A product on a white ground is flat too. Its palette is far larger, which tells it from a drawing.
  const exact = isFlat && (await palette())
  return exact && isWorth(exact, lossy)
    ? { body: exact, mediaType: 'image/png' }
    : { body: lossy, mediaType: 'image/jpeg' }
}

function isWorth(exact: Buffer, lossy: Buffer): boolean {
  return exact.length <= lossy.length * DRAWING_PREMIUM
}

function survey(data: Buffer): { isOpaque: boolean; isGrey: boolean; flatness: number } {
  let isOpaque = true
  let isGrey = true
  let repeats = 0
  let previous = -1
  for (let at = 0; at < data.length; at += 4) {
    const pixel = data.readUInt32BE(at)
    if (data[at + 3] !== 255) isOpaque = false
    if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) isGrey = false
    if (pixel === previous) repeats++
    previous = pixel
  }
  return { isOpaque, isGrey, flatness: repeats / (data.length / 4) }
}
