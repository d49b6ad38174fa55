import { isFoundersOwn, keyHoldersOf, SHORT_ID } from '../../p2p/membership/removal.ts'
import type { Invited, Roster } from '../../p2p/membership/roster.ts'

/** One invitation, or one peer that has only the network key. */
export interface ListedMember {
  /** The peer ID, for a peer that has only the key. */
  name: string
  id: string | null
  invitedBy: string | null
  state: 'founder' | 'member' | 'unused' | 'kept' | 'key only' | 'removed'
  /** Every identity that has used the invitation. */
  peers: Array<{ id: string; removed: boolean }>
}

/** Each inviter comes before those whom it invited, and the order is the same on every node. */
export function listMembers(roster: Roster): ListedMember[] {
  const sorted = [...roster.invitations.values()].sort(
    (a, b) =>
      a.depth - b.depth ||
      a.invite.name.localeCompare(b.invite.name, 'en') ||
      (a.invite.id < b.invite.id ? -1 : 1),
  )
  const foundersOwn = sorted.find((invited) => isFoundersOwn(roster, invited) && !invited.removal)
  const founder: ListedMember = {
    name: 'founder',
    id: foundersOwn?.invite.id.slice(0, SHORT_ID) ?? null,
    invitedBy: null,
    state: 'founder',
    peers: [
      { id: roster.founder, removed: false },
      ...(foundersOwn ? listed(roster, foundersOwn).peers : []),
    ],
  }
  const keyHolders = keyHoldersOf(roster)
    .sort()
    .map((id): ListedMember => {
      const removed = !roster.admits(id)
      return {
        name: id,
        id: null,
        invitedBy: null,
        state: removed ? 'removed' : 'key only',
        peers: [{ id, removed }],
      }
    })
  return [
    founder,
    ...sorted.filter((one) => one !== foundersOwn).map((one) => listed(roster, one)),
    ...keyHolders,
  ]
}

function listed(roster: Roster, invited: Invited): ListedMember {
  const { invite, parent, joins } = invited
  const peers = [...joins.keys()].sort().map((id) => ({ id, removed: !roster.holds(id, invited) }))
  let state: ListedMember['state'] = peers.some(({ removed }) => !removed) ? 'kept' : 'removed'
  if (roster.isValid(invited)) state = peers.length > 0 ? 'member' : 'unused'
  return {
    name: invite.name,
    id: invite.id.slice(0, SHORT_ID),
    invitedBy: parent?.invite.name ?? 'founder',
    state,
    peers,
  }
}
