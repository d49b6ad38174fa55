import type { Command } from 'commander'
import { W2mError } from '../../model/errors.ts'
import { loadIdentity } from '../../node/data-folder.ts'
import { encodeInvitation, type Invitation, keepInvitation } from '../../node/invitation.ts'
import { invitationIn, openMember, readEarlierSigners, tellRunningNode } from '../../node/members/folder.ts'
import { type ListedMember, listMembers } from '../../node/members/list.ts'
import { defaultSettings } from '../../node/settings.ts'
import type { Member } from '../../p2p/membership/member.ts'
import { isFoundersOwn, removeMember } from '../../p2p/membership/removal.ts'
import { repeatable } from '../arguments.ts'
import { addSettingsOptions, givenSettings } from '../settings-options.ts'

export function define(command: Command): void {
  const list = command
    .command('list')
    .description('Lists every invitation, and the nodes that have used it.')
    .option('--json', 'Prints JSON.')
  addSettingsOptions(list, ['data', 'networkKey']).action(({ json }) => printList(list, json))
  const remove = command
    .command('remove')
    .description('Removes a member and all whom it invited. Only the founder can.')
    .argument('<NAME>', 'A name, ID or peer ID from "member list".')
    .option('--keep <NAME>', 'Keeps this one of those whom it invited. Repeatable.', repeatable)
  addSettingsOptions(remove, ['data', 'networkKey']).action((name, { keep = [] }) =>
    removeOne(remove, name, keep),
  )
}

function open(command: Command): { data: string; invitation: Invitation; member: Member } {
  const { data, networkKey } = { ...defaultSettings(), ...givenSettings(command) }
  const invitation = invitationIn(data, networkKey)
  if (invitation?.credential)
    return { data, invitation, member: openMember(data, loadIdentity(data), invitation.credential) }
  throw new W2mError(
    'not-found',
    invitation
      ? `the node in ${data} has only a network key, so it knows no members. Join with a new invitation, or, if the ` +
          'network has no founder yet, become it with "w2m-node invite --name NAME"'
      : `the node in ${data} is in no closed network: found one with "w2m-node invite --name NAME", or --join one`,
  )
}

async function printList(command: Command, asJson: boolean): Promise<void> {
  const { roster, identity } = open(command).member
  const members = listMembers(roster)
  if (asJson)
    return void console.log(
      JSON.stringify({ founder: roster.founder, open: roster.isOpen, members }, null, 2),
    )
  const describe = ({ id, removed }: ListedMember['peers'][number], state: string): string =>
    `${id}${id === identity.peerId ? ' (this node)' : ''}${removed && state !== 'removed' ? ' (removed)' : ''}`
  const rows = members.flatMap(({ name, id, invitedBy, state, peers }) => {
    const [first = '', ...more] = peers.map((peer) => describe(peer, state))
    const shown = peers.length > 1 ? `${state}, ${peers.length} nodes` : state
    return [
      [id === null && state !== 'founder' ? '-' : name, id ?? '-', invitedBy ?? '-', shown, first],
      ...more.map((peer) => ['', '', '', '', peer]),
    ]
  })
  printTable([['Name', 'ID', 'Invited by', 'State', 'Nodes'], ...rows])
  if (roster.isOpen)
    console.error('\nThe network key alone still lets a node in. The first removal ends that.')
}

function printTable(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  )
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
}

async function removeOne(command: Command, name: string, kept: string[]): Promise<void> {
  const { data, invitation, member } = open(command)
  const { roster } = member
  const wasOpen = roster.isOpen
  if (wasOpen && member.isFounder && readEarlierSigners(data, roster.founder) === undefined) {
    throw new W2mError(
      'declined',
      'a removal shuts out every node that has only the network key and is not in "member list". ' +
        'Start this node first, so that it learns of them',
    )
  }
  const keyOf = ({ id, name }: ListedMember): string => id ?? name
  const wereOut = new Set(
    listMembers(roster)
      .filter(({ state }) => state === 'removed')
      .map(keyOf),
  )
  const removed = removeMember(member, name.trim(), kept)
  // The founder's folder needs an invitation that holds, for the nodes that commands start beside it.
  if (removed.some((invited) => isFoundersOwn(roster, invited)))
    keepInvitation(data, encodeInvitation({ ...invitation, credential: member.invite('founder') }))

  const members = listMembers(roster)
  const gone = members.filter((one) => one.state === 'removed' && !wereOut.has(keyOf(one)))
  for (const one of gone)
    console.log(`Removed ${one.name}${one.invitedBy ? `, invited by ${one.invitedBy}` : ''}.`)
  if (gone.length === 0) console.log(`${name} is out.`)
  for (const one of kept) console.log(`Kept ${one}.`)
  for (const peer of new Set(gone.flatMap(({ peers }) => peers.map(({ id }) => id)))) {
    if (roster.isMember(peer))
      console.log(`The node ${peer} stays, since it has also joined as ${roster.nameOf(peer)}.`)
  }
  if (wasOpen) {
    const staying = members.filter(({ state }) => state === 'key only').map(({ name }) => `\n  ${name}`)
    const advice =
      ' These have only the key, and stay. Remove any that you do not know, and invite the others:'
    console.log(
      `The network key alone lets no new node in from now on.${staying.length > 0 ? advice : ''}${staying.join('')}`,
    )
  }
  const told = await tellRunningNode(data, true)
  if (told === undefined)
    console.error('No node runs on this folder. The others hear of it once this one is started.')
  else if (told.length === 0)
    console.error('No member has heard of it yet. Keep this node running until one connects.')
  else
    console.error(
      `${told.length} of the members ${told.length === 1 ? 'has' : 'have'} heard of it, and will pass it on.`,
    )
}
