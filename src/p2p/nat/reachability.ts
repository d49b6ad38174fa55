import { multiaddr } from '@multiformats/multiaddr'
import type { Logger } from 'pino'
import { z } from 'zod'
import { messageOf } from '../../model/errors.ts'
import { addressesOf, type Host, listenThroughRelay } from '../host.ts'
import { hostOfAddress, isRelayed, reachOf, withoutPeer } from '../peers/addresses.ts'
import { channelOf, type Peer, type Peers } from '../peers/peers.ts'
import { addressesSchema, MAX_ADDRESSES } from '../peers/profile.ts'
import { parseMessage } from '../rpc/frames.ts'

const PROBE_TIMEOUT_MS = 4000
const WITNESSES = 3

/** A router's rules change seldom, but a volunteer who has just mended them wants to see it. */
const RECHECK_MS = { reachable: 30 * 60_000, unreachable: 60_000 }

const probeReplySchema = z.object({ reached: z.boolean() })

export interface Verdict {
  owns: boolean
  /** In words for the volunteer. */
  reason: string
}

export interface ReachabilitySettings {
  announce: string[]
  bootstrap: string[]
  /** Relays to try before any other peer that offers one. */
  relay: string[]
}

interface ReachabilityParts {
  host: Host
  peers: Peers
  log: Logger
  changed(owns: boolean, addresses: string[]): void
}

/** Finds out whether peers can dial this node, and takes a relay if they cannot. */
export class Reachability {
  readonly #parts: ReachabilityParts
  readonly #settings: ReachabilitySettings
  /** Undefined until a peer has tried. */
  #isDialable: boolean | undefined
  #checkedAt = Number.NEGATIVE_INFINITY
  #running: Promise<void> | undefined
  #lastReason = ''
  readonly #triedRelays = new WeakSet<Peer>()

  constructor(parts: ReachabilityParts, settings: ReachabilitySettings) {
    this.#parts = parts
    this.#settings = settings
  }

