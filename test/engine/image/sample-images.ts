import { createCipheriv } from 'node:crypto'
import { crc32, deflateSync } from 'node:zlib'
import sharp from 'sharp'

export const svg = (body, width = 400, height = 200) =>
  Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="${width}" height="${height}">${body}</svg>`,
  )

export const solid = (background, width = 400, height = 200) =>
  sharp({ create: { width, height, channels: 4, background } })

/** The same random pixels on every run. */
export function noise(width, height) {
  const data = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(
    Buffer.alloc(width * height * 3),
  )
  return sharp(data, { raw: { width, height, channels: 3 } })
}

/** Soft shapes with no flat area, as a camera gives. */
export const photograph = (width = 800, height = 600) => noise(40, 30).resize(width, height, { fit: 'fill' })

/** Red, green, blue and alpha at a place given in shares of the width and height. */
export async function pixelAt(bytes, across = 0.5, down = 0.5) {
  const { data, info } = await sharp(bytes)
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true })
  const at = 4 * (Math.floor(down * info.height) * info.width + Math.floor(across * info.width))
  return [...data.subarray(at, at + 4)]
}

/** A black PNG of one bit a pixel, which is tiny at any size. */
export function blackPng(width, height) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex')
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data])
    return Buffer.concat([number(data.length), body, number(crc32(body))])
  }
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.from([1, 0, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.alloc((1 + Math.ceil(width / 8)) * height))),
    chunk('IEND', Buffer.alloc(0)),
  ])
}
