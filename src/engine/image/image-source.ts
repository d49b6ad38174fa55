import { W2mError } from '../../model/errors.ts'

export const MAX_IMAGE_BYTES = 25_000_000
export const MAX_IMAGE_PIXELS = 100_000_000

export type SourceFormat = 'jpeg' | 'png' | 'gif' | 'webp' | 'avif' | 'svg'

/** An XML declaration, comments and a doctype with its entities may come before an SVG's root. */
const SNIFF_BYTES = 8192

const SIGNATURES: Array<[SourceFormat, RegExp]> = [
  ['jpeg', /^\xff\xd8\xff/],
  ['png', /^\x89PNG\r\n/],
  ['gif', /^GIF8[79]a/],
  ['webp', /^RIFF.{4}WEBP/s],
  ['avif', /^.{4}ftyp(?:.{4}){0,12}avi[fs]/s],
  ['svg', /^(?:\xef\xbb\xbf)?\s*(?=<)(?:(?!<html|<!doctype html).)*?<(?:\w+:)?svg[\s>]/is],
]

const OTHERS: Array<[name: string, RegExp]> = [
  ['empty', /^$/],
  ['a BMP file', /^BM/],
  ['an icon file', /^\0\0[^\0]\0/],
  ['a TIFF file', /^(?:II\*\0|MM\0\*)/],
  ['a web page', /^(?:\xef\xbb\xbf)?\s*</],
]

/**
 * Tells an image's format from its first bytes, as browsers do, since origins often mislabel it.
 * Whatever is refused here never reaches a native decoder.
 */
export function sourceFormatOf(bytes: Uint8Array): SourceFormat {
  if (bytes.length > MAX_IMAGE_BYTES) {
    throw new W2mError('too-large', `the image is larger than the limit of ${MAX_IMAGE_BYTES / 1e6} MB`)
  }
  const start = Buffer.from(bytes.subarray(0, SNIFF_BYTES)).toString('latin1')
  const [format] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? []
  if (format !== undefined) return format
  const [name = 'of an unknown kind'] = OTHERS.find(([, signature]) => signature.test(start)) ?? []
  throw new W2mError('bad-image', `the image is ${name}; JPEG, PNG, GIF, WebP, AVIF and SVG can be read`)
}
