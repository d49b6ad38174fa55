/** Images are scaled to these widths only, so that readers share them. */
export const IMAGE_WIDTHS = [90, 180, 360, 720] as const

/** `jpeg` is for browsers without WebP: it gives PNG for drawings and transparency. */
export const IMAGE_FORMATS = ['webp', 'jpeg'] as const
export type ImageFormat = (typeof IMAGE_FORMATS)[number]

export interface ImageVariant {
  kind: 'image'
  width: (typeof IMAGE_WIDTHS)[number]
  format: ImageFormat
}

/** What is wanted of a URL: the portal's page, or an image at one width. */
export type Variant = { kind: 'page' } | ImageVariant

export const PAGE: Variant = { kind: 'page' }

/** Every variant that this release can produce. */
export const VARIANTS: Variant[] = [
  PAGE,
  ...IMAGE_WIDTHS.flatMap((width) => IMAGE_FORMATS.map((format) => imageVariant(width, format))),
]

/** The variant for the widest fixed width that fits in `width`, or else the narrowest. */
export function imageVariant(width: number, format: ImageFormat): ImageVariant {
  return { kind: 'image', width: IMAGE_WIDTHS.findLast((fixed) => fixed <= width) ?? IMAGE_WIDTHS[0], format }
}

/** A variant's name in records, keys, profiles and messages. */
export function variantName(variant: Variant = PAGE): string {
  return variant.kind === 'page' ? '' : `image:${variant.width}:${variant.format}`
}

/** Undefined for a variant of a later release. A node stores and serves those, but cannot produce them. */
export function parseVariant(name: string): Variant | undefined {
  return VARIANTS.find((variant) => variantName(variant) === name)
}
