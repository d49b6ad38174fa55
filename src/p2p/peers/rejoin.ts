import type { Logger } from 'pino'
import { messageOf } from '../../model/errors.ts'
import { peerOfAddress } from './addresses.ts'
import { dialAddressesOf, type Peers } from './peers.ts'
import type { Contact } from './profile.ts'

const MAX_MISSED_PEERS = 64
const TICK_MS = 250
const DIALS_AT_ONCE = 8

/** Waits double from 1 s to this. Most partitions are short, so it holds for five minutes, or while alone. */
const EAGER_WAIT_MS = 8000
const EAGER_TRIES = 40
const PATIENT_WAIT_MS = 5 * 60_000

/** About a day. A peer that comes back later finds us, since it remembers us too. */
const MAX_TRIES = 330

/** How Noise, and libp2p behind it, name a peer that is not the one in the address. */
const OTHER_PEER = /(?:Payload identity key|but connected to) (\w+)/
const NO_CONNECTION = /ECONNREFUSED|E(HOST|NET)UNREACH|ENOTFOUND|dial self/

interface Missed {
  /** Unknown until a bootstrap address without a peer ID has answered. */
  id: string | undefined
  addresses: string[]
  /** The user gave it, so it is never forgotten. */
  isGiven: boolean
  tries: number
  waitMs: number
  isDialling: boolean
}

/** Keeps dialling the peers that the node was given or has lost, which also merges the halves of a partition. */
export class Rejoin {
  readonly #peers: Peers
  readonly #log: Logger
  readonly #self: string
  readonly #hasKey: boolean
  readonly #missed = new Map<string, Missed>()
  #timer: NodeJS.Timeout | undefined

  constructor(parts: { peers: Peers; log: Logger }, { self, hasKey }: { self: string; hasKey: boolean }) {
    this.#peers = parts.peers
    this.#log = parts.log
    this.#self = self
    this.#hasKey = hasKey
  }

  /** Resolves when one of them has answered, or all have failed once. */
  async start(given: string[], remembered: Contact[]): Promise<void> {
    for (const address of given) this.#add(address, peerOfAddress(address), [address], true)
    for (const contact of remembered) this.miss(contact)
    this.#timer = setInterval(() => this.#tick(), TICK_MS)
    const dials = [...this.#missed.values()].map(async (missed) => {
      if (!(await this.#dial(missed))) throw new Error('no answer')
    })
    await Promise.any(dials).catch(() => {})
  }

  stop(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
  }

  miss(contact: Contact): void {
    if (contact.addresses.length === 0) return
    this.#missed.delete(contact.id)
    this.#add(contact.id, contact.id, dialAddressesOf(contact), false)
    const lost = [...this.#missed].filter(([, { isGiven }]) => !isGiven)
    for (const [key] of lost.slice(0, -MAX_MISSED_PEERS)) this.#missed.delete(key)
  }

  isGiven(peer: string): boolean {
    return [...this.#missed.values()].some(({ id, isGiven }) => isGiven && id === peer)
  }

  #add(key: string, id: string | undefined, addresses: string[], isGiven: boolean): void {
    this.#missed.set(key, { id, addresses, isGiven, tries: 0, waitMs: 0, isDialling: false })
  }

  #tick(): void {
    const { live } = this.#peers
    let free = DIALS_AT_ONCE - [...this.#missed.values()].filter(({ isDialling }) => isDialling).length
    // The longest overdue first, so that a few frozen peers do not take every turn.
    for (const [key, missed] of [...this.#missed].sort(([, a], [, b]) => a.waitMs - b.waitMs)) {
      const isBack = missed.id !== undefined && live.has(missed.id)
      if (!missed.isGiven && (isBack || (missed.tries > MAX_TRIES && live.size > 0))) this.#missed.delete(key)
      else if (isBack) Object.assign(missed, { tries: 0, waitMs: 0 })
      else if (!missed.isDialling) {
        missed.waitMs = Math.min(missed.waitMs - TICK_MS, live.size === 0 ? EAGER_WAIT_MS : PATIENT_WAIT_MS)
        if (missed.waitMs <= 0 && free-- > 0) void this.#dial(missed)
      }
    }
  }

  async #dial(missed: Missed): Promise<boolean> {
    missed.isDialling = true
    try {
      missed.id = (await this.#peers.dial(missed.addresses)).id
      return true
    } catch (error) {
      if (missed.isGiven && missed.tries === 0 && this.#timer && this.#peers.live.size === 0)
        this.#explain(missed, error)
      return false
    } finally {
      missed.waitMs =
        missed.tries < EAGER_TRIES ? Math.min(1000 * 2 ** missed.tries, EAGER_WAIT_MS) : PATIENT_WAIT_MS
      missed.tries++
      missed.isDialling = false
    }
  }

  #explain({ addresses }: Missed, error: unknown): void {
    this.#log.warn(`cannot join ${addresses[0]}: ${this.#causeOf(messageOf(error))} The node keeps trying.`)
  }

  #causeOf(message: string): string {
    const answerer = OTHER_PEER.exec(message)?.[1]
    if (answerer === this.#self)
      return 'that leads to this node itself. Ask for an address that works from here.'
    if (answerer !== undefined)
      return `another node answers there, with the peer ID ${answerer}. Ask for a current address.`
    if (NO_CONNECTION.test(message)) return `${message}.`
    // With a wrong key, the other side is only noise, so the dial ends in a time-out or a reset.
    return this.#hasKey
      ? `${message}. If it is running, its network key may differ from this one.`
      : `${message}. If it is running, it may need a network key (--network-key or --join).`
  }
}
