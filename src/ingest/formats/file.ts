import { ENGINE_VERSION } from '../../engine/version.ts'
import { mediaTypeOf } from '../../model/media-type.ts'
import { downloadNameOf } from '../../origin/download-name.ts'
import type { Format } from './format.ts'

/** Whatever no other format reads. It is not stored: its snapshot only says what it is. */
export const file: Format = {
  variant: 'page',
  engine: ENGINE_VERSION,
  accepts: () => true,
  extract: async ({ url, contentType, disposition, bytes, isTooLarge, size = bytes?.length }) => ({
    head: {
      url,
      engine: ENGINE_VERSION,
      kind: 'file',
      title: downloadNameOf({ url, headers: { 'content-disposition': disposition } }),
      language: '',
      direction: 'ltr',
      mediaType: mediaTypeOf(contentType),
      ...(size ? { size } : {}),
      ...(isTooLarge && { problem: 'too-large' }),
    },
    regions: [],
  }),
}
