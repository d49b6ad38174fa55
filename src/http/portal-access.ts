import type { IncomingMessage } from 'node:http'
import { isIP, type Socket } from 'node:net'
import ipaddr from 'ipaddr.js'
import { W2mError } from '../model/errors.ts'

export interface AccessSettings {
  portalHost: string[]
  allowOrigin: string[]
  sites?: string | undefined
}

/** No stranger's DNS server answers for these, so no page can point one at the reader's own network. */
const LOCAL_NAME = /(^|\.)localhost$|\.local$/
/** Reserved for private networks (RFC 8375, and ICANN for `.internal`), so a page there is not a public one. */
const PRIVATE_NAME = /\.(home\.arpa|internal)$/

/**
 * Decides who may use the portal. A browser can reach addresses that the pages in it should not, in two
 * ways: a page points its own name at the portal (DNS rebinding), or asks it across origins.
 */
export class PortalAccess {
  readonly #isPublic = new WeakMap<Socket, boolean>()

  constructor(private readonly settings: AccessSettings) {}

  /** `host` is the name that was asked for: in lower case, and without its port. */
  refusalOf(request: IncomingMessage, host: string): W2mError | undefined {
    const { portalHost, sites } = this.settings
    const isListed = portalHost.includes(host)
    if (sites !== undefined && !isListed) {
      return refusal(`this node has no site named "${host}", and has a portal only under --portal-host`)
    }
    if (this.#cameToPublicAddress(request.socket)) return undefined
    if (!isListed && host !== '' && !isAddress(host) && !LOCAL_NAME.test(host)) {
      return refusal(`this portal does not answer as "${host}". If it should, start it with --portal-host`)
    }
    const origin = askingOriginOf(request)
    if (origin === undefined || request.url === '/client.js' || this.#mayRead(origin, host)) return undefined
    return refusal(
      `pages of ${origin} may not read from this portal. To let them, start it with --allow-origin`,
    )
  }

  #mayRead(origin: string, portalName: string): boolean {
    const { allowOrigin, portalHost } = this.settings
    if (allowOrigin.includes(origin) || allowOrigin.includes('*')) return true
    if (!URL.canParse(origin)) return false
    const { hostname } = new URL(origin)
    if (hostname === portalName || portalHost.includes(hostname)) return true
    return isAddress(hostname) ? isNearby(hostname) : LOCAL_NAME.test(hostname) || PRIVATE_NAME.test(hostname)
  }

  /** Asked of each connection, since a portal on every interface has addresses of both kinds. */
  #cameToPublicAddress(socket: Socket): boolean {
    let isPublic = this.#isPublic.get(socket)
    if (isPublic === undefined) {
      isPublic = ipaddr.process(socket.localAddress ?? '0.0.0.0').range() === 'unicast'
      this.#isPublic.set(socket, isPublic)
    }
    return isPublic
  }
}

/** The origin of the page that reads, or "null" if it hides that. A followed link or a program has none. */
function askingOriginOf({ method, headers }: IncomingMessage): string | undefined {
  // A form's answer goes to the reader, and the portal's own forms say "null", as they send no referrer.
  if (method === 'POST') return undefined
  if (headers.origin !== undefined) return headers.origin
  // An embedded picture has no `Origin`, yet shows the page that it exists, and its size.
  if (headers['sec-fetch-site'] !== 'cross-site' || headers['sec-fetch-mode'] !== 'no-cors') return undefined
  const { referer = '' } = headers
  return URL.canParse(referer) ? new URL(referer).origin : 'null'
}

function isAddress(host: string): boolean {
  return isIP(withoutBrackets(host)) !== 0
}

function isNearby(address: string): boolean {
  const range = ipaddr.process(withoutBrackets(address)).range()
  return ['loopback', 'private', 'linkLocal', 'uniqueLocal', 'carrierGradeNat'].includes(range)
}

function withoutBrackets(host: string): string {
  return host.startsWith('[') ? host.slice(1, -1) : host
}

function refusal(message: string): W2mError {
  return new W2mError('refused-host', message)
}
