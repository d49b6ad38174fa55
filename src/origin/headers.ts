import type { IncomingHttpHeaders } from 'node:http'
import { parseRefresh, type Refresh } from '../model/refresh.ts'

/** Names are in lower case. Only `set-cookie` is a list. */
export type OriginHeaders = IncomingHttpHeaders

/** Where one of these is repeated, the first counts: joined by a comma, none would parse. */
const SINGLE = new Set(
  'age content-disposition content-length date etag expires last-modified location refresh retry-after'.split(
    ' ',
  ),
)

const MAX_RETRY_AFTER_SECONDS = 24 * 3600

export function foldHeaders(received: Record<string, string | string[] | undefined>): OriginHeaders {
  const headers: OriginHeaders = {}
  for (const [name, value] of Object.entries(received)) {
    if (value === undefined) continue
    if (name === 'set-cookie') headers[name] = [value].flat()
    else if (typeof value === 'string') headers[name] = value
    else if (name === 'content-type') headers[name] = value.at(-1)
    else headers[name] = SINGLE.has(name) ? value[0] : value.join(', ')
  }
  return headers
}

/** Reads either form of RFC 9110 section 10.2.3. A date counts from the origin's own clock. */
export function retryAfterOf(headers: OriginHeaders, now: number): number | undefined {
  const text = headers['retry-after']?.trim()
  if (!text) return undefined
  const sent = Date.parse(headers.date ?? '') || now
  const seconds = /^-?[\d.]+$/.test(text) ? Number(text) : (Date.parse(text) - sent) / 1000
  return Number.isNaN(seconds)
    ? undefined
    : Math.min(Math.max(0, Math.ceil(seconds)), MAX_RETRY_AFTER_SECONDS)
}

export function locationOf(headers: OriginHeaders): string | undefined {
  return escapeRawBytes(headers.location)
}

export function refreshOf(headers: OriginHeaders): Refresh | undefined {
  return parseRefresh(escapeRawBytes(headers.refresh as string | undefined))
}

/** Header values arrive as one character a byte. Raw bytes in an address go back as they came. */
function escapeRawBytes(value: string | undefined): string | undefined {
  return value?.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`)
}
