import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import fc from 'fast-check'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { MAX_SCALED_BYTES, MAX_SCALED_HEIGHT, scaleImage } from '../../../src/engine/image/image.ts'
import { hasCode } from '../../../src/model/errors.ts'
import { tempFolder } from '../../support/folder.ts'
import { startOrigin } from '../../support/origin.ts'
import { blackPng, noise, photograph, pixelAt, solid, svg } from './sample-images.ts'

const scale = async (image, format = 'jpeg', width = 180) =>
  scaleImage({ bytes: image instanceof Uint8Array ? image : await image.toBuffer(), width, format })

function expectColour(actual, expected, tolerance = 12) {
  const distance = Math.max(...expected.map((value, index) => Math.abs(value - actual[index])))
  expect(distance, `${actual} is not near ${expected}`).toBeLessThanOrEqual(tolerance)
}

describe('size', () => {
  test.each(['jpeg', 'png', 'gif', 'webp', 'avif'])('a %s image is scaled in proportion', async (format) => {
    const image = await scale(photograph(400, 300).toFormat(format, { effort: 1 }))
    expect(image).toMatchObject({ width: 180, height: 135 })
    expect(await sharp(image.body).metadata()).toMatchObject({ width: 180, height: 135 })
  })

  test('a narrow image is not enlarged', async () => {
    expect(await scale(photograph(100, 50).jpeg())).toMatchObject({ width: 100, height: 50 })
    expect(await scale(svg('<circle r="9"/>', 24, 24))).toMatchObject({ width: 24, height: 24 })
  })

  test('a sliver keeps one row or column of pixels', async () => {
    expect(await scale(blackPng(20_000, 1))).toMatchObject({ width: 180, height: 1 })
    expect(await scale(blackPng(1, 40_000))).toMatchObject({ width: 1, height: MAX_SCALED_HEIGHT })
  })

  test.each(['webp', 'jpeg'])(
    'a very tall image is narrowed to fit %s, and keeps its foot',
    async (format) => {
      const foot = { input: await solid('blue', 200, 400).png().toBuffer(), gravity: 'south' }
      const image = await scale(solid('red', 200, 40_000).composite([foot]).png(), format)
      expect(image).toMatchObject({ width: 82, height: MAX_SCALED_HEIGHT })
      expectColour(await pixelAt(image.body, 0.5, 0.999), [0, 0, 255])
    },
  )

  test('an image that hardly compresses is narrowed until it fits a row', async () => {
    const image = await scale(noise(720, 3000).png({ compressionLevel: 0 }), 'webp', 720)
    expect(image.width).toBeLessThan(720)
    expect(image.body.length).toBeLessThanOrEqual(MAX_SCALED_BYTES)
  })
})

describe('looks', () => {
  // Where the stored top left corner is shown, for each EXIF orientation.
  const corners = { 1: [0, 0], 2: [1, 0], 3: [1, 1], 4: [0, 1], 5: [0, 0], 6: [1, 0], 7: [1, 1], 8: [0, 1] }
  test.each(Object.entries(corners))('orientation %s comes out upright', async (name, [right, low]) => {
    const orientation = Number(name)
    const marked = await sharp(
      svg('<rect width="400" height="200" fill="white"/><rect width="200" height="100" fill="red"/>'),
    )
      .png()
      .toBuffer()
    const image = await scale(sharp(marked).withMetadata({ orientation }).jpeg())
    expect(image).toMatchObject({ width: 180, height: orientation < 5 ? 90 : 360 })
    expectColour(await pixelAt(image.body, 0.25 + right / 2, 0.25 + low / 2), [255, 0, 0])
  })

  // The way to inks and back is not exact.
  test.each([
    ['p3', 6],
    ['cmyk', 16],
  ])('colours in a %s profile are turned into sRGB', async (profile, tolerance) => {
    const coloured = solid({ r: 200, g: 70, b: 60 }).removeAlpha().withIccProfile(profile)
    const image = await scale(coloured.jpeg({ quality: 100 }))
    expectColour(await pixelAt(image.body), [200, 70, 60], tolerance)
  })

  test('sixteen bits a channel and grey with alpha keep their shades', async () => {
    const deep = await scale(solid({ r: 200, g: 70, b: 60 }).toColourspace('rgb16').png())
    expectColour(await pixelAt(deep.body), [200, 70, 60, 255])
    const grey = await scale(solid({ r: 90, g: 90, b: 90, alpha: 0.5 }).toColourspace('b-w').png())
    expectColour(await pixelAt(grey.body), [90, 90, 90, 128])
  })

  test.each(['webp', 'jpeg'])('no metadata is left in %s', async (format) => {
    const tagged = await photograph()
      .withExif({ IFD0: { Artist: 'Secret Name' } })
      .withIccProfile('p3')
      .jpeg()
      .toBuffer()
    expect(tagged.includes('Secret Name')).toBe(true)
    const { body } = await scale(tagged, format)
    expect(Buffer.from(body).includes('Secret Name')).toBe(false)
    const { exif, icc, xmp } = await sharp(body).metadata()
    expect([exif, icc, xmp]).toEqual([undefined, undefined, undefined])
  })

  test('an animation gives its first frame', async () => {
    const frames = await Promise.all(['red', 'blue'].map((colour) => solid(colour).png().toBuffer()))
    const image = await scale(sharp(frames, { join: { animated: true } }).gif(), 'webp')
    expect(image).toMatchObject({ width: 180, height: 90 })
    expectColour(await pixelAt(image.body), [255, 0, 0])
  })
})

