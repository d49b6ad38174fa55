import { isIPv6, type LookupFunction, type Socket } from 'node:net'
import { Agent, buildConnector, type Dispatcher } from 'undici'
import type { W2mError } from '../model/errors.ts'
import { guardedLookup, type Lookup, literalAddress, passingAddresses } from './address-guard.ts'
import { MAX_HEADER_BYTES } from './answer-head.ts'
import type { UpstreamProxy } from './proxy/settings.ts'
import { checkForwarded, openTunnel, proxyDialer } from './proxy/tunnel.ts'
import { isIdleClose, lenientConnector } from './sockets.ts'

/** Node gives up on all but a host's last address after 250 ms, which is less than a slow link's round trip. */
const ADDRESS_ATTEMPT_MS = 2500

/** Connecting gives up before the fetch does, so that the error tells a lost uplink from a slow origin. */
const MAX_CONNECT_MS = 10_000

const PLAIN_TUNNEL_MEND =
  '; if it allows no tunnel to a plain http site, and keeps its own network out of reach, use --proxy-resolves'

export interface Route {
  /** Names the sockets that this route shares. */
  name: string
  refuse(hostname: string, address: string): W2mError | undefined
  proxy?: UpstreamProxy | undefined
  /** Names go to the proxy as they are, with no look-up here. */
  proxyResolves?: boolean
}

type Request = Dispatcher.RequestOptions & { origin: string; headers: Record<string, unknown> }

/** The only sockets that go to origins, directly or through a proxy. */
export class Pools {
  readonly #agents = new Map<string, Agent>()
  readonly #connectMs: number

  constructor(
    private readonly lookup: Lookup,
    private readonly timeoutMs: number,
  ) {
    this.#connectMs = Math.min(MAX_CONNECT_MS, 0.8 * timeoutMs)
  }

  /** Only a request that may be sent twice uses a kept socket, which the origin may have closed. */
  async send(route: Route, given: Request, isRepeatable: boolean): Promise<Dispatcher.ResponseData> {
    const forwarder = route.proxyResolves && given.origin.startsWith('http:') ? route.proxy : undefined
    const request = forwarder
      ? { ...given, path: given.origin + given.path, headers: { ...given.headers, ...forwarder.headers } }
      : given
    const sendBy = (keepsSockets: boolean) => this.#agent(route, keepsSockets).request(request as Request)
    // RFC 9112 section 9.3.1. The other kept sockets may be closed too, so the second try opens its own.
    const response = await sendBy(isRepeatable).catch((error) => {
      if (!isRepeatable || !isIdleClose(error)) throw error
      return sendBy(false)
    })
    if (forwarder) checkForwarded(forwarder, response)
    return response
  }

  async stop(): Promise<void> {
    await Promise.all(Array.from(this.#agents.values(), (agent) => agent.destroy()))
  }

  #agent(route: Route, keepsSockets: boolean): Agent {
    const key = `${route.name} ${keepsSockets}`
    const agent =
      this.#agents.get(key) ??
      new Agent({
        headersTimeout: this.timeoutMs,
        bodyTimeout: this.timeoutMs,
        maxHeaderSize: MAX_HEADER_BYTES,
        connect: lenientConnector(
          route.proxy
            ? this.#through(route.proxy, route)
            : this.#direct(guardedLookup(this.lookup, route.refuse)),
          keepsSockets,
        ),
      })
    this.#agents.set(key, agent)
    return agent
  }

  #direct(lookup: LookupFunction): buildConnector.connector {
    return buildConnector({
      timeout: this.#connectMs,
      autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
      lookup,
    })
  }

  #through(proxy: UpstreamProxy, route: Route): buildConnector.connector {
    const timeout = this.#connectMs
    const dial = proxyDialer(proxy, timeout)
    const secure = buildConnector({ timeout })
    const open = async ({ protocol, hostname, port }: buildConnector.Options): Promise<Socket> => {
      const isSecure = protocol === 'https:'
      if (route.proxyResolves && !isSecure) return dial()
      const host = route.proxyResolves ? hostname : await this.#checkedHost(hostname, isSecure, route)
      const authority = `${isIPv6(host) ? `[${host}]` : host}:${port || (isSecure ? 443 : 80)}`
      return openTunnel(proxy, await dial(), authority, { timeout, mend: isSecure ? '' : PLAIN_TUNNEL_MEND })
    }
    return (target, callback) => {
      open(target).then(
        (socket) =>
          target.protocol === 'https:'
            ? secure({ ...target, httpSocket: socket }, callback)
            : callback(null, socket),
        (error) => callback(error, null),
      )
    }
  }

  /**
   * What to ask the proxy for. A name could lead it to another address than the one checked here. Under TLS the
   * certificate exposes that, so the name is sent, which filtering proxies need. Plain HTTP goes by the address.
   */
  async #checkedHost(hostname: string, isSecure: boolean, { refuse }: Route): Promise<string> {
    if (literalAddress(hostname) !== undefined) return hostname
    const found = await this.lookup(hostname).catch((): string[] => [])
    if (found.length === 0) {
      const message =
        'its name could not be looked up here, so it may not be public; if only the proxy can look names up, use --proxy-resolves'
      throw Object.assign(new Error(message), { code: 'EPROXYLOOKUP' })
    }
    const passed = passingAddresses(hostname, found, refuse)
    return isSecure && passed.length === found.length
      ? hostname
      : (passed.find((address) => !isIPv6(address)) ?? (passed[0] as string))
  }
}
