import { addCollection, refreshCollection } from '../../collections/collect/commands.ts'
import { followCollection } from '../../collections/peers/commands.ts'
import type { Member } from './fleet.ts'

/** The name of the collection that a scenario makes of its origin. */
export const SITE = 'site'

export async function addSite({ node }: Member, url: string, signal: AbortSignal): Promise<void> {
  await node.commands.run(addCollection, { name: SITE, url, delay: 0 }, { signal })
}

export async function refreshSite({ node }: Member, signal: AbortSignal): Promise<void> {
  await node.commands.run(refreshCollection, { name: SITE }, { signal })
}

export async function followSite({ node }: Member, signal: AbortSignal): Promise<void> {
  await node.commands.run(followCollection, { name: SITE }, { signal })
}

export function holdsSite({ node }: Member): boolean {
  return node.collections.find(SITE) !== undefined
}

export function publishesSite({ node }: Member): boolean {
  return node.collections.find(SITE)?.root.publisher === node.peerId
}

/** Those that hold the newest version that any of them has. */
export function currentHolders(members: Member[]): Member[] {
  const sequenceOf = ({ node }: Member): number => node.collections.find(SITE)?.root.sequence ?? -1
  const newest = Math.max(0, ...members.map(sequenceOf))
  return members.filter((member) => sequenceOf(member) === newest)
}
