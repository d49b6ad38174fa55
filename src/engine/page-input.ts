import { W2mError } from '../model/errors.ts'
import { isAdaptable } from './version.ts'

/** After decompression. */
export const MAX_PAGE_BYTES = 20_000_000

/** Refuses a page that did not come through `Origins`, where a node would have refused it there. */
export function checkPageInput(input: Uint8Array | string, contentType = ''): void {
  if (Buffer.byteLength(input) > MAX_PAGE_BYTES) {
    throw new W2mError('too-large', `the page is larger than the limit of ${MAX_PAGE_BYTES / 1e6} MB`)
  }
  if (!isAdaptable(contentType)) {
    throw new W2mError(
      'bad-file',
      `only HTML, plain text, feeds and PDFs can be adapted, not ${JSON.stringify(contentType)}`,
    )
  }
}
