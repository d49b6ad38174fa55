import type { Logger } from 'pino'
import { messageOf } from '../../model/errors.ts'
import type { Identity } from '../../p2p/membership/identity.ts'
import type { Network } from '../../p2p/network.ts'
import { isPeerId } from '../../p2p/peers/peer-id.ts'
import { dropSigners, signersIn } from '../../storage/signers.ts'
import type { Store } from '../../storage/store.ts'
import { decodeInvitation, keepInvitation } from '../invitation.ts'
import { rememberedPeers } from '../membership.ts'
import type { Settings } from '../settings.ts'
import { invitationOf, keepEarlierSigners, openMember, readEarlierSigners, readRoster } from './folder.ts'

/** Ties a running node's membership to its folder and its store. */
export class RunningMembership {
  #dropping = Promise.resolve()

  constructor(
    private readonly settings: Settings,
    private readonly identity: Identity,
    private readonly network: Network,
    private readonly store: Store,
    private readonly log: Logger,
  ) {
    network.trust.membership.on('removal', () => this.#dropRemoved())
  }

  /** Comes before the first connection. An invitation that fails does not replace the one that the folder has. */
  start(): void {
    this.load()
    const { data, join } = this.settings
    const isOutranked =
      join !== undefined && !decodeInvitation(join).credential && this.network.trust.membership.member
    if (join !== undefined && !isOutranked) keepInvitation(data, join)
  }

  /** Takes in what a command wrote, which passes it on. If it `waits`, gives the peers that have it. */
  async reload(waits: boolean): Promise<string[]> {
    this.load()
    return waits ? this.network.rosterSync.spread() : []
  }

  /** Called at the start, and whenever a command has changed the folder. */
  load(): void {
    const { settings, identity, log } = this
    const { membership } = this.network.trust
    if (membership.member) {
      readRoster(settings.data, membership.member.roster)
      return
    }
    const credential = invitationOf(settings)?.credential
    if (credential === undefined) return
    const member = openMember(settings.data, identity, credential, (error) =>
      log.warn(`${error.message}. The node goes on, and learns its members again after a restart`),
    )
    let earlier = readEarlierSigners(settings.data, credential.founder)
    if (earlier === undefined) {
      earlier = this.#attempt(() => signersIn(this.store).filter(isPeerId)) ?? []
      member.noteKeyHolders([...new Set([...earlier, ...rememberedPeers(this.store).map(({ id }) => id)])])
      this.#attempt(() => keepEarlierSigners(settings.data, credential.founder, earlier ?? []))
    }
    membership.begin(member, earlier)
    if (member.roster.hasRemovals) this.#dropRemoved()
  }

  /** This only frees the room. Their records are refused wherever they are read. */
  #dropRemoved(): void {
    this.#dropping = this.#dropping
      .then(async () => {
        if (!this.store.db.isOpen) return
        const removed = signersIn(this.store).filter((signer) => this.network.trust.isRemoved(signer))
        if (removed.length > 0) await this.store.disk.inSlices(dropSigners(this.store, removed))
      })
      .catch((error) => this.log.warn(`the pages of removed members still take room: ${messageOf(error)}`))
  }

  /** A full or damaged disk is no reason not to start. */
  #attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      this.log.warn(`cannot note who signed the pages that this node holds: ${messageOf(error)}`)
      return undefined
    }
  }
}
