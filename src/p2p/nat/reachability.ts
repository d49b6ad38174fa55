import { multiaddr } from '@multiformats/multiaddr'
import type { Logger } from 'pino'
import { messageOf } from '../../model/errors.ts'
import { addressesOf, type Host, listenThroughRelay } from '../host.ts'
import { hostOfAddress, isRelayed, reachOf, withoutPeer } from '../peers/addresses.ts'
import type { LocalPeer } from '../peers/local-peer.ts'
import { channelOf, type Peer, type PeerTable } from '../peers/peer-table.ts'
import { MAX_ADDRESSES } from '../peers/profile.ts'
import { probe } from '../rpc/link-operations.ts'
import type { Rpc } from '../rpc/rpc.ts'

/** A dial takes four round trips. The rest is room for a lost packet, or an address that leads nowhere. */
const PROBE = { ms: 4000, roundTrips: 10 }
const WITNESSES = 3

/** A volunteer who mends a router does so soon after the warning, and wants to see it. Later its rules change seldom. */
const RECHECK_MS = { least: 60_000, most: 3 * 3_600_000, shareOfAge: 1 / 4 }

export interface Verdict {
  owns: boolean
  /** It owns nothing only until a peer has tried to dial it. */
  isPending?: true
  /** In words for the volunteer. */
  reason: string
}

export interface ReachabilitySettings {
  announce: string[]
  bootstrap: string[]
  /** Relays to try before any other peer that offers one. */
  relay: string[]
  /** For simulations. */
  probesLoopback?: boolean | undefined
}

/** Finds out whether peers can dial this node, and takes a relay if they cannot. */
export class Reachability {
  /** Undefined until a peer has tried. */
  #isDialable: boolean | undefined
  #checkedAt = Number.NEGATIVE_INFINITY
  #unreachableSince = 0
  #checkedAddresses = ''
  #running: Promise<void> | undefined
  #lastReason = ''
  #isStopped = false
  readonly #triedRelays = new WeakSet<Peer>()

  constructor(
    private readonly host: Host,
    private readonly localPeer: LocalPeer,
    private readonly peers: PeerTable,
    rpc: Rpc,
    private readonly log: Logger,
    private readonly settings: ReachabilitySettings,
  ) {
    rpc.handle(probe, async (addresses, { peer }) => ({ reached: await this.#dialBack(peer, addresses) }))
    peers.on('hello', () => void this.check())
  }

  get verdict(): Verdict {
    const { direct, relayed } = this.#addresses()
    if (this.#isDialable) return { owns: true, reason: 'peers can dial this node' }
    if (relayed.length > 0) return { owns: true, reason: 'peers reach this node through a relay' }
    if (this.peers.live.size === 0) return { owns: true, reason: 'it has no peers yet' }
    if (this.#isDialable === undefined)
      return { owns: false, isPending: true, reason: 'a peer is checking whether it can be dialled' }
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
    if (this.#needsNoProbe([...direct, ...this.settings.bootstrap, ...this.settings.relay]))
      this.#isDialable = true
    this.host.addEventListener('connection:open', ({ detail }) => {
      if (detail.direction === 'outbound' || isRelayed(detail.remoteAddr)) return
      this.#isDialable ??= true
      this.#publish()
    })
    this.#publish()
  }

  /** Leaves the profile alone from now on, so that a node that is leaving does not become an owner again. */
  stop(): void {
    this.#isStopped = true
  }

  /** Cheap when there is nothing to do, so it is called on every change and sweep. */
  check(): Promise<void> {
    this.#running ??= this.#check().finally(() => {
      this.#running = undefined
    })
    return this.#running
  }

  /** Dials the caller on a new connection, to tell it whether it can be reached. */
  async #dialBack(caller: string, offered: string[]): Promise<boolean> {
    const from = this.peers.live.get(caller)?.remoteAddress
    if (from === undefined) return false
    // A private address would lead to a machine on our own network, unless the caller does come from it.
    const isItsOwn = (address: string): boolean =>
      reachOf(address) === 'public' ||
      hostOfAddress(address) === hostOfAddress(from) ||
      (reachOf(address) === 'loopback' && reachOf(from) === 'loopback')
    const addresses = offered.filter(isItsOwn)
    if (addresses.length === 0) return false
    try {
      const targets = addresses.map((address) => multiaddr(`${address}/p2p/${caller}`))
      const signal = AbortSignal.timeout(this.#probeMs(caller))
      const connection = await this.host.dial(targets, { force: true, signal })
      connection.close().catch(() => {})
      return true
    } catch {
      return false
    }
  }

  async #check(): Promise<void> {
    const witnesses = this.#witnesses()
    const isLocal = this.#needsNoProbe([
      ...this.#addresses().direct,
      ...witnesses.map((w) => w.remoteAddress),
    ])
    if (isLocal && witnesses.length > 0) this.#isDialable ??= true
    if (witnesses.length > 0 && !isLocal && this.#isProbeDue()) {
      const addresses = this.#addresses().direct.join()
      const isDialable = await this.#probe(witnesses)
      if (isDialable !== undefined) {
        this.#checkedAt = performance.now()
        if (this.#isDialable !== false || addresses !== this.#checkedAddresses)
          this.#unreachableSince = this.#checkedAt
        this.#checkedAddresses = addresses
      }
      this.#isDialable = isDialable ?? this.#isDialable
    }
    if (this.#isDialable === false && this.#addresses().relayed.length === 0) await this.#takeRelay()
    this.#publish()
  }

  #needsNoProbe(addresses: string[]): boolean {
    return isAllLoopback(addresses) && !this.settings.probesLoopback
  }

  #isProbeDue(): boolean {
    const { least, most, shareOfAge } = RECHECK_MS
    const ageMs = Math.max(0, this.#checkedAt - this.#unreachableSince)
    const waitMs = this.#isDialable ? most : Math.min(Math.max(ageMs * shareOfAge, least), most)
    return (
      performance.now() - this.#checkedAt > waitMs ||
      this.#addresses().direct.join() !== this.#checkedAddresses
    )
  }

  #probeMs(peer: string): number {
    return Math.round(PROBE.ms + PROBE.roundTrips * this.peers.expectedMs(peer))
  }

  /** The peers to ask for a probe: ones that we dialled, public before private, since a dial from the LAN proves little. */
  #witnesses(): Peer[] {
    const dialled = [...this.peers.live.values()].filter(
      ({ dialledByUs, remoteAddress }) => dialledByUs && !isRelayed(remoteAddress),
    )
    const groups = ['public', 'private', 'loopback'].map((reach) =>
      dialled.filter(({ remoteAddress }) => reachOf(remoteAddress) === reach),
    )
    return groups.find((group) => group.length > 0)?.slice(0, WITNESSES) ?? []
  }

