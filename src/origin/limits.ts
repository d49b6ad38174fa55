/** After decompression. The same limit holds for the bytes on the wire. */
export const MAX_PAGE_BYTES = 20_000_000
export const MAX_FILE_BYTES = 100_000_000
export const MAX_REDIRECTS = 10
export const FETCH_TIMEOUT_SECONDS = 30
