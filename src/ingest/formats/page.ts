import { ENGINE_VERSION, isAdaptable } from '../../engine/version.ts'
import { saysNoArchive } from '../../origin/crawling/directives.ts'
import type { Format } from './format.ts'

/** HTML and plain text. */
export const page: Format = {
  variant: 'page',
  engine: ENGINE_VERSION,
  accepts: (mediaType, isAttachment) => isAdaptable(mediaType) && !isAttachment,
  async extract({ bytes = new Uint8Array(), url, contentType }, parsed) {
    const { segmentPage } = await import('../../engine/adapt.ts')
    const { parsePage } = await import('../../engine/parse/parse.ts')
    const tree = parsed ?? parsePage(bytes, { url, contentType, inParts: true })
    const remark = saysNoArchive('', tree) && { isNoArchive: true }
    return { ...segmentPage(tree, { url, contentType }), ...remark }
  },
}
