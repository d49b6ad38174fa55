import { spawnSync } from 'node:child_process'
import { extname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { deserialize, serialize } from 'node:v8'
import {
  type ImageRequest,
  MAX_SCALED_BYTES,
  measureImage,
  type ScaledImage,
  scaleImage,
} from '../engine/image/image.ts'
import { sourceFormatOf } from '../engine/image/image-source.ts'
import { fromPlainError, type PlainError, W2mError } from '../model/errors.ts'

// These run in workers. The main thread imports this file's types only, so that it never loads sharp.

/**
 * Larger images are scaled in a child process, since the C heap never gives back what a decoder frees. With 16
 * megapixels allowed here, two workers grew a node by 375 MB.
 */
const MAX_INLINE_PIXELS = 4_000_000
/** A baseline JPEG is shrunk row by row as it is decoded, so a camera's photograph needs no process. */
const MAX_INLINE_JPEG_PIXELS = 25_000_000

/** Below the worker's own limit, so that the process is always ended and reaped first. */
const PROCESS_TIMEOUT_MS = 15_000

export interface ImageJob extends ImageRequest {
  /** Gives nothing for an SVG, or an image no wider than `width`, so that the caller sends the original. */
  onlyIfWider?: boolean
  /** Default 15 s. Only SVG and very large images can take that long. */
  timeoutMs?: number
}

export type ImageOutcome = { image: ScaledImage } | { error: PlainError }

export async function scale(job: ImageJob): Promise<ScaledImage | undefined> {
  // A few bytes of SVG can ask for hours of drawing, and native code cannot be ended with its thread.
  const format = sourceFormatOf(job.bytes)
  if (format === 'svg') return job.onlyIfWider ? undefined : scaleInChildProcess(job)
  const { width, height, isProgressive } = await measureImage(job.bytes)
  if (job.onlyIfWider && width <= job.width) return undefined
  const maxPixels = format === 'jpeg' && !isProgressive ? MAX_INLINE_JPEG_PIXELS : MAX_INLINE_PIXELS
  return width * height > maxPixels ? scaleInChildProcess(job) : scaleImage(job)
}

function scaleInChildProcess({ timeoutMs = PROCESS_TIMEOUT_MS, ...request }: ImageJob): ScaledImage {
  const extension = extname(import.meta.url)
  const loader = extension === '.ts' ? ['--import', import.meta.resolve('tsx')] : []
  const entry = fileURLToPath(new URL(`./image-process${extension}`, import.meta.url))
  const { status, error, stdout } = spawnSync(process.execPath, [...loader, entry], {
    input: serialize(request),
    stdio: ['pipe', 'pipe', 'ignore'],
    maxBuffer: 2 * MAX_SCALED_BYTES,
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
    windowsHide: true,
  })
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ETIMEDOUT') {
    throw new W2mError(
      'adapt-timeout',
      `drawing the image took longer than the limit of ${timeoutMs / 1000} s`,
    )
  }
  if (status !== 0) throw new W2mError('bad-image', 'the image needs too much memory, or its decoder crashed')
  const outcome: ImageOutcome = deserialize(stdout)
  if ('error' in outcome) throw fromPlainError(outcome.error)
  return outcome.image
}
