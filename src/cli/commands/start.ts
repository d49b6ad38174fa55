import type { Command } from 'commander'
import type { RunningNode } from '../../node/compose.ts'
import { decodeInvitation } from '../../node/invitation.ts'
import { addressBeyondLoopback, isLoopbackAddress, type Settings } from '../../node/settings.ts'
import { shrinkWhenIdle } from '../idle-memory.ts'
import { joinCommand } from '../join-command.ts'
import { phoneUrls, qrCodeOf } from '../phone-address.ts'
import { addSettingsOptions, settingsFrom } from '../settings-options.ts'
import { stopSignal, untilAborted } from '../stop-signal.ts'
import { keepYoungHeapSmall } from '../v8-flags.ts'

export function define(command: Command): void {
  addSettingsOptions(command).action(async () => {
    const settings = settingsFrom(command)
    const stopping = stopSignal()
    if (settings.workers === 1) keepYoungHeapSmall()
    // libp2p takes a second or two to load, which --help and a wrong call should not wait for.
    const { startNode } = await import('../../node/compose.ts')
    const node = await startNode(settings)
    const phones = phoneUrlsOf(node, settings)
    const hasColours = process.stdout.isTTY && process.stdout.hasColors()
    const code = phones[0] ? `${await qrCodeOf(phones[0], hasColours)}\n` : ''
    if (!stopping.aborted) process.stdout.write(greeting(node, settings, phones) + code)
    warnOfLostAddress(node, settings)
    shrinkWhenIdle()
    await untilAborted(stopping)
    node.log.info('stopping; a second Ctrl-C ends the node at once')
    await node.stop()
  })
}

/** The data folder keeps the invitation but not `--listen`, and a founder has no peer to find that out by. */
function warnOfLostAddress({ peerId, log }: RunningNode, { join, listen, announce }: Settings): void {
  if (join === undefined || ![...listen, ...announce].every(isLoopbackAddress)) return
  const promised = decodeInvitation(join).bootstrap.find(
    (address) => address.endsWith(`/p2p/${peerId}`) && !isLoopbackAddress(address),
  )
  if (promised === undefined) return
  log.warn(
    `the invitation leads to ${promised}, but this node listens on loopback only. ` +
      'To let members in, start it with --listen /ip4/0.0.0.0/tcp/4080',
  )
}

/** A node with sites has a portal only under the names of --portal-host. */
function phoneUrlsOf({ url }: RunningNode, { http, sites }: Settings): string[] {
  return http === false || sites !== undefined ? [] : phoneUrls(http.host, Number(new URL(url).port || 80))
}

function greeting({ url, peerId, network }: RunningNode, settings: Settings, phones: string[]): string {
  const addresses = network.addresses()
  const facts = [
    ...(settings.http === false
      ? []
      : [
          ['Read at', `${url}/`],
          ...phones.map((phone) => ['Phones', phone]),
          ['Status', settings.sites === undefined ? `${url}/status` : 'w2m-node status'],
        ]),
    ['Peer ID', peerId],
    ...addresses.map((address) => ['Address', address]),
    ['Network', describeNetwork(settings)],
    ['Data', settings.data],
  ]
  const lines = facts.map(([name = '', value]) => `  ${name.padEnd(9)}${value}\n`)
  const command = joinCommand(settings, peerId, addresses)
  const joining = command === undefined ? '' : `A second node on this machine joins with:\n\n  ${command}\n\n`
  return `w2m is running. Ctrl-C stops it.\n\n${lines.join('')}\n${joining}`
}

function describeNetwork(settings: Settings): string {
  const { join, networkKey, trust } = settings
  let who = addressBeyondLoopback(settings) === undefined ? 'this machine only' : 'open to anyone'
  if (join !== undefined) who = 'closed, by the invitation in the data folder'
  if (networkKey !== undefined) who = 'closed, by the network key'
  const believesAll = trust.length === 0 || trust.includes('any')
  return `${who}; believes ${believesAll ? (join === undefined ? 'every peer' : 'every member') : 'only the peers named by --trust'}`
}
