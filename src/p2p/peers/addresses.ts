import { tryGetNetConfig } from '@libp2p/utils'
import { type Multiaddr, multiaddr } from '@multiformats/multiaddr'
import ipaddr from 'ipaddr.js'

/** How far an address reaches. No peer listens on an `unusable` one, such as multicast or link-local. */
export type Reach = 'loopback' | 'private' | 'public' | 'unusable'

const UNUSABLE_RANGES = ['unspecified', 'broadcast', 'multicast', 'linkLocal']

export function hostOfAddress(address: Multiaddr | string): string | undefined {
  try {
    return tryGetNetConfig(multiaddr(address))?.host
  } catch {
    return undefined
  }
}

/** Of a relayed address, the relay's reach. A name other than `localhost` is taken as public. */
export function reachOf(address: Multiaddr | string): Reach {
  const host = hostOfAddress(address)
  if (host === undefined) return 'unusable'
  if (!ipaddr.isValid(host)) return host === 'localhost' ? 'loopback' : 'public'
  const range = ipaddr.process(host).range()
  if (UNUSABLE_RANGES.includes(range)) return 'unusable'
  return range === 'loopback' ? range : range === 'unicast' ? 'public' : 'private'
}

export function isRelayed(address: Multiaddr | string): boolean {
  return address.toString().includes('/p2p-circuit')
}

/** The peer at the end of an address, if it names one. */
export function peerOfAddress(address: string): string | undefined {
  return /\/p2p\/(\w+)$/.exec(address)?.[1]
}

export function withoutPeer(address: string): string {
  return address.replace(/\/p2p\/\w+$/, '')
}
