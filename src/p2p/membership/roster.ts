import { EventEmitter } from 'node:events'
import { type Entry, idOfEntry, NO_INVITATION, readEntry } from './entry.ts'

/** Invitations in a row from the founder. Each adds some 600 letters to the next. */
export const MAX_DEPTH = 16

/** Room for 20,000 members. What a removed member wrote does not count, so its flood ends with it. */
export const MAX_ENTRIES = 50_000

/** An invitation, and what became of it. */
export interface Invited {
  readonly invite: Entry
  /** The inviter's own invitation. The founder needs none. */
  readonly parent: Invited | undefined
  readonly depth: number
  /** By peer ID: the identities that used it, and those of them that the founder kept. */
  readonly joins: Map<string, Entry>
  readonly keeps: Map<string, Entry>
  removal?: Entry
}

/**
 * Who belongs to a network. It is a set of signed entries that only grows, and the answers depend on nothing but
 * that set. So nodes agree whatever their clocks say and in whatever order they heard, and a founder that is
 * restored from an old backup undoes nothing.
 */
export class Roster extends EventEmitter<{ added: [entries: Entry[], sender: string | undefined] }> {
  /** Each comes after those that it rests on. */
  readonly entries = new Map<string, Entry>()
  readonly invitations = new Map<string, Invited>()
  /** Peers that came with the network key alone, each with the entries of those who saw it. */
  readonly keyHolders = new Map<string, Entry[]>()
  readonly #used = new Map<string, Invited[]>()
  readonly #keptKeyHolders = new Set<string>()
  readonly #removedKeyHolders = new Map<string, Entry>()
  #opening: Entry | undefined
  #hasRemovals = false
  #voidEntries = 0

  constructor(readonly founder: string) {
    super()
  }

  /** The network had a key before it had a founder. */
  get wasOpen(): boolean {
    return this.#opening !== undefined
  }

  /** The key alone lets a peer in. That ends with the first removal, since the removed member has the key too. */
  get isOpen(): boolean {
    return this.wasOpen && !this.#hasRemovals
  }

  get hasRemovals(): boolean {
    return this.#hasRemovals
  }

  isMember(peer: string): boolean {
    if (peer === this.founder) return true
    const used = this.#used.get(peer)
    if (used) return used.some((invited) => this.holds(peer, invited))
    return this.#keptKeyHolders.has(peer) && !this.#removedKeyHolders.has(peer)
  }

  admits(peer: string): boolean {
    return this.isOpen || this.isMember(peer)
  }

  /** Known to be out, and not merely unknown. */
  isRemoved(peer: string): boolean {
    return (this.#used.has(peer) || this.#removedKeyHolders.has(peer)) && !this.isMember(peer)
  }

  /** The invitations that a peer has used, the latest that we heard of first. */
  usedBy(peer: string): Invited[] {
    return this.#used.get(peer) ?? []
  }

  /** Whether this invitation makes this peer a member. */
  holds(peer: string, invited: Invited): boolean {
    if (invited.removal || !invited.joins.has(peer)) return false
    return invited.keeps.has(peer) || this.isValid(invited)
  }

  /** Whether a new identity could join with it. */
  isValid({ removal, parent, invite }: Invited): boolean {
    return !removal && (parent === undefined || this.holds(invite.signer, parent))
  }

  nameOf(peer: string): string | undefined {
    if (peer === this.founder) return 'founder'
    const used = this.usedBy(peer)
    return (used.find((invited) => this.holds(peer, invited)) ?? used[0])?.invite.name
  }

  /** The entries that lead from the founder to a peer's use of an invitation. */
  chain(peer: string, invited: Invited | undefined): Entry[] {
    if (invited === undefined) return this.#opening ? [this.#opening] : []
    const { invite, parent, joins, keeps } = invited
    const own = [invite, joins.get(peer), keeps.get(peer)].filter((entry) => entry !== undefined)
    return [...this.chain(invite.signer, parent), ...own]
  }

  /** The founder's word that puts a peer out. */
  removalOf(peer: string): Entry | undefined {
    let [invited]: Array<Invited | undefined> = this.usedBy(peer)
    while (invited && !invited.removal) invited = invited.parent
    return invited?.removal ?? this.#removedKeyHolders.get(peer)
  }

  /**
   * Takes the entries that are new and rest on known ones, and returns them. At a false one it throws
   * `bad-message`, unless told to skip it, and keeps those before it.
   */
  add(entries: Iterable<Uint8Array>, sender?: string, ifFalse: 'throw' | 'skip' = 'throw'): Entry[] {
    const added: Entry[] = []
    try {
      for (const bytes of entries) {
        const entry = this.entries.has(idOfEntry(bytes)) ? undefined : this.#read(bytes, ifFalse)
        if (entry === undefined || !this.#hasRoomFor(entry) || !this.#apply(entry)) continue
        this.entries.set(entry.id, entry)
        added.push(entry)
      }
    } finally {
      if (added.some(({ kind }) => kind === 'remove'))
        this.#voidEntries = [...this.entries.values()].filter((entry) => this.#isVoid(entry)).length
      if (added.length > 0) this.emit('added', added, sender)
    }
    return added
  }

  #read(bytes: Uint8Array, ifFalse: 'throw' | 'skip'): Entry | undefined {
    try {
      return readEntry(this.founder, bytes)
    } catch (error) {
      if (ifFalse === 'throw') throw error
      return undefined
    }
  }

  #hasRoomFor(entry: Entry): boolean {
    if (this.entries.size < MAX_ENTRIES || entry.signer === this.founder) return true
    return this.entries.size - this.#voidEntries < MAX_ENTRIES && !this.#isVoid(entry)
  }

  #isVoid({ kind, signer, invitation }: Entry): boolean {
    const invited = this.invitations.get(invitation)
    if (invited === undefined || signer === this.founder) return false
    return !this.holds(signer, invited) && (kind !== 'join' || !this.isValid(invited))
  }

  /** False if the signer had no right to it, or if it rests on an entry that is not here. */
  #apply(entry: Entry): boolean {
    const { id, kind, signer, subject, invitation } = entry
    const invited = this.invitations.get(invitation)
    if (invited === undefined && invitation !== NO_INVITATION) return false
    const isByFounder = signer === this.founder
    const isByMember = invited ? invited.joins.has(signer) : isByFounder
    switch (kind) {
      case 'invite': {
        const depth = (invited?.depth ?? 0) + 1
        if (!isByMember || depth > MAX_DEPTH) return false
        this.invitations.set(id, {
          invite: entry,
          parent: invited,
          depth,
          joins: new Map(),
          keeps: new Map(),
        })
        return true
      }
      case 'join':
        if (invited?.invite.subject !== subject || entry.name !== '') return false
        invited.joins.set(signer, entry)
        this.#used.set(signer, [invited, ...this.usedBy(signer)])
        return true
      case 'seen':
        if (isByMember) this.keyHolders.set(subject, [...(this.keyHolders.get(subject) ?? []), entry])
        return isByMember
      default:
        if (isByFounder) this.#applyFounders(entry, invited)
        return isByFounder
    }
  }

  /** Without an invitation, `keep` and `remove` are about a peer that has only the key. */
  #applyFounders(entry: Entry, invited: Invited | undefined): void {
    const { kind, subject } = entry
    if (kind === 'open') this.#opening = entry
    else if (kind === 'keep' && invited) invited.keeps.set(subject, entry)
    else if (kind === 'keep') this.#keptKeyHolders.add(subject)
    else {
      this.#hasRemovals = true
      if (invited) invited.removal = entry
      else this.#removedKeyHolders.set(subject, entry)
    }
  }
}