describe('format', () => {
  const drawing = svg(
    '<rect width="400" height="200" fill="white"/><path d="M20 20V180H380M20 150L380 30" fill="none" stroke="navy"/>',
  )

  test('a photograph becomes JPEG, even from a PNG with an unused alpha channel', async () => {
    expect((await scale(photograph().ensureAlpha().png())).mediaType).toBe('image/jpeg')
  })

  test('a photograph on a white ground is not taken for a drawing', async () => {
    const framed = photograph(400, 300).extend({
      top: 150,
      bottom: 150,
      left: 150,
      right: 150,
      background: 'white',
    })
    expect((await scale(framed.png())).mediaType).toBe('image/jpeg')
  })

  test('a drawing becomes PNG', async () => {
    expect((await scale(sharp(drawing).png())).mediaType).toBe('image/png')
  })

  test.each([
    ['jpeg', 'png'],
    ['webp', 'webp'],
  ])('transparency is kept for %s, as %s', async (format, sent) => {
    const image = await scale(sharp(svg('<circle cx="200" cy="100" r="80" fill="red"/>')).png(), format)
    expect(image.mediaType).toBe(`image/${sent}`)
    expect((await sharp(image.body).metadata()).format).toBe(sent)
    expect((await pixelAt(image.body, 0, 0))[3]).toBe(0)
    expectColour(await pixelAt(image.body), [255, 0, 0, 255])
  })

  test('the same image gives the same bytes', async () => {
    for (const source of [await photograph().png().toBuffer(), drawing]) {
      expect((await scale(source)).body).toEqual((await scale(source)).body)
    }
  })
})

describe('SVG', () => {
  test('it is found after a byte order mark, a declaration, a comment and a doctype', async () => {
    const prolog = '\ufeff<?xml version="1.0"?>\n<!-- made by a tool -->\n<!DOCTYPE svg>\n'
    const image = await scale(Buffer.from(prolog + svg('<rect width="400" height="200" fill="red"/>')))
    expectColour(await pixelAt(image.body), [255, 0, 0, 255])
  })

  test('it draws a picture that it holds, but none from a file or a server', async () => {
    const red = await solid('red').png().toBuffer()
    const folder = tempFolder({
      'red.png': red,
      'red.css': 'rect{fill:red}',
      'red.svg': svg('<rect id="r" width="400" height="200" fill="red"/>'),
    })
    const origin = await startOrigin({ '*': red })
    const centre = async (body) =>
      pixelAt((await scale(svg(`<rect width="400" height="200" fill="blue"/>${body}`))).body)
    const picture = (href) => `<image width="400" height="200" xlink:href="${href}"/>`

    expectColour(await centre(picture(`data:image/png;base64,${red.toString('base64')}`)), [255, 0, 0])
    for (const base of [origin.url('/'), join(folder, '/'), `${pathToFileURL(folder)}/`]) {
      for (const body of [
        picture(`${base}red.png`),
        `<use xlink:href="${base}red.svg#r"/>`,
        `<style>@import url(${base}red.css);</style>`,
        `<include xmlns="http://www.w3.org/2001/XInclude" href="${base}red.svg"><fallback/></include>`,
      ]) {
        expectColour(await centre(body), [0, 0, 255])
      }
    }
    expect(origin.count()).toBe(0)
    await origin.stop()
  })

  test('an external entity is not read', async () => {
    const file = pathToFileURL(
      join(tempFolder({ 'part.xml': '<rect width="400" height="200" fill="red"/>' }), 'part.xml'),
    )
    const source = `<!DOCTYPE svg [<!ENTITY part SYSTEM "${file}">]>${svg('&part;')}`
    await expect(scale(Buffer.from(source))).rejects.toMatchObject({ code: 'bad-image' })
  })
})

describe('bad input', () => {
  test.each([
    ['', 'is empty'],
    ['<!doctype html><html><svg></svg>Please log in', 'is a web page'],
    ['BM......', 'is a BMP file'],
    ['%PDF-1.7', 'of an unknown kind'],
    ['GIF89a', 'damaged'],
    ['<svg><g>', 'damaged'],
  ])('%j is refused: %s', async (text, cause) => {
    await expect(scale(Buffer.from(text))).rejects.toMatchObject({
      code: 'bad-image',
      message: expect.stringContaining(cause),
    })
  })

  test.each(['jpeg', 'png', 'webp'])('half a %s file is refused', async (format) => {
    const whole = await photograph().toFormat(format).toBuffer()
    await expect(scale(whole.subarray(0, whole.length / 2))).rejects.toMatchObject({ code: 'bad-image' })
  })

  test.each([false, true])(
    'a JPEG that lacks only its end marker is read (progressive: %s)',
    async (progressive) => {
      const whole = await photograph(400, 300).jpeg({ progressive }).toBuffer()
      expect(await scale(whole.subarray(0, -2))).toEqual(await scale(whole))
    },
  )

  test('too many pixels are refused from the header alone, and too many bytes unread', async () => {
    await expect(scale(blackPng(10_001, 10_000).subarray(0, 200))).rejects.toMatchObject({
      code: 'too-large',
      message: expect.stringContaining('100 megapixels'),
    })
    await expect(scale(new Uint8Array(25_000_001))).rejects.toMatchObject({
      code: 'too-large',
      message: expect.stringContaining('25 MB'),
    })
  })

  test('a damaged file gives a picture or a named refusal', async () => {
    const files = await Promise.all(
      ['jpeg', 'png', 'gif', 'webp'].map((format) => photograph(24, 24).toFormat(format).toBuffer()),
    )
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 })
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...files), damage, async (file, changes) => {
        const bytes = Buffer.from(file)
        for (const [at, value] of changes) bytes[at % bytes.length] = value
        return scale(bytes).then(
          ({ width }) => width <= 180,
          (error) => hasCode(error, 'bad-image', 'too-large'),
        )
      }),
      { seed: 1, numRuns: 100 },
    )
  })
})
