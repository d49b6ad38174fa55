import type { CommandHandlers } from '../../model/command.ts'
import { W2mError } from '../../model/errors.ts'
import type { Collections } from '../collections.ts'
import type { Follower } from '../peers/follower.ts'
import { resultOf } from '../peers/handlers.ts'
import { paced } from '../progress.ts'
import type { Collector } from './collector.ts'
import { addCollection, refreshCollection, refreshUnattended } from './commands.ts'

/** `onPlans` is called when a command may have changed what is due when. */
export function handleCollectCommands(
  commands: CommandHandlers,
  collections: Collections,
  collector: Collector,
  follower: Follower,
  onPlans: () => void,
): void {
  commands.handle(addCollection, ({ name, url, ...options }, { signal, report }) =>
    collector.add(name, url, options, { signal, report: paced(report) }).finally(onPlans),
  )

  commands.handle(refreshCollection, async ({ name, force = false }, { signal, report }) => {
    const context = { signal, report: paced(report) }
    const own = collector.planOf(name)
    if (own) return collector.collect(own.name, own.plan, force, context).finally(onPlans)
    const held = collections.getOne(name)
    const { root } = held
    if (follower.dependsOnPeers(held)) return resultOf(await follower.refresh(held, context), collections)
    throw new W2mError(
      'declined',
      `"${root.name}" was not added from a site on this node, so it has none to refresh from: import a newer file`,
    )
  })

  commands.handle(refreshUnattended, ({ name }, context) => {
    const own = collector.planOf(name)
    if (own === undefined) throw new W2mError('not-found', `"${name}" was removed`)
    return collector.collectUnattended(own.name, own.plan, context)
  })
}
