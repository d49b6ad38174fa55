import type { CommandRunner } from '../../../model/command.ts'
import { toPlainError } from '../../../model/errors.ts'
import type { Member } from '../peers/member.ts'
import { collectNews, dismissMember, type JoinedMember, leaseBatches } from './commands.ts'

/** A member that the node has recruited, as the crawl's own process drives it. */
export interface MemberProxy extends Member {
  /** `fault` is why a peer is dropped. The node tells the user, and may recruit it again later. */
  close(fault?: unknown): Promise<number>
}

export function memberProxy(node: CommandRunner, { handle, ...facts }: JoinedMember): MemberProxy {
  return {
    ...facts,
    lease: (batches) => node.run(leaseBatches, { handle, batches }),
    collect: (drain) => node.run(collectNews, { handle, drain }),
    close: (fault) =>
      node
        .run(dismissMember, { handle, fault: fault === undefined ? undefined : toPlainError(fault) })
        // The node has gone, so the member may go on for as long as its lease lasts.
        .catch(() => facts.leaseMs),
  }
}
