/** A node's membership as its data folder holds it. Commands and a running node may use it at the same time. */
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { connectToNode } from '../../apps/control/client.ts'
import { defineCommand } from '../../model/command.ts'
import { messageOf, W2mError } from '../../model/errors.ts'
import type { Identity } from '../../p2p/membership/identity.ts'
import { type Credential, Member } from '../../p2p/membership/member.ts'
import { readNetworkKey } from '../../p2p/membership/network-key.ts'
import { Roster } from '../../p2p/membership/roster.ts'
import { readRunningNode } from '../data-folder.ts'
import { decodeInvitation, giveToOwnerOf, type Invitation, keptInvitation } from '../invitation.ts'

/** An entry a line, in base 64. Lines are only appended, and each has its own version and proves itself. */
const ROSTER_FILE = 'members'
const EARLIER_FILE = 'earlier-signers.json'

const earlierSchema = z.object({ version: z.literal(1), founder: z.string(), signers: z.array(z.string()) })

/** Has a node read its folder again, and pass on what is new. If it `waits`, it gives the peers that then have it. */
export const reloadMembers = defineCommand({
  name: 'member-reload',
  input: z.object({ waits: z.boolean() }),
  output: z.array(z.string()),
})

/** Undefined if no node runs on the folder. */
export async function tellRunningNode(data: string, waits = false): Promise<string[] | undefined> {
  const node = await connectToNode(data)
  return node?.run(reloadMembers, { waits }).finally(() => node.close())
}

/**
 * The invitation that a node with these settings acts on. A bare key gives way to the folder's credential for the same
 * key, so that a setting left over from before the move cannot undo it.
 */
export function invitationOf(settings: {
  data: string
  join?: string | undefined
  networkKey?: string | undefined
}): Invitation | undefined {
  let given = settings.join === undefined ? undefined : decodeInvitation(settings.join)
  if (settings.networkKey !== undefined)
    given = { bootstrap: [], networkKey: readNetworkKey(settings.networkKey) }
  if (!given || given.credential) return given
  let text: string | undefined
  try {
    text = keptInvitation(settings.data)
  } catch (error) {
    // A damaged file may be replaced, unless that would make a member believe every holder of the key again.
    if (existsSync(join(settings.data, ROSTER_FILE))) throw error
  }
  const kept = text === undefined ? undefined : decodeInvitation(text)
  if (!kept?.credential || !Buffer.from(kept.networkKey).equals(given.networkKey)) return given
  return { ...kept, bootstrap: [...new Set([...given.bootstrap, ...kept.bootstrap])] }
}

/** The same for a command, which has only the folder, and perhaps a key file. */
export function invitationIn(
  data: string,
  keyFile = readRunningNode(data)?.networkKey,
): Invitation | undefined {
  return invitationOf({
    data,
    networkKey: keyFile,
    join: keyFile === undefined ? keptInvitation(data) : undefined,
  })
}

/** Whatever the member's roster takes from now on is written to the folder. A failed write throws, by default. */
export function openMember(
  data: string,
  identity: Identity,
  credential: Credential,
  onFailure = (error: W2mError): void => {
    throw error
  },
): Member {
  const path = join(data, ROSTER_FILE)
  const member = new Member(identity, new Roster(credential.founder))
  readRoster(data, member.roster)
  const unwritten: string[] = []
  member.roster.on('added', (entries, sender) => {
    if (sender !== path) unwritten.push(...entries.map(({ bytes }) => Buffer.from(bytes).toString('base64')))
    if (unwritten.length === 0) return
    try {
      // The line break goes first, in case the last write was cut short.
      appendFileSync(path, `\n${unwritten.join('\n')}`, { mode: 0o600, flush: true })
      unwritten.length = 0
      giveToOwnerOf(data, path)
    } catch (cause) {
      onFailure(new W2mError('store-failed', `${path} cannot be written: ${messageOf(cause)}`, { cause }))
    }
  })
  member.join(credential)
  return member
}

/** Takes the folder's entries into a roster. A damaged line costs only that entry, which peers give again. */
export function readRoster(data: string, roster: Roster): void {
  const path = join(data, ROSTER_FILE)
  if (!existsSync(path)) return
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean)
  roster.add(
    lines.map((line) => Buffer.from(line, 'base64')),
    path,
    'skip',
  )
}

/** Who signed what the node held when it first ran under this founder. Undefined until then. */
export function readEarlierSigners(data: string, founder: string): string[] | undefined {
  try {
    const stored = earlierSchema.parse(JSON.parse(readFileSync(join(data, EARLIER_FILE), 'utf8')))
    return stored.founder === founder ? stored.signers : undefined
  } catch {
    return undefined
  }
}

export function keepEarlierSigners(data: string, founder: string, signers: string[]): void {
  const path = join(data, EARLIER_FILE)
  writeFileSync(`${path}.new`, `${JSON.stringify({ version: 1, founder, signers })}\n`, { flush: true })
  renameSync(`${path}.new`, path)
}
