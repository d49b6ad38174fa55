import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Random, shuffle } from '../../model/random.ts'
import { type RunningNode, startNode } from '../../node/compose.ts'
import { loadIdentity } from '../../node/data-folder.ts'
import { resolveSettings, type Settings, type SettingsInput } from '../../node/settings.ts'
import { NEIGHBOURS } from '../../p2p/peers/profile.ts'
import type { Workers } from '../../workers/workers.ts'
import { collaborate } from './collaborative.ts'
import { LIES, type Lie } from './liars.ts'
import { Links, type Place } from './links.ts'
import type { LinkPlan, Run } from './scenario/setup.ts'

/** With only one, a newcomer whose contact crashes at that moment would stay alone for ever. */
const BOOTSTRAP_PEERS = 3

/** A node of a run. */
export interface Member extends Place {
  /** From 1, in the order of joining. */
  number: number
  node: RunningNode
  settings: Settings
  lie: Lie | undefined
  liesTold: number
  /** It joined by an event. */
  isNewcomer: boolean
  isGone: boolean
}

/** Starts and ends the nodes of one run. They are the product's own, and share a process and its workers. */
export class Fleet {
  /** Includes the nodes that have left or crashed. */
  readonly members: Member[] = []
  readonly links: Links
  readonly #folder = mkdtempSync(join(tmpdir(), 'w2m-simulate-'))
  readonly #stopping = new AbortController()
  readonly #joining = new Set<Promise<unknown>>()
  /** Every honest node that there will be, since trust is given at a node's start. */
  #honestIds: string[] = []
  #started = 0

  constructor(
    private readonly run: Run,
    private readonly workers: Workers,
    private readonly random: Random,
  ) {
    this.links = new Links({ roundTripMs: run.roundTrip, bytesPerSecond: run.bandwidth })
  }

