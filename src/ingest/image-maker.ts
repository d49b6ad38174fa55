import { MAX_IMAGE_BYTES } from '../engine/image/image-source.ts'
import { IMAGE_WIDTHS, type ImageFormat, imageVariant, type Maker } from '../model/page.ts'
import { errorForStatus } from '../origin/origins.ts'
import type { Parts } from '../retrieval/parts.ts'
import { task } from '../workers/workers.ts'
import type { scale, snapshotImage } from './image-tasks.ts'
import { factsOf, unchanged } from './revalidation.ts'

/** AVIF is read but not asked for, since it is the slowest to decode. */
const ACCEPT_IMAGES = 'image/webp,image/jpeg,image/png,image/*;q=0.8,*/*;q=0.5'

const snapshotTask = task<typeof snapshotImage>(import.meta.url, './image-tasks', 'snapshotImage')

/**
 * Scales bytes that the caller already has, to any width.
 *
 * @example await workers.run(scaleImageTask, { bytes, width: 240, format: 'jpeg', onlyIfWider: true })
 */
export const scaleImageTask = task<typeof scale>(import.meta.url, './image-tasks', 'scale')

/** Lets the node make every fixed width in both formats. */
export function registerImageMakers(parts: Pick<Parts, 'pages' | 'origins' | 'workers'>): void {
  for (const width of IMAGE_WIDTHS) {
    for (const format of ['webp', 'jpeg'] as const) {
      parts.pages.register(imageVariant(width, format), imageMaker(parts, width, format))
    }
  }
}

function imageMaker(
  { origins, workers }: Pick<Parts, 'origins' | 'workers'>,
  width: number,
  format: ImageFormat,
): Maker {
  return async ({ url, previous, background, signal }) => {
    const fetched = await origins.get(url, {
      signal,
      previous,
      accept: ACCEPT_IMAGES,
      maxBytes: MAX_IMAGE_BYTES,
    })
    const confirmed = unchanged(fetched, previous)
    if (confirmed) return confirmed
    if (fetched.status >= 300 || fetched.body === undefined) throw errorForStatus(fetched)
    const job = { url: fetched.url, bytes: fetched.body, width, format }
    return { ...factsOf(fetched), snapshot: await workers.run(snapshotTask, job, { signal, background }) }
  }
}
