import type { IncomingMessage } from 'node:http'
import type { Visit } from '../../../http/handler.ts'
import { looksProxied } from '../../../http/visit.ts'
import type { Entrance } from '../addresses.ts'

/**
 * The address that the visitor used. A TLS proxy that `--trusted-proxy` does not name may stand in front, so any sign
 * of https counts: a visitor who forges one gets only links that do not work.
 */
export function entranceOf(request: IncomingMessage, visit: Visit, domain: string): Entrance {
  const { host = '', 'x-forwarded-proto': forwarded } = request.headers
  const isHttps = visit.scheme === 'https' || forwarded === 'https' || cameFromHttps(request)
  return { scheme: isHttps ? 'https' : 'http', domain, port: /:\d{1,5}$/.exec(host)?.[0] ?? '' }
}

/** Whether the visitor's connection is known to be plain HTTP. The absence of signs of https is not enough. */
export function isSurelyPlain(request: IncomingMessage, { scheme, port }: Entrance): boolean {
  const { headers, socket } = request
  // Browsers send `Sec-Fetch-Site` only where they also take a `Secure` cookie.
  if (scheme === 'https' || headers['sec-fetch-site'] !== undefined) return false
  if (headers['x-forwarded-proto'] !== undefined) return headers['x-forwarded-proto'] === 'http'
  const isOwnPort = port === '' ? socket.localPort === 80 : port === `:${socket.localPort}`
  // A forwarded port hides the first sign, and a form's `Origin` then gives the second.
  return (isOwnPort && !looksProxied(request)) || headers.origin === `http://${headers.host}`
}

/** The browser says that it was on an https page of this very host. */
function cameFromHttps({ headers: { host, origin, referer } }: IncomingMessage): boolean {
  return origin === `https://${host}` || referer?.startsWith(`https://${host}/`) === true
}