  /** Undefined if no witness answered. */
  async #probe(witnesses: Peer[]): Promise<boolean | undefined> {
    let reached: boolean | undefined
    for (const witness of witnesses) {
      try {
        const addresses = this.#addresses().direct.slice(0, MAX_ADDRESSES)
        const options = { timeoutMs: 2 * this.#probeMs(witness.id) }
        reached = (await channelOf(witness).request(probe, addresses, options)).reached
        if (reached) break
      } catch {
        // A witness that does not answer tells nothing about our addresses.
      }
    }
    return reached
  }

  async #takeRelay(): Promise<void> {
    const isNamed = ({ id, remoteAddress }: Peer): boolean =>
      this.settings.relay.some((address) => address.endsWith(id) || address === withoutPeer(remoteAddress))
    const offers = [...this.peers.live.values()].filter(
      (peer) => peer.profile.relays && peer.dialledByUs && !isRelayed(peer.remoteAddress),
    )
    for (const relay of [...offers.filter(isNamed), ...offers]) {
      if (this.#triedRelays.has(relay)) continue
      this.#triedRelays.add(relay)
      try {
        return await listenThroughRelay(this.host, `${withoutPeer(relay.remoteAddress)}/p2p/${relay.id}`)
      } catch (error) {
        this.log.warn({ peer: relay.id, cause: messageOf(error) }, 'a relay refused this node')
        setTimeout(() => this.#triedRelays.delete(relay), RECHECK_MS.least).unref()
      }
    }
  }

  #publish(): void {
    const { direct, relayed } = this.#addresses()
    const usesRelay = !this.#isDialable && relayed.length > 0
    const addresses = (usesRelay ? relayed : direct).slice(0, MAX_ADDRESSES)
    if (!this.#isStopped) this.localPeer.update({ owns: this.#isDialable === true || usesRelay, addresses })
    const { owns, reason } = this.verdict
    const isNews = this.#isDialable === false || this.#lastReason !== ''
    if (!isNews || reason === this.#lastReason || this.peers.live.size === 0) return
    this.#lastReason = reason
    if (owns) this.log.info(reason)
    else this.log.warn(`this node is not reachable: ${reason}`)
  }

  #addresses(): { direct: string[]; relayed: string[] } {
    return addressesOf(this.host, this.settings.announce)
  }
}

function isAllLoopback(addresses: string[]): boolean {
  return addresses.length > 0 && addresses.every((address) => reachOf(address) === 'loopback')
}