  /** Nodes join one at a time, through random earlier ones. Liars and collaborators take their roles once all have joined. */
  async start(newcomers: number, signal: AbortSignal): Promise<void> {
    const { nodes, dishonest } = this.run
    const numbers = Array.from(
      { length: dishonest.length > 0 ? nodes + newcomers : 0 },
      (_, index) => index + 1,
    )
    this.#honestIds = numbers
      .filter((number) => !this.#lieOf(number))
      .map((number) => loadIdentity(this.#dataOf(number)).peerId)
    for (let count = 0; count < nodes; count++) {
      signal.throwIfAborted()
      await this.#add()
    }
    for (const member of this.members) this.#takeRole(member)
    this.changeLinks({ dropOuts: this.run.dropOuts })
  }

  /** What the plan leaves out stays as it is. Drop-outs hit the honest nodes that joined last. */
  changeLinks({ roundTrip, bandwidth, dropOuts }: LinkPlan): void {
    const { links } = this
    const { roundTripMs, bytesPerSecond } = links.shape
    links.shape = { roundTripMs: roundTrip ?? roundTripMs, bytesPerSecond: bandwidth ?? bytesPerSecond }
    if (dropOuts) links.dropOut(this.serving().slice(-dropOuts.nodes), dropOuts)
  }

  /** The members that run, the dishonest and the frozen included. */
  running(): Member[] {
    return this.members.filter(({ isGone }) => !isGone)
  }

  /** The honest members that answer. Readers use these, and only their copies count. */
  serving(): Member[] {
    return this.running().filter(({ lie, isFrozen }) => lie === undefined && !isFrozen)
  }

  /** Whether each member knows all the others again or, in a large network, some of the other half. */
  isMerged(): boolean {
    const serving = this.serving()
    return serving.every(({ node, half }) => {
      const known = new Set(node.network.peers().map(({ id }) => id))
      const others = serving
        .filter((other) => other.half !== half)
        .map((other) => known.has(other.node.peerId))
      return serving.length > NEIGHBOURS ? others.includes(true) : !others.includes(false)
    })
  }

  /** Whether a member that was cut off knows those that it can reach again or, in a large network, enough of them. */
  isBack(member: Member): boolean {
    if (member.isGone || member.isFrozen) return true
    const known = new Set(member.node.network.peers().map(({ id }) => id))
    const others = this.#reachableFrom(member).filter((other) => other !== member)
    return others.filter(({ node }) => known.has(node.peerId)).length >= Math.min(others.length, NEIGHBOURS)
  }

  /** With the `number` of a node that has gone, it starts on that node's data folder. */
  async join(number?: number): Promise<void> {
    const joined = this.#add(number)
    this.#joining.add(joined)
    this.#takeRole(await joined.finally(() => this.#joining.delete(joined)))
  }

  remove(member: Member, how: 'crash' | 'stop'): Promise<void> {
    member.isGone = true
    return member.node[how]()
  }

  /** Stops a node cleanly, and starts it again on its data folder. */
  async restart(member: Member): Promise<void> {
    await this.remove(member, 'stop')
    await this.join(member.number)
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    await Promise.allSettled(this.#joining)
    await Promise.allSettled(this.members.map((member) => this.remove(member, 'crash')))
    this.links.stop()
    rmSync(this.#folder, { recursive: true, force: true })
  }

  async #add(number = ++this.#started): Promise<Member> {
    const { settings: own, caches, trust } = this.run
    const lie = this.#lieOf(number)
    const place: Place = { half: number % 2 === 1 ? 0 : 1, isFrozen: false }
    const known = this.#reachableFrom(place)
    const contacts = this.run.mode === 'dht' ? shuffle(known, this.random).slice(0, BOOTSTRAP_PEERS) : known
    const settings = resolveSettings({
      ...(own as SettingsInput),
      data: this.#dataOf(number),
      http: '127.0.0.1:0',
      listen: '/ip4/127.0.0.1/tcp/0',
      bootstrap: contacts.flatMap(({ node }) => node.network.addresses()),
      trust: trust === 'honest' && lie === undefined ? this.#honestIds : [],
      allowPrivate: true,
      allowHost: '127.0.0.1',
      // All the readers have one address.
      clientRate: 0,
      logLevel: 'error',
    })
    const overrides = {
      workers: this.workers,
      libp2p: this.links.plugIn(place),
      probesLoopback: this.run.probes,
      ...(!caches && { cacheBytes: 0 }),
    }
    const node = await startNode(settings, overrides)
    const member = Object.assign(place, {
      number,
      node,
      settings,
      lie,
      liesTold: 0,
      isNewcomer: number > this.run.nodes,
      isGone: false,
    })
    this.members.push(member)
    return member
  }

  #reachableFrom(place: Place): Member[] {
    return this.serving().filter(({ half }) => !this.links.isSplit || half === place.half)
  }

  #takeRole(member: Member): void {
    const { node, lie } = member
    if (this.run.mode !== 'dht') collaborate(node, () => this.#neighboursOf(member))
    if (lie)
      LIES[lie]({
        node,
        honest: this.#honestIds,
        told: () => member.liesTold++,
        signal: this.#stopping.signal,
      })
  }

  /** The nearest on a ring, in the order of joining. The ring closes over those that have gone. */
  #neighboursOf(member: Member): string[] {
    const ring = this.run.mode === 'proxy' ? [] : this.running()
    const distanceOf = (other: Member): number => {
      const steps = Math.abs(ring.indexOf(other) - ring.indexOf(member))
      return Math.min(steps, ring.length - steps)
    }
    const nearest = ring.filter((other) => other !== member).sort((a, b) => distanceOf(a) - distanceOf(b))
    return nearest.slice(0, this.run.neighbours).map(({ node }) => node.peerId)
  }

  /** The dishonest are the last of the first nodes. */
  #lieOf(number: number): Lie | undefined {
    const { nodes, dishonest } = this.run
    return dishonest[number - 1 - (nodes - dishonest.length)]
  }

  #dataOf(number: number): string {
    return join(this.#folder, String(number))
  }
}
