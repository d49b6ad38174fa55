import { networkInterfaces } from 'node:os'
import type { Command } from 'commander'
import { readUserText } from '../../files/user-text.ts'
import { W2mError } from '../../model/errors.ts'
import { loadIdentity, readRunningNode } from '../../node/data-folder.ts'
import { decodeInvitation, encodeInvitation, type Invitation, keepInvitation } from '../../node/invitation.ts'
import { invitationIn, openMember, tellRunningNode } from '../../node/members/folder.ts'
import { defaultSettings, type Settings } from '../../node/settings.ts'
import { isMemberName, MAX_NAME_BYTES } from '../../p2p/membership/entry.ts'
import { type Credential, Member } from '../../p2p/membership/member.ts'
import { makeNetworkKey } from '../../p2p/membership/network-key.ts'
import { peerOfAddress, reachOf, withoutPeer } from '../../p2p/peers/addresses.ts'
import { addSettingsOptions, givenSettings } from '../settings-options.ts'

export function define(command: Command): void {
  command.option('--name <NAME>', 'Whom it is for, as "member list" will show it.')
  addSettingsOptions(command, ['data', 'announce', 'listen', 'networkKey']).action(async ({ name }) => {
    const given = givenSettings(command)
    const { data } = { ...defaultSettings(), ...given }
    const { invitation, notes } = invite(data, given, name === undefined ? undefined : parseName(name))
    await tellRunningNode(data)
    process.stdout.write(`${encodeInvitation(invitation)}\n`)
    process.stderr.write(notes.map((note) => `\n${note}\n`).join(''))
  })
}

function parseName(typed: string): string {
  const name = typed.normalize('NFC').trim().replace(/\s+/g, ' ')
  if (name === '' || !isMemberName(name)) {
    throw new W2mError(
      'bad-request',
      `--name: give 1 to ${MAX_NAME_BYTES} bytes of text, without control characters`,
    )
  }
  if (name.toLowerCase() === 'founder')
    throw new W2mError('bad-request', '--name: "founder" is taken: choose another')
  return name
}

function invite(
  data: string,
  given: Partial<Settings>,
  name?: string,
): { invitation: Invitation; notes: string[] } {
  const running = readRunningNode(data)
  const kept = invitationIn(data, given.networkKey)
  const networkKey = kept?.networkKey ?? makeNetworkKey()

  const identity = loadIdentity(data)
  const isOwn = (address: string): boolean => peerOfAddress(address) === identity.peerId
  const members = kept?.bootstrap ?? []
  const addresses = ownAddresses(given, running?.addresses ?? [], members.filter(isOwn))
  // The members that this node joined through come too: they may be reachable when it is not.
  const bootstrap = farReaching([
    ...addresses.map((address) => `${withoutPeer(address)}/p2p/${identity.peerId}`),
    ...members.filter((address) => !isOwn(address)),
  ])
  const notes = [
    `It leads to:\n${bootstrap.map((address) => `  ${address}`).join('\n')}`,
    'A newcomer runs "w2m-node --join INVITATION". Whoever has it is a member, and is believed,\n' +
      'so send it as you would a password.',
    ...adviceOnReach(bootstrap, running?.addresses),
  ]
  // Any member of a network without a founder may invite, and must not become its founder by accident.
  if (kept && !kept.credential && name === undefined) {
    notes.push(
      'This network has no founder, so the invitation is only its key, and cannot be taken back.\n' +
        'One member, and only one, becomes the founder by running "w2m-node invite --name NAME".',
    )
    return { invitation: { bootstrap, networkKey }, notes }
  }

  let own = kept
  if (!own?.credential) {
    const text = encodeInvitation({
      bootstrap,
      networkKey,
      credential: Member.found(identity, kept !== undefined),
    })
    // Of two commands that found a network at once, both must go on with the first one's key.
    own = decodeInvitation(readUserText(keepInvitation(data, text, kept ? 'replace' : 'leave')))
    notes.push(
      kept
        ? 'This node is now the founder of its network. Those who have only the key stay members:\n' +
            'give each an invitation of its own to --join with.'
        : `This node has founded a network. ${running ? 'Restart' : 'Start'} it; from then on, only members can be its peers.`,
      `Only this node can remove members, so back up identity.json and invitation in ${data}.`,
    )
  }
  const member = openMember(data, identity, own.credential as Credential)
  const invitation = { ...own, bootstrap, credential: member.invite(name) }
  const names = [...member.roster.invitations.values()].map(({ invite }) => invite.name)
  notes.unshift(`This is the invitation of "${names.at(-1)}". Make another for each other member.`)
  return { invitation, notes }
}

function ownAddresses(
  { announce = [], listen = [] }: Partial<Settings>,
  serving: string[],
  kept: string[],
): string[] {
  if (announce.length > 0) return announce
  // A node that was first tried out on loopback is about to be started again with this `--listen`.
  const willWiden =
    serving.every((address) => reachOf(address) === 'loopback') &&
    listen.some((address) => reachOf(address) !== 'loopback' && !address.endsWith('/tcp/0'))
  if (serving.length > 0 && !willWiden) return serving
  if (listen.length > 0) return listen.flatMap(dialable)
  return kept.length > 0 ? kept : defaultSettings().listen
}

/** What a listening address is to a peer: `0.0.0.0` and `::` stand for each address of this machine. */
function dialable(address: string): string[] {
  const [, family, host, ...rest] = address.split('/')
  if (rest[1] === '0') {
    throw new W2mError('bad-settings', `${address} names no port: start the node first, or give --announce`)
  }
  if (host !== '0.0.0.0' && host !== '::') return [address]
  return Object.values(networkInterfaces())
    .flatMap((interfaces) => interfaces ?? [])
    .filter((network) => network.family === (family === 'ip4' ? 'IPv4' : 'IPv6'))
    .map(({ address }) => ['', family, address, ...rest].join('/'))
}

/** The widest-reaching first. Loopback would lead a newcomer on another machine to its own. */
function farReaching(addresses: string[]): string[] {
  const within = (reach: string): string[] => [...new Set(addresses)].filter((one) => reachOf(one) === reach)
  const beyond = [...within('public'), ...within('private')]
  const chosen = beyond.length > 0 ? beyond : within('loopback')
  if (chosen.length > 0) return chosen
  throw new W2mError('bad-settings', `no peer can dial ${addresses.map(withoutPeer).join(' or ')}`)
}

function adviceOnReach([widest = '']: string[], serving: string[] = []): string[] {
  const listen = '--listen /ip4/0.0.0.0/tcp/4080'
  const announce = '--announce /dns4/NAME/tcp/4080'
  if (reachOf(widest) === 'loopback') {
    return [`It works on this machine only. For others, start the node with ${listen}\nand run this again.`]
  }
  const advice = []
  if (serving.every((address) => reachOf(address) === 'loopback')) {
    advice.push(`The node takes peers from other machines only if it is started with ${listen}.`)
  }
  if (reachOf(widest) === 'private') {
    advice.push(`It works on the local network only. Beyond it, forward a port and give ${announce}.`)
  }
  return advice
}
