import { STATUS_CODES } from 'node:http'
import { messageOf, W2mError } from '../model/errors.ts'

const CAUSES: Record<string, string> = {
  ENOTFOUND: 'no host has that name',
  EAI_AGAIN: 'its name could not be looked up; the node may be offline',
  ECONNREFUSED: 'it refused the connection',
  ECONNRESET: 'it broke the connection off',
  EPIPE: 'it broke the connection off',
  UND_ERR_SOCKET: 'it broke the connection off',
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: 'its answer was cut short',
  UND_ERR_HEADERS_OVERFLOW: 'the headers of its answer are too large',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
}

/** Words what went wrong between the node and an origin. */
export function transportError(error: unknown, host: string, timeoutSeconds: number): W2mError {
  if (error instanceof W2mError) return error
  const { code = '', name } = error as NodeJS.ErrnoException
  if (code === 'UND_ERR_CONNECT_TIMEOUT' || code === 'ETIMEDOUT') {
    return new W2mError('origin-timeout', `${host} timed out: no connection could be made`, { cause: error })
  }
  if (code.endsWith('_TIMEOUT')) return timeoutError(host, timeoutSeconds)
  let cause = CAUSES[code] ?? (messageOf(error) || code)
  if (name === 'HTTPParserError') cause = 'its answer is not valid HTTP'
  else if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID') cause = outOfDate(code)
  else if (/CERT|SIGNATURE/.test(code)) cause = `its certificate is not valid (${code})`
  else if (/^ERR_(SSL|TLS)/.test(code)) cause = 'no secure connection could be made; it may speak only http'
  return new W2mError('origin-unreachable', `${host} could not be read: ${cause}`, { cause: error })
}

/** A box without a battery starts in 1970, so the fault may be the node's own. */
function outOfDate(code: string): string {
  const state = code === 'CERT_HAS_EXPIRED' ? 'has expired' : 'is not valid yet'
  const time = new Date().toISOString().slice(0, 16).replace('T', ' ')
  return `its certificate ${state} by the clock of the node that fetched it, which says ${time} UTC; if that is wrong, set the clock (${code})`
}

export function timeoutError(host: string, timeoutSeconds: number): W2mError {
  return new W2mError('origin-timeout', `${host} timed out: the limit for a fetch is ${timeoutSeconds} s`)
}

/** The error for an answer whose status is not a success. */
export function errorForStatus(answer: {
  url: string
  status: number
  retryAfterSeconds?: number | undefined
}): W2mError {
  const { status, retryAfterSeconds } = answer
  const said = `${new URL(answer.url).host} answered ${status} ${STATUS_CODES[status] ?? ''}`.trim()
  const details = { originStatus: status, retryAfterSeconds }
  if (status === 404 || status === 410) return new W2mError('origin-not-found', said, details)
  if (status !== 429 && status !== 503) return new W2mError('origin-error', said, details)
  const wait = retryAfterSeconds === undefined ? '' : `, and asks for a pause of ${retryAfterSeconds} s`
  return new W2mError('origin-busy', said + wait, details)
}
