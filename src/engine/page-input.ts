import { W2mError } from '../model/errors.ts'
import { isAdaptable } from './version.ts'

/** After decompression. */
export const MAX_PAGE_BYTES = 20_000_000

/** The usual page is far below both. */
export const LARGE_BYTES = 2_000_000
const LARGE_MARKS = 50_000

/** Whether adapting may take over 50 MB or so. A short page can, if it is all tags or lines. */
export function isLargePage(bytes: Uint8Array): boolean {
  if (bytes.length > LARGE_BYTES) return true
  if (bytes.length < 2 * LARGE_MARKS) return false
  const source = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const isMany = (mark: string): boolean => {
    let count = 0
    const code = mark.charCodeAt(0)
    for (let at = source.indexOf(code); at >= 0 && count <= LARGE_MARKS; at = source.indexOf(code, at + 1))
      count++
    return count > LARGE_MARKS
  }
  return isMany('<') || isMany('\n')
}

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
