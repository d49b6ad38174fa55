import { randomBytes } from 'node:crypto'
import { messageOf, W2mError } from '../../model/errors.ts'
import { type Claim, type Entry, idOfEntry, NO_INVITATION, signEntry } from './entry.ts'
import { Identity, SEED_BYTES } from './identity.ts'
import { type Invited, MAX_DEPTH, Roster } from './roster.ts'

/** What makes the holder of an invitation a member. */
export interface Credential {
  founder: string
  /** The seed of the invitation's own key. */
  secret: Uint8Array
  /** Entries of the roster, from the founder down. The last is the invitation's own. */
  chain: Uint8Array[]
}

/** This node in a network that has a founder: its copy of the roster, and the entries that it signs. */
export class Member {
  #invited: Invited | undefined

  constructor(
    readonly identity: Identity,
    readonly roster: Roster,
  ) {}

  /** Founds a network, and gives the founder's own credential. `isOpen` lets in those who have only its key. */
  static found(identity: Identity, isOpen: boolean): Credential {
    const founder = new Member(identity, new Roster(identity.peerId))
    if (isOpen) founder.sign([{ kind: 'open' }])
    return founder.invite('founder')
  }

  get isFounder(): boolean {
    return this.identity.peerId === this.roster.founder
  }

  /** The invitation that this node speaks through: the one that it was started with, while that holds. */
  get invited(): Invited | undefined {
    if (this.isFounder) return undefined
    const { peerId } = this.identity
    const used = [...(this.#invited ? [this.#invited] : []), ...this.roster.usedBy(peerId)]
    return used.find((invited) => this.roster.holds(peerId, invited)) ?? used[0]
  }

  /** What this node shows to a peer that does not know it. */
  get chain(): Uint8Array[] {
    return this.roster.chain(this.identity.peerId, this.invited).map(({ bytes }) => bytes)
  }

  /** Ties this node's identity to an invitation. Doing so again changes nothing. */
  join({ secret, chain }: Credential): void {
    const key = new Identity(secret)
    const invitation = idOfEntry(chain.at(-1) ?? new Uint8Array())
    try {
      this.roster.add(chain)
      this.#invited = this.roster.invitations.get(invitation)
      if (this.#invited?.invite.subject !== key.peerId) throw new Error('it does not lead to its founder')
    } catch (error) {
      throw new W2mError(
        'bad-settings',
        `the invitation is not valid: ${messageOf(error)}. Ask for a new one`,
      )
    }
    if (this.isFounder) return
    const claim: Claim = { kind: 'join', subject: key.peerId, invitation }
    this.roster.add([signEntry(this.roster.founder, claim, this.identity, key)])
  }

  /** The secret is kept nowhere here, so a thief of this folder gets no invitation that it issued. */
  invite(name?: string): Credential {
    const { roster, identity, invited } = this
    if (!roster.isMember(identity.peerId))
      throw new W2mError('declined', 'this node was removed from its network, so it cannot invite')
    if (invited?.depth === MAX_DEPTH) {
      const cause = `this node is ${MAX_DEPTH} invitations away from the founder, which is the limit`
      throw new W2mError('declined', `${cause}: ask a nearer member to invite`)
    }
    const secret = randomBytes(SEED_BYTES)
    const subject = new Identity(secret).peerId
    const [invite] = this.sign([
      {
        kind: 'invite',
        subject,
        invitation: this.#through,
        name: name ?? `member-${subject.slice(-6).toLowerCase()}`,
      },
    ])
    if (!invite)
      throw new W2mError('declined', 'the roster is full: the founder can make room by removing members')
    return { founder: roster.founder, secret, chain: [...this.chain, invite.bytes] }
  }

  /** Tells the network of peers that have only its key, so that the founder can keep them when it closes. */
  noteKeyHolders(peers: string[]): void {
    const { roster } = this
    const unknown = peers.filter((peer) => !roster.isMember(peer) && !roster.keyHolders.has(peer))
    if (roster.isOpen)
      this.sign(unknown.map((subject) => ({ kind: 'seen', subject, invitation: this.#through })))
  }

  sign(claims: Claim[]): Entry[] {
    return this.roster.add(claims.map((claim) => signEntry(this.roster.founder, claim, this.identity)))
  }

  get #through(): string {
    return this.invited?.invite.id ?? NO_INVITATION
  }
}
