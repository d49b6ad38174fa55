import type { Logger } from 'pino'
import { messageOf } from '../../model/errors.ts'
import { peerOfAddress } from './addresses.ts'
import type { Connections } from './connections.ts'
import { OutdatedPeerError } from './outdated-peers.ts'
import type { PeerScores } from './peer-scores.ts'
import { contactOf, type Peer, type PeerTable } from './peer-table.ts'
import { type Contact, dialAddressesOf } from './profile.ts'

const MAX_LOST_PEERS = 64
const TICK_MS = 250
const DIALS_AT_ONCE = 8

/**
 * Waits double from 1 s up to `least`. Most cuts are short, so they stay there for minutes, and while the node is
 * alone. Later they are a share of the time that the peer has been away.
 */
const WAIT_MS = { least: 3000, most: 5 * 60_000, shareOfAbsence: 1 / 60 }

/** While most peers are lost, the fault is probably in our own link, and then a dial costs nothing. */
const CUT_OFF_WAIT_MS = 20_000

/** Each dial of a peer that is too old costs a whole handshake. */
const OUTDATED_WAIT_FACTOR = 5

/** A peer that comes back later finds us, since it remembers us too. */
const FORGET_AFTER_MS = 86_400_000

/** How Noise, and libp2p behind it, name a peer that is not the one in the address. */
const OTHER_PEER = /(?:Payload identity key|but connected to) (\w+)/
const NO_CONNECTION = /ECONNREFUSED|E(HOST|NET)UNREACH|ENOTFOUND|dial self|nothing answers/

interface Target {
  /** Unknown until a bootstrap address without a peer ID has answered. */
  id: string | undefined
  addresses: string[]
  /** The user gave it, so it is never forgotten. */
  isBootstrap: boolean
  tries: number
  awayMs: number
  isOutdated?: boolean
  waitMs: number
  isDialling: boolean
}

export interface RediallerSettings {
  bootstrap: string[]
  relay: string[]
  networkKey: Uint8Array | undefined
}

/** Keeps dialling bootstrap peers and lost ones. That also joins the halves of a partition when it ends. */
export class Redialler {
  readonly #targets = new Map<string, Target>()
  #timer: NodeJS.Timeout | undefined

  constructor(
    private readonly self: string,
    private readonly peers: PeerTable,
    private readonly connections: Connections,
    private readonly scores: PeerScores,
    private readonly log: Logger,
    private readonly settings: RediallerSettings,
  ) {
    peers.on('lost', (peer, cause) => log.debug({ peer: peer.id, cause: cause.message }, 'a peer is gone'))
  }

  /** Resolves when one peer has answered, or all have failed once. */
  async start(remembered: Contact[]): Promise<void> {
    for (const address of [...this.settings.bootstrap, ...this.settings.relay]) {
      const id = peerOfAddress(address)
      if (id !== this.self) this.#add(address, id, [address], true)
    }
    for (const contact of remembered) this.#addContact(contact)
    this.#timer = setInterval(() => this.#tick(), TICK_MS)
    const dials = [...this.#targets.values()].map(async (target) => {
      if (!(await this.#dial(target))) throw new Error('no answer')
    })
    await Promise.any(dials).catch(() => {})
  }

  stop(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
  }

  addLost(peer: Peer): void {
    if (peer.profile.owns && !this.scores.avoids(peer.id)) this.#addContact(contactOf(peer))
  }

  isBootstrap(peer: string): boolean {
    return [...this.#targets.values()].some(({ id, isBootstrap }) => isBootstrap && id === peer)
  }

  #addContact(contact: Contact): void {
    if (contact.addresses.length === 0) return
    this.#targets.delete(contact.id)
    this.#add(contact.id, contact.id, dialAddressesOf(contact), false)
    const lost = [...this.#targets].filter(([, { isBootstrap }]) => !isBootstrap)
    for (const [key] of lost.slice(0, -MAX_LOST_PEERS)) this.#targets.delete(key)
  }

  #add(key: string, id: string | undefined, addresses: string[], isBootstrap: boolean): void {
    this.#targets.set(key, { id, addresses, isBootstrap, tries: 0, awayMs: 0, waitMs: 0, isDialling: false })
  }

  #tick(): void {
    const { live } = this.peers
    let free = DIALS_AT_ONCE - [...this.#targets.values()].filter(({ isDialling }) => isDialling).length
    const isCutOff =
      [...this.#targets.values()].filter(({ id, isBootstrap }) => !isBootstrap && !live.has(id ?? ''))
        .length > live.size
    const longestMs = live.size === 0 ? WAIT_MS.least : isCutOff ? CUT_OFF_WAIT_MS : WAIT_MS.most
    // The longest overdue first, so that a few frozen peers do not take every turn.
    for (const [key, target] of [...this.#targets].sort(([, a], [, b]) => a.waitMs - b.waitMs)) {
      target.awayMs += TICK_MS
      const isBack = target.id !== undefined && live.has(target.id)
      if (!target.isBootstrap && (isBack || (target.awayMs > FORGET_AFTER_MS && live.size > 0)))
        this.#targets.delete(key)
      else if (isBack) Object.assign(target, { tries: 0, awayMs: 0, waitMs: 0, isOutdated: false })
      else if (!target.isDialling) {
        target.waitMs = Math.min(target.waitMs - TICK_MS, target.isOutdated ? WAIT_MS.most : longestMs)
        if (target.waitMs <= 0 && free-- > 0) void this.#dial(target)
      }
    }
  }

  async #dial(target: Target): Promise<boolean> {
    target.isDialling = true
    const start = performance.now()
    try {
      target.id = (await this.connections.dial(target.addresses)).id
      // One peer's return often means that our own link is back.
      if (target.tries > 0)
        for (const other of this.#targets.values()) if (!other.isOutdated) other.waitMs = 0
      return true
    } catch (error) {
      target.isOutdated = error instanceof OutdatedPeerError
      if (
        target.isBootstrap &&
        !target.isOutdated &&
        target.tries === 0 &&
        this.#timer &&
        this.peers.live.size === 0
      )
        this.#explain(target, error)
      return false
    } finally {
      // A dial that ran into its time-out was a wait itself.
      target.waitMs = waitAfterDial(target) - (performance.now() - start)
      target.tries++
      target.isDialling = false
    }
  }

  #explain({ addresses }: Target, error: unknown): void {
    this.log.warn(`cannot join ${addresses[0]}: ${this.#causeOf(messageOf(error))} The node keeps trying.`)
  }

  #causeOf(message: string): string {
    const answerer = OTHER_PEER.exec(message)?.[1]
    if (answerer === this.self)
      return 'that leads to this node itself. Ask for an address that works from here.'
    if (answerer !== undefined)
      return `another node answers there, with the peer ID ${answerer}. Ask for a current address.`
    if (NO_CONNECTION.test(message)) return `${message}.`
    // With a wrong key neither side can decrypt the other, so the dial ends in a time-out or a reset.
    return this.settings.networkKey
      ? `${message}. If it is running, its network key may differ from this one.`
      : `${message}. If it is running, it may need a network key (--network-key or --join).`
  }
}

function waitAfterDial({ tries, awayMs, isOutdated }: Target): number {
  const { least, most, shareOfAbsence } = WAIT_MS
  const waitMs = Math.min(1000 * 2 ** tries, Math.max(least, awayMs * shareOfAbsence))
  return Math.min(isOutdated ? OUTDATED_WAIT_FACTOR * waitMs : waitMs, most)
}
