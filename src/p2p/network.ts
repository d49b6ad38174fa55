import { randomBytes } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Logger } from 'pino'
import type { Clock } from '../model/clock.ts'
import type { Meter } from '../usage/meter.ts'
import { createHost, type Host, type HostSettings, isPastUploadLimit, startHost } from './host.ts'
import type { Identity } from './membership/identity.ts'
import { Trust, type TrustSettings } from './membership/trust.ts'
import { Reachability, type ReachabilitySettings, type Verdict } from './nat/reachability.ts'
import { peerOfAddress } from './peers/addresses.ts'
import { Introductions } from './peers/introductions.ts'
import { PeerClocks } from './peers/peer-clocks.ts'
import { PeerScores } from './peers/peer-scores.ts'
import { channelOf, contactOf, type Peer, Peers } from './peers/peers.ts'
import { type Contact, NEIGHBOURS, type Profile } from './peers/profile.ts'
import { Rejoin } from './peers/rejoin.ts'
import { endRelaying, ping, SWEEP_MS, sweep } from './peers/upkeep.ts'
import { closest, keySpaceShare, type Point, pointOfPeer } from './routing/distance.ts'
import { RoutingTable } from './routing/routing-table.ts'
import { Admission } from './rpc/admission.ts'
import { type RequestOptions, SilenceError } from './rpc/channel.ts'
import { type Handler, Requests } from './rpc/requests.ts'

export interface PeerInfo {
  id: string
  profile: Profile
  faults: number
  /** It misbehaved lately, so it is asked nothing and owns nothing here. */
  avoided: boolean
  roundTripMs: number
}

export interface NetworkParts {
  identity: Identity
  meter: Meter
  log: Logger
  clock: Clock
}

export interface NetworkSettings extends HostSettings, TrustSettings, ReachabilitySettings {
  bootstrap: string[]
  peerRate: number
}

/** This node among its peers: joining and leaving, who they are, and whom it trusts. */
export class Network {
  readonly peerId: string
  readonly point: Point
  readonly trust: Trust
  readonly scores: PeerScores
  readonly clocks: PeerClocks
  readonly introductions: Introductions
  readonly table: RoutingTable
  readonly #host: Host
  readonly #parts: NetworkParts
  readonly #settings: NetworkSettings
  readonly #peers: Peers
  readonly #rejoin: Rejoin
  readonly #reachability: Reachability
  readonly #requests: Requests
  readonly #listeners = new Set<() => void>()
  readonly #clockListeners = new Set<(stepMs: number) => void>()
  #profile: Profile
  #phase: 'running' | 'leaving' | 'stopped' = 'running'
  #timer: NodeJS.Timeout | undefined
  #telling: Promise<unknown> | undefined

  static async create(parts: NetworkParts, settings: NetworkSettings): Promise<Network> {
    return new Network(await createHost(parts.identity.privateKey, parts.meter, settings), parts, settings)
  }

