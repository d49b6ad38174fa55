import { isIPv6 } from 'node:net'
import { W2mError } from '../model/errors.ts'
import { literalAddress, unwrapAddress } from './address-guard.ts'

/**
 * Reads a host as a person types it: in capitals or Unicode, with a scheme, a leading `*.` or a
 * trailing dot. Gives `host`, or `host:port` where a port was typed.
 */
export function parseHostEntry(typed: string): string {
  const text = typed.trim().replace(/^(https?:\/\/)?(\*?\.)?/i, '')
  const authority = isIPv6(text) ? `[${text}]` : text
  const url = URL.canParse(`http://${authority}`) ? new URL(`http://${authority}`) : undefined
  if (url === undefined || url.username !== '' || !/^(\[.+\]|[\w-]+(\.[\w-]+)*\.?)$/.test(url.hostname)) {
    throw new W2mError('bad-settings', `"${typed}" is not a host name, such as example.com`)
  }
  if (url.pathname !== '/' || url.search !== '') {
    throw new W2mError(
      'bad-settings',
      `"${typed}" has a path, but only whole hosts can be named: ${url.host}`,
    )
  }
  const port = /:(\d+)\/?$/.exec(authority)?.[1]
  return canonicalHost(url.hostname) + (port === undefined ? '' : `:${Number(port)}`)
}

function canonicalHost(hostname: string): string {
  const literal = literalAddress(hostname)
  if (literal === undefined) return hostname.replace(/\.+$/, '')
  const address = unwrapAddress(literal)
  return address.kind() === 'ipv6' ? `[${address.toString()}]` : address.toString()
}

/** Hosts, each with its subdomains. */
export class HostList {
  readonly #entries: Set<string>

  constructor(entries: readonly string[]) {
    this.#entries = new Set(entries.map(parseHostEntry))
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0
  }

  holds(url: URL): boolean {
    const port = url.port || (url.protocol === 'https:' ? '443' : '80')
    let host = canonicalHost(url.hostname)
    while (!this.#entries.has(host) && !this.#entries.has(`${host}:${port}`)) {
      const dot = host.indexOf('.')
      if (dot === -1) return false
      host = host.slice(dot + 1)
    }
    return true
  }

  holdsAddress(address: string): boolean {
    return this.#entries.has(canonicalHost(address))
  }
}

/** Why `--allow-host` or `--deny-host` rules an address out, if one does. */
export function refusalOfHost(
  url: URL,
  allowed: HostList | undefined,
  denied: HostList,
): W2mError | undefined {
  if (denied.holds(url)) return deniedError(url.host)
  if (allowed === undefined || allowed.isEmpty || allowed.holds(url)) return undefined
  return new W2mError(
    'refused-host',
    `${url.host} is not among the hosts that this node reads (--allow-host)`,
  )
}

export function deniedError(host: string): W2mError {
  return new W2mError('refused-host', `${host} is a host that this node does not read (--deny-host)`)
}
