import ipaddr from 'ipaddr.js'
import { W2mError } from '../../model/errors.ts'
import { kindOfAddress, literalAddress } from '../address-guard.ts'
import { HostList, parseHostEntry } from '../host-list.ts'

export interface UpstreamProxy {
  /** The environment variable that names it. */
  variable: string
  /** Without the credentials. */
  url: URL
  headers: { 'proxy-authorization'?: string }
}

type Variables = Record<string, string | undefined>
type Range = [ipaddr.IPv4 | ipaddr.IPv6, number]

/** Which requests go through which proxy, by `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. */
export class ProxySettings {
  readonly #proxies: Record<string, UpstreamProxy | undefined>
  readonly #isExempt: (url: URL) => boolean

  /** Throws `bad-settings`. */
  constructor(env: Variables) {
    this.#proxies = { 'http:': proxyIn(env, 'HTTP_PROXY'), 'https:': proxyIn(env, 'HTTPS_PROXY') }
    this.#isExempt = exemptionsIn(Object.values(this.#proxies).some(Boolean) ? env : {})
  }

  /** Loopback never has one: to a proxy, that would mean its own machine. */
  for(url: URL): UpstreamProxy | undefined {
    const proxy = this.#proxies[url.protocol]
    return proxy === undefined || isLoopback(url) || this.#isExempt(url) ? undefined : proxy
  }
}

function isLoopback({ hostname }: URL): boolean {
  const address = literalAddress(hostname)
  if (address === undefined) return /(?:^|\.)localhost\.?$/.test(hostname)
  return kindOfAddress(address) === 'loopback' || address === '0.0.0.0' || address === '::'
}

/** Lower case wins, as in curl. Quotes are what an environment file or Windows' `set` leaves in a value. */
function read(env: Variables, name: string): { variable: string; value: string } {
  const variable = env[name.toLowerCase()]?.trim() ? name.toLowerCase() : name
  return { variable, value: (env[variable] ?? '').trim().replace(/^(["'])(.*)\1$/s, '$2') }
}

function proxyIn(env: Variables, name: string): UpstreamProxy | undefined {
  const { variable, value } = read(env, name)
  if (value === '') return undefined
  // The value may hold a password, so no message repeats it.
  const fault = (cause: string): W2mError => new W2mError('bad-settings', `${variable}: ${cause}`)
  const typed = /^[a-z\d]+:\/\//i.test(value) ? value : `http://${value}`
  const url = URL.canParse(typed) ? new URL(typed) : undefined
  if (url !== undefined && url.protocol !== 'http:' && url.protocol !== 'https:')
    throw fault(`only http and https proxies can be used, not ${url.protocol.slice(0, -1)}`)
  if (url === undefined || url.pathname !== '/' || url.search !== '' || url.hash !== '') {
    throw fault(
      'this is not a proxy\'s address, such as http://user:password@proxy.example:3128; in a password, write "/", "?" and "#" as %2F, %3F and %23',
    )
  }
  const credentials = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  )
  const basic = `Basic ${Buffer.from(credentials, 'latin1').toString('base64')}`
  return {
    variable,
    url: new URL(url.origin),
    headers: credentials === ':' ? {} : { 'proxy-authorization': basic },
  }
}

function exemptionsIn(env: Variables): (url: URL) => boolean {
  const { variable, value } = read(env, 'NO_PROXY')
  const entries = value.split(/[\s,;]+/).filter(Boolean)
  if (entries.includes('*')) return () => true
  const ranges: Range[] = []
  const hosts: string[] = []
  for (const entry of entries.filter((each) => each !== '<local>')) {
    try {
      if (/\/\d+$|^[\d.]+\*/.test(entry)) ranges.push(rangeOf(entry))
      else hosts.push(parseHostEntry(entry))
    } catch {
      throw new W2mError(
        'bad-settings',
        `${variable}: "${entry}" is not a host, an address or a range such as 10.0.0.0/8`,
      )
    }
  }
  const list = new HostList(hosts)
  // Windows writes `<local>` for the names that have no dot.
  const exemptsPlainNames = entries.includes('<local>')
  return (url) => {
    if (list.holds(url)) return true
    const literal = literalAddress(url.hostname)
    if (literal === undefined) return exemptsPlainNames && !url.hostname.includes('.')
    const address = ipaddr.process(literal)
    return ranges.some((range) => range[0].kind() === address.kind() && address.match(range))
  }
}

/** Also reads the short forms `169.254/16` and `192.168.*`. */
function rangeOf(entry: string): Range {
  const [, start, bits] = /^(\d+(?:\.\d+){0,2})(?:\/(\d+)|(?:\.\*)+)$/.exec(entry) ?? []
  if (start === undefined) return ipaddr.parseCIDR(entry)
  const bytes = start.split('.')
  return ipaddr.parseCIDR(`${[...bytes, 0, 0, 0].slice(0, 4).join('.')}/${bits ?? 8 * bytes.length}`)
}
