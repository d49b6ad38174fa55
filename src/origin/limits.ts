export { MAX_PAGE_BYTES } from '../engine/page-input.ts'

export const MAX_FILE_BYTES = 100_000_000