  private constructor(host: Host, parts: NetworkParts, settings: NetworkSettings) {
    const { meter, log, clock } = parts
    const hasKey = settings.networkKey !== undefined
    this.#host = host
    this.#parts = parts
    this.#settings = settings
    this.peerId = parts.identity.peerId
    this.point = pointOfPeer(this.peerId)
    this.trust = new Trust(this.peerId, hasKey || settings.keepsToLoopback, settings)
    this.scores = new PeerScores(parts, () => this.#changed())
    this.clocks = new PeerClocks(clock, () => this.usable().filter(({ id }) => this.trust.believes(id)))
    this.table = new RoutingTable(host.services.dht)
    this.#profile = {
      run: randomBytes(8).toString('hex'),
      addresses: [],
      owns: false,
      fetches: false,
      uplink: true,
      engine: '',
      variants: [],
      sites: [],
      acceptsCrawls: false,
      relays: settings.offerRelay,
    }
    const peers = new Peers(host, {
      profile: () => this.#profile,
      neighboursOf: (peer) => this.contactsNear(peer.point, NEIGHBOURS, (other) => other !== peer),
      believes: (peer) => this.trust.believes(peer),
      admit: (peer) => this.#requests.admit(peer),
      serve: (peer, op, payload, signal) => this.#requests.serve(peer, op, payload, signal),
      greeted: (peer) => this.#greeted(peer),
      named: (by, contacts) =>
        void this.introductions.follow(by.id, contacts, this.point, this.owning(), NEIGHBOURS),
      lost: (peer, cause) => this.#lost(peer, cause),
      misbehaved: (peer, cause) => this.scores.fault(peer, cause),
    })
    const changed = (owns: boolean, addresses: string[]): void => {
      if (this.#phase === 'running') this.setProfile({ owns, addresses })
    }
    this.#peers = peers
    this.introductions = new Introductions({ peers, scores: this.scores }, this.peerId)
    this.#rejoin = new Rejoin({ peers, log }, { self: this.peerId, hasKey })
    this.#reachability = new Reachability({ host, peers, log, changed }, settings)
    const admission = new Admission({ clock, trust: this.trust }, settings)
    this.#requests = new Requests({
      peers,
      admission,
      scores: this.scores,
      clocks: this.clocks,
      reachability: this.#reachability,
      meter,
      log,
    })
  }

  /** Starts to listen. */
  async start(): Promise<void> {
    await this.#peers.listen()
    await startHost(this.#host, this.#settings)
    this.#reachability.start()
    this.#timer = setInterval(() => this.#sweep(), SWEEP_MS)
  }

  /** Resolves when the node has met its neighbours, or found none. It keeps trying either way. */
  async join(remembered: Contact[]): Promise<void> {
    const { bootstrap, relay } = this.#settings
    const given = [...bootstrap, ...relay].filter((address) => peerOfAddress(address) !== this.peerId)
    await this.#rejoin.start(given, remembered)
    await this.introductions.settled()
    await this.#reachability.check()
    await this.#telling
  }

  /** Tells the peers that this node owns nothing any more. It still answers them. */
  async leave(): Promise<void> {
    this.#phase = 'leaving'
    this.#rejoin.stop()
    this.setProfile({ owns: false, fetches: false, acceptsCrawls: false })
    await this.#telling
  }

  async stop(): Promise<void> {
    this.#phase = 'stopped'
    clearInterval(this.#timer)
    this.#rejoin.stop()
    const cause = new Error('this node is stopping')
    this.#peers.dropAll(cause)
    for (const connection of this.#host.getConnections()) connection.abort(cause)
    await this.#host.stop()
  }

  get profile(): Profile {
    return this.#profile
  }

  get reachability(): Verdict {
    return this.#reachability.verdict
  }

  /** Full multiaddrs, the widest-reaching first. */
  addresses(): string[] {
    return this.#profile.addresses.map((address) => `${address}/p2p/${this.peerId}`)
  }

  trusts(peer: string): boolean {
    return this.trust.believes(peer)
  }

  peers(): PeerInfo[] {
    return Array.from(this.#peers.live.values(), ({ id, profile, channels }) => ({
      id,
      profile,
      faults: this.scores.faultsOf(id),
      avoided: this.scores.avoids(id),
      roundTripMs: channels.at(-1)?.roundTripMs ?? 0,
    }))
  }

  /** The live peers that are not avoided. */
  usable(): Peer[] {
    return [...this.#peers.live.values()].filter(({ id }) => !this.scores.avoids(id))
  }

  /** The usable peers that own keys. */
  owning(): Peer[] {
    return this.usable().filter(({ profile }) => profile.owns)
  }

  /** Owners near a point, as a reply names them. */
  contactsNear(point: Point, count: number, fits: (peer: Peer) => boolean = () => true): Contact[] {
    return closest(point, this.owning().filter(fits), count).map(contactOf)
  }

  isQuiet(peer: string): boolean {
    return this.#peers.live.get(peer)?.channels.at(-1)?.isQuiet ?? false
  }

  keySpaceShare(): number {
    return this.reachability.owns ? keySpaceShare(this.point, this.owning()) : 0
  }

  connectionCount(): number {
    return this.#host.getConnections().length
  }

  /** Meets the peers near a key by a Kademlia walk. With few peers, the node knows them all already. */
  async lookUp(key: string, signal: AbortSignal): Promise<void> {
    if (this.owning().length < NEIGHBOURS || !this.table.mayLookUp) return
    this.#parts.meter
      .counter('kademlia_look_ups', 'Walks of the DHT after the known owners lacked a key')
      .add()
    await Promise.all((await this.table.lookUp(key, signal)).map((peer) => this.#peers.whenGreeted(peer)))
  }

  /** Gives the handler that this one replaces. */
  handle(op: string, handler: Handler): Handler | undefined {
    return this.#requests.handle(op, handler)
  }

  /** Throws the peer's own error, or `peer-unreachable`. */
  request(id: string, op: string, payload: unknown, options: RequestOptions = {}): Promise<unknown> {
    return this.#requests.send(id, op, payload, options)
  }

  setProfile(change: Partial<Profile>): void {
    const profile = { ...this.#profile, ...change }
    if (isDeepStrictEqual(profile, this.#profile)) return
    if (profile.owns !== this.#profile.owns) this.table.setServing(profile.owns).catch(() => {})
    this.#profile = profile
    const told = Array.from(this.#peers.live.values(), (peer) => this.#peers.sayHello(peer))
    this.#telling = Promise.allSettled(told)
    this.#changed()
  }

  /** Calls `listener` when a peer comes, goes or changes, until the function that it gives is called. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Calls `listener` every few seconds with how far this node's clock has been set meanwhile: mostly 0. */
  onClockCheck(listener: (stepMs: number) => void): void {
    this.#clockListeners.add(listener)
  }

  #greeted(peer: Peer): void {
    if (channelOf(peer).roundTripMs === 0) setImmediate(() => void ping(peer, this.clocks))
    if (!peer.profile.owns) this.table.evict(peer.id)
    this.#changed()
    void this.#reachability.check()
  }

  #lost(peer: Peer, cause: Error): void {
    if (this.#phase === 'stopped') return
    this.#parts.log.debug({ peer: peer.id, cause: cause.message }, 'a peer is gone')
    const wasNeeded = this.#peers.live.size < 2 * NEIGHBOURS || this.table.members().has(peer.id)
    if (wasNeeded && peer.profile.owns && !this.scores.avoids(peer.id)) this.#rejoin.miss(contactOf(peer))
    this.table.evict(peer.id)
    this.#changed()
    // Silence seldom takes one peer alone: if the link is down, the rest are found out together.
    if (cause instanceof SilenceError) this.#pingAll()
  }

  #pingAll(): void {
    for (const peer of this.#peers.live.values()) void ping(peer, this.clocks)
  }

  #changed(): void {
    if (this.#phase !== 'stopped') for (const listener of this.#listeners) listener()
  }

  #sweep(): void {
    const isWanted = ({ id, profile }: Peer): boolean => profile.relays || this.#rejoin.isGiven(id)
    sweep({ peers: this.#peers, table: this.table, clocks: this.clocks, point: this.point, isWanted })
    const stepMs = this.clocks.takeStep()
    if (stepMs !== 0) this.#pingAll()
    for (const listener of this.#clockListeners) listener(stepMs)
    void this.#reachability.check()
    if (this.#settings.offerRelay && isPastUploadLimit(this.#parts.meter)) {
      endRelaying(this.#host, new Error('the relay has reached its upload limit'))
    }
  }
}
