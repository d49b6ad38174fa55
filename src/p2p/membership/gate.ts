import type { Connection, ConnectionGater, Stream } from '@libp2p/interface'
import { lpStream } from '@libp2p/utils'
import type { Logger } from 'pino'
import { W2mError } from '../../model/errors.ts'
import type { Host, HostOptions } from '../host.ts'
import { type Entry, MAX_ENTRY_BYTES } from './entry.ts'
import type { Member } from './member.ts'
import type { Membership } from './membership.ts'
import { MAX_DEPTH, Roster } from './roster.ts'

export const CREDENTIAL_PROTOCOL = '/w2m/credential/1.0.0'

/** Three entries for each invitation in a row, and the one that opens a network. */
const MAX_CHAIN = 3 * MAX_DEPTH + 1
const CHECK_TIMEOUT_MS = 20_000

/** A node that was told of its removal still tries now and then, since the founder may keep it after all. */
const REMOVED_PAUSE_MS = 10 * 60_000

/** An empty message ends a chain, and as a verdict it lets the peer in. */
const END = new Uint8Array()
const NO_CREDENTIAL = Uint8Array.of(0)

/**
 * Lets no stream of any protocol, ours or libp2p's, run with a peer that is not a member. The network key cannot do
 * that, since a removed member still has it. A peer that is in the roster costs no byte and no round trip.
 */
export class Gate {
  readonly #checks = new WeakMap<Connection, Promise<void>>()
  #pausedUntil = 0
  #hasWarned = false

  constructor(
    private readonly membership: Membership,
    private readonly log: Logger,
  ) {}

  /** Adds to a host's options that it dials no removed peer. One that has a new invitation will dial us. */
  withGater(options: HostOptions): HostOptions {
    const denyDialPeer: ConnectionGater['denyDialPeer'] = (peer) =>
      this.membership.isRemoved(peer.toString()) || performance.now() < this.#pausedUntil
    return { ...options, connectionGater: { ...options.connectionGater, denyDialPeer } }
  }

  /** Call it before the host starts. */
  async guard(host: Host): Promise<void> {
    await host.handle(CREDENTIAL_PROTOCOL, (stream) => this.#show(stream), { maxInboundStreams: 2 })
    host.use(async (stream, connection, next) => {
      if (stream.protocol !== CREDENTIAL_PROTOCOL) await this.#check(connection)
      next(stream, connection)
    })
    // A peer that opens no stream must not hold a connection either.
    host.addEventListener('connection:open', ({ detail }) => void this.#check(detail).catch(() => {}))
    this.membership.on('removal', () => {
      for (const connection of host.getConnections()) {
        if (!this.membership.admits(connection.remotePeer.toString())) connection.abort(refusal())
      }
    })
    this.membership.on('begin', () => {
      for (const connection of host.getConnections()) this.#check(connection).catch(() => {})
    })
  }

  async #check(connection: Connection): Promise<void> {
    const { member } = this.membership
    const peer = connection.remotePeer.toString()
    if (member === undefined || member.roster.isMember(peer)) return
    const check = this.#checks.get(connection) ?? this.#ask(connection, member)
    this.#checks.set(connection, check)
    await check
    if (member.roster.admits(peer)) return
    connection.abort(refusal())
    throw refusal()
  }

  /** Takes the peer's credential into the roster, if it has a good one. Otherwise tells it why not. */
  async #ask(connection: Connection, member: Member): Promise<void> {
    const { roster } = member
    const peer = connection.remotePeer.toString()
    const signal = AbortSignal.timeout(CHECK_TIMEOUT_MS)
    let stream: Stream | undefined
    try {
      stream = await connection.newStream(CREDENTIAL_PROTOCOL, { signal })
      const messages = lpStream(stream, { maxDataLength: MAX_ENTRY_BYTES })
      const chain: Uint8Array[] = []
      while (chain.length <= MAX_CHAIN) {
        const entry = (await messages.read({ signal })).subarray()
        if (entry.length === 0) break
        chain.push(entry)
      }
      const removal = judge(roster, peer, chain)
      const verdict = roster.admits(peer) ? END : (removal?.bytes ?? NO_CREDENTIAL)
      await messages.write(verdict, { signal })
      await stream.close({ signal })
      if (verdict === END) return
      this.log.debug({ peer }, 'a peer that is not a member was turned away')
      // It ends the stream once it has read the verdict, which ending the connection now could lose.
      await messages.read({ signal })
    } catch (error) {
      stream?.abort(error as Error)
    } finally {
      if (connection.status === 'open') member.noteKeyHolders([peer])
    }
  }

  async #show(stream: Stream): Promise<void> {
    const { member } = this.membership
    const signal = AbortSignal.timeout(CHECK_TIMEOUT_MS)
    const messages = lpStream(stream, { maxDataLength: MAX_ENTRY_BYTES })
    await messages.writeV([...(member?.chain ?? []), END], { signal })
    const verdict = (await messages.read({ signal })).subarray()
    if (member && verdict.length > 1) this.#hearOfRemoval(member, verdict)
    else if (verdict.length > 0 && !this.#hasWarned) {
      this.#hasWarned = true
      this.log.warn(
        'a peer turns this node away, since the network key alone no longer lets a node in. ' +
          'Ask one of its members for a new invitation, and start the node with --join',
      )
    }
    await stream.close({ signal })
  }

  #hearOfRemoval({ roster, identity, chain }: Member, verdict: Uint8Array): void {
    const own = new Roster(roster.founder)
    own.add([...chain, verdict])
    if (!own.isRemoved(identity.peerId)) return
    if (this.#pausedUntil === 0) {
      const name = roster.invitations.get(own.removalOf(identity.peerId)?.invitation ?? '')?.invite.name
      this.log.warn(
        `the founder has removed "${name}", through which this node was a member, so its peers turn it away. ` +
          'To come back, ask for a new invitation and start the node with --join',
      )
    }
    this.#pausedUntil = performance.now() + REMOVED_PAUSE_MS
  }
}

/**
 * Adds a chain to the roster if it makes the peer a member. Otherwise gives the removal that is in its way, if any.
 * It is tried on a copy first, so that a removed member cannot fill the roster with new identities.
 */
function judge(roster: Roster, peer: string, chain: Uint8Array[]): Entry | undefined {
  const trial = new Roster(roster.founder)
  // A chain that fails may be of another founder, who has the same network key.
  trial.add(chain, peer, 'skip')
  for (const id of trial.invitations.keys()) {
    const { removal, keeps = new Map<string, Entry>() } = roster.invitations.get(id) ?? {}
    trial.add([...keeps.values(), ...(removal ? [removal] : [])].map(({ bytes }) => bytes))
  }
  const invited = trial.usedBy(peer).find((one) => trial.holds(peer, one))
  if (invited === undefined) return trial.removalOf(peer)
  roster.add(
    trial.chain(peer, invited).map(({ bytes }) => bytes),
    peer,
  )
  return undefined
}

function refusal(): W2mError {
  return new W2mError('declined', 'it is not a member of this network')
}
