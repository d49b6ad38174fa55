import { networkInterfaces } from 'node:os'
import type { Command } from 'commander'
import { W2mError } from '../../model/errors.ts'
import { loadIdentity, readRunningNode } from '../../node/data-folder.ts'
import { decodeInvitation, encodeInvitation, keepInvitation, keptInvitation } from '../../node/invitation.ts'
import { defaultSettings, type Settings } from '../../node/settings.ts'
import { makeNetworkKey, readNetworkKey } from '../../p2p/membership/network-key.ts'
import { peerOfAddress, reachOf, withoutPeer } from '../../p2p/peers/addresses.ts'
import { addSettingsOptions, givenSettings } from '../settings-options.ts'

export function define(command: Command): void {
  addSettingsOptions(command, ['data', 'announce', 'listen', 'networkKey']).action(() => {
    const { invitation, notes } = invite(givenSettings(command))
    process.stdout.write(`${invitation}\n`)
    process.stderr.write(notes.map((note) => `\n${note}\n`).join(''))
  })
}

function invite(given: Partial<Settings>): { invitation: string; notes: string[] } {
  const { data } = { ...defaultSettings(), ...given }
  const running = readRunningNode(data)
  const keyFile = given.networkKey ?? running?.networkKey
  const keptText = keyFile === undefined ? keptInvitation(data) : undefined
  const kept = keptText === undefined ? undefined : decodeInvitation(keptText)
  const networkKey = keyFile === undefined ? (kept?.networkKey ?? makeNetworkKey()) : readNetworkKey(keyFile)

  const { peerId } = loadIdentity(data)
  const isOwn = (address: string): boolean => peerOfAddress(address) === peerId
  const members = kept?.bootstrap ?? []
  const own = ownAddresses(given, running?.addresses ?? [], members.filter(isOwn))
  // The members that this node joined through come too: they may be reachable when it is not.
  const bootstrap = farReaching([
    ...own.map((address) => `${withoutPeer(address)}/p2p/${peerId}`),
    ...members.filter((address) => !isOwn(address)),
  ])
  const invitation = encodeInvitation({ bootstrap, networkKey })

  const notes = [
    `It leads to:\n${bootstrap.map((address) => `  ${address}`).join('\n')}`,
    'A newcomer runs "w2m-node --join INVITATION". It holds the network key, and whoever has that is ' +
      'believed,\nso send it as you would a password.',
    ...adviceOnReach(bootstrap, running?.addresses),
  ]
  if (keyFile === undefined && kept === undefined) {
    notes.push(
      `This node had no network key, so one was made. It is in ${keepInvitation(data, invitation)}.\n` +
        `${running ? 'Restart' : 'Start'} the node to use it; from then on, only holders of the key can be its peers.`,
    )
  }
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
    .filter((face) => face.family === (family === 'ip4' ? 'IPv4' : 'IPv6'))
    .map((face) => ['', family, face.address, ...rest].join('/'))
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
