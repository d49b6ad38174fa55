// Bytes, fidelity, time and memory of image scaling, beside sharp's defaults.
// Usage: npx tsx bench/images.ts FOLDER [ROUNDS]
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { scaleImage } from '../src/engine/image/image.ts'
import { scaleImageTask } from '../src/ingest/pipeline.ts'
import { Workers } from '../src/workers/workers.ts'

const TARGET_SAVING = 0.95

const [folder, rounds = '100'] = process.argv.slice(2)
if (folder === undefined) {
  console.error('Usage: npx tsx bench/images.ts FOLDER [ROUNDS]')
  process.exit(2)
}
const images = readdirSync(folder)
  .filter((name) => /\.(?:jpe?g|png|gif|webp)$/i.test(name))
  .map((name) => ({ name, bytes: readFileSync(join(folder, name)) }))
const sourceBytes = sum(images.map(({ bytes }) => bytes.length))

const shrunk = (bytes: Uint8Array, width: number) =>
  sharp(bytes).autoOrient().resize({ width, withoutEnlargement: true }).flatten({ background: 'white' })

type Scaler = (bytes: Uint8Array, width: number) => Promise<Uint8Array>

const SCALERS = {
  'w2m, no WebP': async (bytes, width) => (await scaleImage({ bytes, width, format: 'jpeg' })).body,
  'w2m, WebP': async (bytes, width) => (await scaleImage({ bytes, width, format: 'webp' })).body,
  "sharp's default JPEG": (bytes, width) => shrunk(bytes, width).jpeg().toBuffer(),
} satisfies Record<string, Scaler>

/** Peak signal-to-noise ratio of the luminance, against the scaled picture before any encoding. */
async function fidelity(source: Uint8Array, result: Uint8Array, width: number): Promise<number> {
  const greyOf = async (bytes: Uint8Array): Promise<Buffer> =>
    sharp(await shrunk(bytes, width).png().toBuffer())
      .greyscale()
      .raw()
      .toBuffer()
  const [ideal, actual] = [await greyOf(source), await greyOf(result)]
  const error =
    ideal.reduce((total, value, at) => total + (value - actual.readUInt8(at)) ** 2, 0) / ideal.length
  return 10 * Math.log10(255 ** 2 / error)
}

async function measure(scale: Scaler, width: number) {
  const results = []
  for (const { name, bytes } of images) {
    const started = process.cpuUsage()
    const result = await scale(bytes, width)
    const { user, system } = process.cpuUsage(started)
    const ms = (user + system) / 1000
    results.push({
      name,
      from: bytes.length,
      to: result.length,
      ms,
      decibels: await fidelity(bytes, result, width),
    })
  }
  return results
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0)
}

function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b)
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1)
  return sum(middle) / middle.length
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`

const smallest = await measure(SCALERS['w2m, no WebP'], 180)
console.log('Each image at 180 px, without WebP')
console.table(smallest.map(({ name, from, to }) => ({ name, from, to, fewer: percent(1 - to / from) })))

const rows = []
for (const width of [180, 720]) {
  for (const [scaler, scale] of Object.entries(SCALERS)) {
    const results = await measure(scale, width)
    const bytes = sum(results.map(({ to }) => to))
    rows.push({
      width,
      scaler,
      bytes,
      fewer: percent(1 - bytes / sourceBytes),
      'median PSNR': median(results.map(({ decibels }) => decibels)).toFixed(1),
      'median CPU ms': median(results.map(({ ms }) => ms)).toFixed(0),
    })
  }
}
console.log(`All ${images.length} images, ${sourceBytes} bytes`)
console.table(rows)

console.log("Resident memory while a node's two workers scale them over and over, at 180 and 360 px")
const workers = new Workers(2)
for (let round = 1; round <= Number(rounds); round++) {
  const format = round % 2 === 0 ? 'webp' : 'jpeg'
  const width = round % 4 < 2 ? 180 : 360
  await Promise.all(images.map(({ bytes }) => workers.run(scaleImageTask, { bytes, width, format })))
  if (round % Math.ceil(Number(rounds) / 5) === 0) {
    console.log(`  after ${round * images.length} images: ${Math.round(process.memoryUsage.rss() / 1e6)} MB`)
  }
}
await workers.stop()

const saving = 1 - sum(smallest.map(({ to }) => to)) / sourceBytes
console.log(
  `Target: ${percent(TARGET_SAVING)} fewer bytes at 180 px without WebP. Measured: ${percent(saving)}.`,
)
process.exitCode = saving >= TARGET_SAVING ? 0 : 1
