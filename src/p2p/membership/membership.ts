import { EventEmitter } from 'node:events'
import type { Entry } from './entry.ts'
import type { Member } from './member.ts'

interface MembershipEvents {
  /** The node has a founder now. */
  begin: []
  added: [entries: Entry[], sender: string | undefined]
  /** Someone may have lost the right to be a peer, or to be believed. */
  removal: []
}

/**
 * A running node's place in its network. It has no `member` in an open network, or with only a network key. That can
 * change while it runs, since `invite` may make it a founder.
 */
export class Membership extends EventEmitter<MembershipEvents> {
  #member: Member | undefined
  #earlierSigners = new Set<string>()

  get member(): Member | undefined {
    return this.#member
  }

  /** `earlierSigners` signed what the node held before it had this founder. */
  begin(member: Member, earlierSigners: string[]): void {
    this.#member = member
    this.#earlierSigners = new Set(earlierSigners)
    member.roster.on('added', (entries, sender) => {
      // First, so that a removed peer is sent nothing more. A late `join` can show a known peer to be removed.
      if (entries.some(({ kind, signer }) => kind === 'remove' || this.isRemoved(signer)))
        this.emit('removal')
      this.emit('added', entries, sender)
    })
    this.emit('begin')
  }

  admits(peer: string): boolean {
    return this.#member?.roster.admits(peer) ?? true
  }

  vouchesFor(signer: string): boolean {
    return this.admits(signer) || (this.#earlierSigners.has(signer) && !this.isRemoved(signer))
  }

  isRemoved(peer: string): boolean {
    return this.#member?.roster.isRemoved(peer) ?? false
  }
}
