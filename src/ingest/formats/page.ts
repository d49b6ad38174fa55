import { ENGINE_VERSION, isAdaptable } from '../../engine/version.ts'
import type { Format } from './format.ts'

/** HTML and plain text. */
export const page: Format = {
  variant: 'page',
  engine: ENGINE_VERSION,
  accepts: (mediaType, isAttachment) => isAdaptable(mediaType) && !isAttachment,
  async extract({ bytes = new Uint8Array(), url, contentType }, parsed) {
    const { segmentPage } = await import('../../engine/adapt.ts')
    return segmentPage(parsed ?? bytes, { url, contentType })
  },
}
