export { LARGE_BYTES, MAX_PAGE_BYTES } from '../engine/page-input.ts'

export const MAX_FILE_BYTES = 100_000_000

/** How much of a body is looked at to tell its format. */
export const SNIFF_BYTES = 1024
