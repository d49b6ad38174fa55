import { ENGINE_VERSION } from '../../engine/version.ts'
import { PDF_TYPE } from '../../model/media-type.ts'
import { file } from './file.ts'
import type { Format } from './format.ts'

const ENGINE = `pdf-1.${ENGINE_VERSION}`

/** A PDF's text, reflowed. One that cannot be read is a file, which says why. */
export const pdf: Format = {
  variant: 'page',
  engine: ENGINE,
  accepts: (mediaType) => /^application\/(?:x-)?pdf$/.test(mediaType),
  signature: /^(?:\xef\xbb\xbf)?\s*%PDF-\d/,
  async extract(resource) {
    const { bytes, url } = resource
    const original = await file.extract({
      ...resource,
      contentType: PDF_TYPE,
      size: bytes?.length ?? resource.size,
    })
    if (bytes === undefined) return original
    const { readInChildProcess } = await import('./pdf/run.ts')
    const { document, problem, isOutOfTime } = await readInChildProcess({ bytes, url })
    // A busy moment must not decide for good. No format has this engine, so the file is read anew next time.
    const engine = isOutOfTime ? `${ENGINE}-unfinished` : ENGINE
    const head = { ...original.head, engine, ...(problem && { problem }) }
    if (document === undefined) return { head, regions: [] }

    const { languageOfHtml } = await import('./language.ts')
    const { regions, author, language } = document
    const title = document.title || head.title
    return {
      head: { ...head, kind: 'page', title, ...languageOfHtml(regions, language), ...(author && { author }) },
      regions: regions.map((region) => ({
        ...region,
        label: region.label || (region.role === 'main' ? title : ''),
      })),
    }
  },
}