  get verdict(): Verdict {
    const { direct, relayed } = this.#addresses()
    if (this.#isDialable) return { owns: true, reason: 'peers can dial this node' }
    if (relayed.length > 0) return { owns: true, reason: 'peers reach this node through a relay' }
    if (this.#parts.peers.live.size === 0) return { owns: true, reason: 'it has no peers yet' }
    if (this.#isDialable === undefined)
      return { owns: false, reason: 'a peer is checking whether it can be dialled' }
    const where = direct.join(' or ') || 'any address'
    const mend = isAllLoopback(direct)
      ? 'Let it listen beyond loopback, as with --listen /ip4/0.0.0.0/tcp/4080'
      : 'Forward a port and name it with --announce'
    return {
      owns: false,
      reason:
        `no peer could dial it at ${where}, so it reads and fetches but owns nothing. ` +
        `${mend}, or join a peer that runs --offer-relay`,
    }
  }

  start(): void {
    const { direct } = this.#addresses()
    if (isAllLoopback([...direct, ...this.#settings.bootstrap, ...this.#settings.relay]))
      this.#isDialable = true
    this.#parts.host.addEventListener('connection:open', ({ detail }) => {
      if (detail.direction === 'outbound' || isRelayed(detail.remoteAddr)) return
      this.#isDialable ??= true
      this.#publish()
    })
    this.#publish()
  }

  /** Cheap when there is nothing to do, so it is called on every change and sweep. */
  check(): Promise<void> {
    this.#running ??= this.#check().finally(() => {
      this.#running = undefined
    })
    return this.#running
  }

  /** Dials the asker on a new connection, for its sake. */
  async serveProbe(asker: Peer, payload: unknown): Promise<z.output<typeof probeReplySchema>> {
    // A private address means another machine on our side, unless the asker does come from it.
    const isItsOwn = (address: string): boolean =>
      reachOf(address) === 'public' ||
      hostOfAddress(address) === hostOfAddress(asker.remoteAddress) ||
      (reachOf(address) === 'loopback' && reachOf(asker.remoteAddress) === 'loopback')
    const addresses = parseMessage(addressesSchema, payload).filter(isItsOwn)
    if (addresses.length === 0) return { reached: false }
    try {
      const targets = addresses.map((address) => multiaddr(`${address}/p2p/${asker.id}`))
      const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS)
      const connection = await this.#parts.host.dial(targets, { force: true, signal })
      await connection.close().catch(() => {})
      return { reached: true }
    } catch {
      return { reached: false }
    }
  }

  async #check(): Promise<void> {
    const witnesses = this.#witnesses()
    const isLocal = isAllLoopback([...this.#addresses().direct, ...witnesses.map((w) => w.remoteAddress)])
    if (isLocal && witnesses.length > 0) this.#isDialable ??= true
    const waitMs = RECHECK_MS[this.#isDialable ? 'reachable' : 'unreachable']
    if (witnesses.length > 0 && !isLocal && performance.now() - this.#checkedAt > waitMs) {
      const isDialable = await this.#probe(witnesses)
      if (isDialable !== undefined) this.#checkedAt = performance.now()
      this.#isDialable = isDialable ?? this.#isDialable
    }
    if (this.#isDialable === false && this.#addresses().relayed.length === 0) await this.#takeRelay()
    this.#publish()
  }

  /** Peers that we dialled, from the widest circle: that a neighbour on the LAN can dial us proves little. */
  #witnesses(): Peer[] {
    const dialled = [...this.#parts.peers.live.values()].filter(
      ({ dialledByUs, remoteAddress }) => dialledByUs && !isRelayed(remoteAddress),
    )
    const circles = ['public', 'private', 'loopback'].map((reach) =>
      dialled.filter(({ remoteAddress }) => reachOf(remoteAddress) === reach),
    )
    return circles.find((circle) => circle.length > 0)?.slice(0, WITNESSES) ?? []
  }

  /** Undefined if no witness answered. */
  async #probe(witnesses: Peer[]): Promise<boolean | undefined> {
    let reached: boolean | undefined
    for (const witness of witnesses) {
      try {
        const addresses = this.#addresses().direct.slice(0, MAX_ADDRESSES)
        const reply = await channelOf(witness).request('probe', addresses, {
          timeoutMs: 2 * PROBE_TIMEOUT_MS,
        })
        reached = parseMessage(probeReplySchema, reply).reached
        if (reached) break
      } catch {
        // It says nothing about us.
      }
    }
    return reached
  }

  async #takeRelay(): Promise<void> {
    const { host, peers, log } = this.#parts
    const isNamed = ({ id, remoteAddress }: Peer): boolean =>
      this.#settings.relay.some((address) => address.endsWith(id) || address === withoutPeer(remoteAddress))
    const offers = [...peers.live.values()].filter(
      (peer) => peer.profile.relays && peer.dialledByUs && !isRelayed(peer.remoteAddress),
    )
    for (const relay of [...offers.filter(isNamed), ...offers]) {
      if (this.#triedRelays.has(relay)) continue
      this.#triedRelays.add(relay)
      try {
        return await listenThroughRelay(host, `${withoutPeer(relay.remoteAddress)}/p2p/${relay.id}`)
      } catch (error) {
        log.warn({ peer: relay.id, cause: messageOf(error) }, 'a relay refused this node')
        setTimeout(() => this.#triedRelays.delete(relay), RECHECK_MS.unreachable).unref()
      }
    }
  }

  #publish(): void {
    const { direct, relayed } = this.#addresses()
    const usesRelay = !this.#isDialable && relayed.length > 0
    const addresses = (usesRelay ? relayed : direct).slice(0, MAX_ADDRESSES)
    this.#parts.changed(this.#isDialable === true || usesRelay, addresses)
    const { owns, reason } = this.verdict
    const isNews = this.#isDialable === false || this.#lastReason !== ''
    if (!isNews || reason === this.#lastReason || this.#parts.peers.live.size === 0) return
    this.#lastReason = reason
    if (owns) this.#parts.log.info(reason)
    else this.#parts.log.warn(`this node is not reachable: ${reason}`)
  }

  #addresses(): { direct: string[]; relayed: string[] } {
    return addressesOf(this.#parts.host, this.#settings.announce)
  }
}

function isAllLoopback(addresses: string[]): boolean {
  return addresses.length > 0 && addresses.every((address) => reachOf(address) === 'loopback')
}
