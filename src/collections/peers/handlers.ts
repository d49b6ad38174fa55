import type { CommandHandlers } from '../../model/command.ts'
import type { CollectResult } from '../collect/commands.ts'
import type { Collections } from '../collections.ts'
import { paced } from '../progress.ts'
import { followCollection } from './commands.ts'
import type { Copied, Follower } from './follower.ts'

export function handleFollowCommand(
  commands: CommandHandlers,
  collections: Collections,
  follower: Follower,
): void {
  commands.handle(followCollection, async ({ name, publisher }, { signal, report }) => {
    const ref = publisher === undefined ? name : `${name.split('@')[0]?.trim()}@${publisher.trim()}`
    return resultOf(await follower.follow(ref, { signal, report: paced(report) }), collections)
  })
}

/** In the words of a refresh from an origin. */
export async function resultOf(
  { collection, before, bytes }: Copied,
  collections: Collections,
): Promise<CollectResult> {
  const isNew = before?.version !== collection.root.version
  const result = {
    collection: collections.summaryOf(collection),
    isNew,
    failures: [],
    stale: [],
    downloadedBytes: bytes,
  }
  const older = isNew && before ? collections.earlier(collection.id, before.version) : undefined
  if (older === undefined) return result
  const changes = { added: 0, changed: 0, removed: 0 }
  for await (const { before, after } of collection.changesSince(older)) {
    if ((after ?? before)?.kind === 'page') changes[!before ? 'added' : after ? 'changed' : 'removed']++
  }
  return { ...result, changes }
}
