import { didYouMean } from '../../files/suggest.ts'
import { W2mError } from '../../model/errors.ts'
import { isPeerId } from '../peers/peer-id.ts'
import type { Claim } from './entry.ts'
import type { Member } from './member.ts'
import type { Invited, Roster } from './roster.ts'

/** Of an invitation's ID, as many hexadecimal digits as lists show. */
export const SHORT_ID = 8

/** Peers that have only the network key, whether they are still members or not. */
export function keyHoldersOf(roster: Roster): string[] {
  return [...roster.keyHolders.keys()].filter(
    (peer) => peer !== roster.founder && roster.usedBy(peer).length === 0,
  )
}

/**
 * Removes the member that `name` means, with all whom it invited but the `kept`. Each is a name, an invitation's ID
 * or a peer ID. Returns the invitations that it removed, which are none for a peer that has only the key.
 */
export function removeMember(founder: Member, name: string, kept: string[]): Invited[] {
  const { roster } = founder
  if (!founder.isFounder) {
    throw new W2mError(
      'declined',
      `only the founder can remove a member: run this on the node ${roster.founder}`,
    )
  }
  const isKeyHolder =
    roster.wasOpen && isPeerId(name) && name !== roster.founder && roster.usedBy(name).length === 0
  const removed = isKeyHolder ? [] : find(roster, name)
  if (name === roster.founder || removed.some((one) => isFoundersOwn(roster, one) && one.joins.size === 0))
    throw new W2mError('declined', 'the founder cannot be removed')
  const removals: Claim[] = isKeyHolder
    ? [{ kind: 'remove', subject: name }]
    : removed.map(({ invite }) => ({ kind: 'remove', invitation: invite.id }))
  const keeps = kept.flatMap((one) => keepsFor(roster, one, removed))
  // A key holder that only a removed member has seen may be one of its own making.
  const falls = (invited: Invited | undefined): boolean =>
    invited !== undefined && (removed.includes(invited) || falls(invited.parent))
  const seenByOthers = (peer: string): boolean =>
    roster.keyHolders.get(peer)?.some(({ invitation }) => !falls(roster.invitations.get(invitation))) ?? false
  const keyHolders = roster.isOpen
    ? keyHoldersOf(roster).filter((peer) => peer !== name && seenByOthers(peer))
    : []
  // Removals go last, so that no node cuts a peer off before it hears that the peer is kept.
  founder.sign([...keeps, ...keyHolders.map((subject): Claim => ({ kind: 'keep', subject })), ...removals])
  return removed
}

/** The invitation in the founder's own folder, which other nodes on its machine may have joined with. */
export function isFoundersOwn(roster: Roster, { invite }: Invited): boolean {
  return invite.signer === roster.founder && invite.name === 'founder'
}

/** The inviter knows an invitation's secret, so the founder keeps an identity, and never the invitation itself. */
function keepsFor(roster: Roster, name: string, removed: Invited[]): Claim[] {
  if (keyHoldersOf(roster).includes(name)) return [{ kind: 'keep', subject: name }]
  const found = find(roster, name).filter((invited) => !invited.removal && !removed.includes(invited))
  const seats = found.flatMap(({ joins, invite }) =>
    [...joins.keys()]
      .filter((peer) => !isPeerId(name) || peer === name)
      .map((subject): Claim => ({ kind: 'keep', subject, invitation: invite.id })),
  )
  const peers = [...new Set(seats.map(({ subject }) => subject))]
  if (peers.length === 1) return seats
  let cause = `several nodes use it, so name each by its peer ID: ${peers.join(', ')}`
  if (peers.length === 0)
    cause = 'no node is known to use its invitation, whose secret its inviter knows. Send it a new one'
  if (found.length === 0) cause = 'it is removed itself'
  throw new W2mError('declined', `"${name}" cannot be kept: ${cause}`)
}

/** One inviter's invitations of one name are one member, as when the first was lost in the post. */
function find(roster: Roster, name: string): Invited[] {
  const all = [...roster.invitations.values()]
  const fold = (text: string): string => text.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase()
  if (name === roster.founder) return []
  // IDs go first, since a member could give any of them as a name to an invitation of its own.
  if (roster.usedBy(name).length > 0) return roster.usedBy(name)
  const byId = name.length < SHORT_ID ? [] : all.filter(({ invite }) => invite.id.startsWith(fold(name)))
  const matches = byId.length > 0 ? byId : all.filter(({ invite }) => fold(invite.name) === fold(name))
  const current = matches.filter((one) => roster.isValid(one) || (!one.removal && one.keeps.size > 0))
  const found = current.length > 0 ? current : matches
  if (found.length === 0) {
    const mend =
      didYouMean(
        name,
        all.map(({ invite }) => invite.name),
      ) || '; "w2m-node member list" shows them'
    throw new W2mError('not-found', `there is no member "${name}"${mend}`)
  }
  if (new Set(found.map(({ invite }) => (byId.length > 0 ? invite.id : invite.signer))).size === 1)
    return found
  const choices = found.map(({ invite }) => `${invite.id} (invited by ${roster.nameOf(invite.signer)})`)
  throw new W2mError('declined', `"${name}" means several members, so give an ID: ${choices.join(', ')}`)
}
