import { lookup as systemLookup } from 'node:dns/promises'
import { isIP, type LookupFunction } from 'node:net'
import ipaddr from 'ipaddr.js'
import { W2mError } from '../model/errors.ts'

/** Gives the addresses of a host name. Tests and simulations pass their own. */
export type Lookup = (hostname: string) => Promise<string[]>

export const lookUpInSystem: Lookup = async (hostname) =>
  (await systemLookup(hostname, { all: true })).map(({ address }) => address)

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3')

/** IPv6 ranges that lead to an IPv4 address, with the byte at which that address starts. */
const IPV4_CARRIERS = [
  { range: ipaddr.IPv6.parseCIDR('::ffff:0:0/96'), at: 12 }, // mapped, RFC 4291
  { range: ipaddr.IPv6.parseCIDR('64:ff9b::/96'), at: 12 }, // NAT64, RFC 6052
  { range: ipaddr.IPv6.parseCIDR('2002::/16'), at: 2 }, // 6to4, RFC 3056
]

const RANGE_NAMES: Record<string, string> = {
  loopback: 'loopback',
  linkLocal: 'link-local',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  deprecatedSiteLocal: 'private',
  multicast: 'multicast',
}

/** The Fetch standard's bad ports: mail, chat and other services that could take a request for commands. */
const OTHER_SERVICES_PORTS = new Set(
  `1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117
  119 123 135 137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601
  636 989 990 993 995 1719 1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679
  6697 10080`.split(/\s+/),
)

/** The address where packets for this one end up. */
export function unwrapAddress(address: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const parsed = ipaddr.parse(address)
  if (!(parsed instanceof ipaddr.IPv6)) return parsed
  const at = IPV4_CARRIERS.find(({ range }) => parsed.match(range))?.at
  return at === undefined ? parsed : new ipaddr.IPv4(parsed.toByteArray().slice(at, at + 4))
}

/** Says what an IP address is: `public`, `loopback`, `private`, `link-local`, `multicast` or `reserved`. */
export function kindOfAddress(address: string): string {
  const parsed = unwrapAddress(address)
  const range = parsed.range()
  if (range !== 'unicast') return RANGE_NAMES[range] ?? 'reserved'
  return parsed instanceof ipaddr.IPv6 && !parsed.match(GLOBAL_UNICAST) ? 'reserved' : 'public'
}

/** The IP address that a URL's host spells, if it is one. */
export function literalAddress(hostname: string): string | undefined {
  const bare = hostname.replace(/^\[|\]$/g, '')
  return isIP(bare) === 0 ? undefined : bare
}

/** The error leaves out the address behind a name, so that a reader cannot map the node's own network. */
export function refusalOf(host: string, address: string): W2mError | undefined {
  const kind = kindOfAddress(address)
  if (kind === 'public') return undefined
  return new W2mError(
    'refused-address',
    `${host} is a ${kind} address, and this node fetches only from public ones; --allow-private lifts that`,
  )
}

/** What the URL alone rules out. A socket does not look up an IP address, so the resolver never sees one. */
export function refusalOfUrl({ hostname, port }: URL): W2mError | undefined {
  if (OTHER_SERVICES_PORTS.has(port)) {
    return new W2mError(
      'refused-address',
      `port ${port} belongs to another service, and browsers refuse it too`,
    )
  }
  const literal = literalAddress(hostname)
  return literal === undefined ? undefined : refusalOf(hostname, literal)
}

/** Names with no dot, and the endings that private networks use. */
const LOCAL_NAME = /^[^.]*$|\.(?:local|localdomain|internal|intranet|private|corp|home|lan|arpa)$/

/** All that can be told of a name that only a proxy looks up. */
export function refusalOfLocalName(hostname: string): W2mError | undefined {
  if (literalAddress(hostname) !== undefined || !LOCAL_NAME.test(hostname.replace(/\.+$/, '')))
    return undefined
  return new W2mError(
    'refused-address',
    `${hostname} is a name on a private network, and this node fetches only from public ones; --allow-private lifts that`,
  )
}

/** Throws if none of a name's addresses passes. */
export function passingAddresses(
  hostname: string,
  found: string[],
  refuse: (hostname: string, address: string) => W2mError | undefined,
): string[] {
  const passed = found.filter((address) => refuse(hostname, address) === undefined)
  if (passed.length > 0) return passed
  if (found[0] !== undefined) throw refuse(hostname, found[0])
  throw Object.assign(new Error(`${hostname} has no address`), { code: 'ENOTFOUND' })
}

/**
 * Makes the resolver that sockets use. They get only the addresses that passed, and no second look-up
 * follows, so a name cannot change its address between the check and the connection.
 */
export function guardedLookup(
  lookup: Lookup,
  refuse: (hostname: string, address: string) => W2mError | undefined,
): LookupFunction {
  return (hostname, options, callback) => {
    const passing = async (): Promise<string[]> => passingAddresses(hostname, await lookup(hostname), refuse)
    passing().then(
      (passed) => {
        const all = passed.map((address) => ({ address, family: isIP(address) }))
        if (options.all) callback(null, all)
        else callback(null, passed[0] as string, all[0]?.family)
      },
      (error) => callback(error, []),
    )
  }
}
