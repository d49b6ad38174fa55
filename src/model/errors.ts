/** Every cause that w2m names, with the HTTP status that fits it. Codes are public: add, never rename. */
const STATUS = {
  'bad-request': 400,
  'bad-url': 400,
  'bad-block-id': 400,
  /** A setting, or a site, job or scenario file, is wrong. */
  'bad-settings': 400,
  'bad-file': 400,
  'refused-address': 403,
  'refused-host': 403,
  'not-found': 404,
  'origin-not-found': 404,
  'method-not-allowed': 405,
  'too-large': 413,
  'url-too-long': 414,
  'bad-image': 415,
  'rate-limited': 429,
  internal: 500,
  'store-failed': 500,
  'adapt-failed': 500,
  'port-busy': 500,
  /** Another process has the data folder or crawl database. */
  'in-use': 500,
  'origin-unreachable': 502,
  'origin-error': 502,
  'redirect-loop': 502,
  'bad-encoding': 502,
  'bot-check': 502,
  'needs-script': 502,
  /** A peer sent something malformed, or something that fails its digest or signature. */
  'bad-message': 502,
  /** A record is signed by a peer that the reader does not trust. */
  untrusted: 502,
  'peer-unreachable': 502,
  /** The dates of an origin's certificate do not fit a clock that is in doubt. */
  'wrong-clock': 502,
  'origin-busy': 503,
  'no-fetcher': 503,
  /** Only between peers: this one could not connect to the origin, which another still may. */
  'no-uplink': 503,
  /** A peer does not do what was asked of it, or not for this caller. */
  declined: 503,
  overloaded: 503,
  'quota-exceeded': 503,
  'origin-timeout': 504,
  'adapt-timeout': 504,
  'store-full': 507,
} as const

export type ErrorCode = keyof typeof STATUS

export interface ErrorDetails {
  retryAfterSeconds?: number | undefined
  /** What the origin answered, where that is the cause. */
  originStatus?: number | undefined
  /** The copy that a reader can still choose to see, where the origin refuses the page. */
  lastCopy?: string | undefined
  cause?: unknown
}

/** An error as it crosses a thread or the wire. */
export interface PlainError {
  code: string
  message: string
  retryAfterSeconds?: number | undefined
  originStatus?: number | undefined
}

/** The one error type. Its message names the thing, the cause and, where there is one, the mend. */
export class W2mError extends Error {
  override readonly name = 'W2mError'
  readonly code: ErrorCode
  readonly retryAfterSeconds: number | undefined
  readonly originStatus: number | undefined
  readonly lastCopy: string | undefined

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause })
    this.code = code
    this.retryAfterSeconds = details.retryAfterSeconds
    this.originStatus = details.originStatus
    this.lastCopy = details.lastCopy
  }

  get status(): number {
    return STATUS[this.code]
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is W2mError {
  return error instanceof W2mError && codes.includes(error.code)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function toPlainError(error: unknown): PlainError {
  if (!(error instanceof W2mError)) return { code: 'internal', message: messageOf(error) }
  const { code, message, retryAfterSeconds, originStatus } = error
  return { code, message, retryAfterSeconds, originStatus }
}

/** A code from a later version becomes `internal`, and keeps its message. */
export function fromPlainError({ code, message, retryAfterSeconds, originStatus }: PlainError): W2mError {
  const known = typeof STATUS[code as ErrorCode] === 'number' ? (code as ErrorCode) : 'internal'
  return new W2mError(known, message, { retryAfterSeconds, originStatus })
}
