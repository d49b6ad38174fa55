import type { IncomingMessage } from 'node:http'
import type { Socket } from 'node:net'
import ipaddr from 'ipaddr.js'
import proxyAddr from 'proxy-addr'
import { messageOf, W2mError } from '../model/errors.ts'
import type { Visit } from './handler.ts'

/** What is known of the other end of a connection, or of a client that a trusted proxy names. */
export interface Client {
  address: string
  /** What limits count by. One subscriber holds a whole IPv6 /64, so that is one client. */
  key: string
  isLoopback: boolean
  isProxy: boolean
}

const PROXY_HEADERS = [
  'x-forwarded-for',
  'x-real-ip',
  'forwarded',
  'via',
  'x-forwarded-host',
  'x-forwarded-proto',
]
const WHOLE_RANGES = new Map([
  ['0.0.0.0/0', ['0.0.0.0/1', '128.0.0.0/1']],
  ['::/0', ['::/1', '8000::/1']],
])
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i

/** Finds out who asks, believing forwarding headers only from `--trusted-proxy`. */
export class Visitors {
  readonly #isProxy: (address: string, hop: number) => boolean
  readonly #connected = new WeakMap<Socket, Client>()

  /** @param trustedProxies Addresses, or ranges such as `10.0.0.0/8`. */
  constructor(trustedProxies: string[]) {
    this.#isProxy = compileProxies(trustedProxies)
  }

  /** The other end of a connection. Its address is parsed once. */
  connected(socket: Socket): Client {
    let client = this.#connected.get(socket)
    if (client === undefined) {
      // A socket that has already closed has no address.
      client = this.#parse(socket.remoteAddress ?? '') ?? (this.#parse('0.0.0.0') as Client)
      this.#connected.set(socket, client)
    }
    return client
  }

  identify(request: IncomingMessage): { visit: Visit; key: string } {
    const { socket, headers } = request
    const sender = this.connected(socket)
    const forwarded = (headers['x-forwarded-for'] ?? headers['x-real-ip']) as string | undefined
    const client = sender.isProxy && forwarded !== undefined ? this.#behind(sender, forwarded) : sender
    const isHttps = sender.isProxy && /(^|,)\s*https\s*$/i.test(String(headers['x-forwarded-proto']))
    const isSpokenFor = client === sender && looksProxied(request)
    // The name matters too: a hostile page can point its own name at loopback.
    const isLocal = client.isLoopback && !isSpokenFor && LOOPBACK_HOST.test(headers.host ?? '')
    return {
      visit: { address: client.address, scheme: isHttps ? 'https' : 'http', isLocal },
      key: client.key,
    }
  }

  /** Each proxy appends the address that it saw. Entries left of the first untrusted address may be forged, and are ignored. */
  #behind(proxy: Client, forwarded: string): Client {
    let client = proxy
    for (const hop of forwarded.split(',').reverse()) {
      const next = this.#parse(hop.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2'))
      if (next === undefined) return { ...client, isLoopback: false }
      client = next
      if (!client.isProxy) break
    }
    return client
  }

  #parse(text: string): Client | undefined {
    if (!ipaddr.isValid(text)) return undefined
    const parsed = ipaddr.process(text)
    const address = parsed.toString()
    return {
      address,
      key: clientKeyOf(address),
      isLoopback: parsed.range() === 'loopback',
      isProxy: this.#isProxy(address, 0),
    }
  }
}

/** A client's `key`, from its `address`. */
export function clientKeyOf(address: string): string {
  return address.includes(':') ? ipaddr.IPv6.parse(address).parts.slice(0, 4).join(':') : address
}

/** nginx with a bare `proxy_pass` adds no header, but it speaks HTTP/1.0, which no browser does. */
export function looksProxied({ headers, httpVersionMinor }: IncomingMessage): boolean {
  return httpVersionMinor === 0 || PROXY_HEADERS.some((name) => headers[name] !== undefined)
}

function compileProxies(ranges: string[]): (address: string, hop: number) => boolean {
  try {
    // proxy-addr refuses the range of all addresses, so that is given as its two halves.
    return proxyAddr.compile(ranges.flatMap((range) => WHOLE_RANGES.get(range) ?? range))
  } catch (error) {
    throw new W2mError('bad-settings', `--trusted-proxy takes an IP address or range: ${messageOf(error)}`)
  }
}
