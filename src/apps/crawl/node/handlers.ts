import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { CommandHandlers } from '../../../model/command.ts'
import { fromPlainError, W2mError } from '../../../model/errors.ts'
import { secrecyOf } from '../../../model/sharing.ts'
import type { Origins } from '../../../origin/origins.ts'
import type { Network } from '../../../p2p/network.ts'
import type { Fetcher, FetcherOptions } from '../fetch/fetcher.ts'
import { Renderer } from '../fetch/renderer.ts'
import { capacityOf } from '../fetch/slots.ts'
import { localMember, type Member } from '../peers/member.ts'
import { Recruiter } from '../peers/recruiter.ts'
import { listUrl } from '../source.ts'
import { collectNews, dismissMember, leaseBatches, recruitMembers } from './commands.ts'

/** The node's side of the crawls that its owner starts. */
export function handleCrawlCommands(
  commands: CommandHandlers,
  network: Network,
  origins: Origins,
  createFetcher: (options: FetcherOptions) => Fetcher,
): void {
  /** By handle. Each crawl has a recruiter of its own. */
  const members = new Map<string, { member: Member; recruiter: Recruiter }>()
  const find = (handle: string): { member: Member; recruiter: Recruiter } => {
    const entry = members.get(handle)
    if (entry === undefined) throw new W2mError('declined', 'the node no longer works for this crawl')
    return entry
  }
  const dismiss = (handle: string): Promise<number> => {
    const { member } = find(handle)
    members.delete(handle)
    return member.close()
  }

  commands.handle(recruitMembers, async ({ plan, fetch, crawlConcurrency }, { signal, report }) => {
    const notify = (text: string): void => report({ type: 'notice', text })
    const join = (member: Member): void => {
      if (signal.aborted) return void member.close()
      const handle = randomUUID()
      members.set(handle, { member, recruiter })
      const { id, isPeer, maxHosts, leaseMs } = member
      report({ type: 'joined', member: { handle, id, isPeer, maxHosts, leaseMs } })
    }
    const recruiter = new Recruiter(network, plan, join)
    const renderer = plan.sources.some(({ render }) => render) ? await Renderer.start(origins) : undefined
    try {
      if (fetch) {
        const capacity = capacityOf(crawlConcurrency)
        join(localMember(network.peerId, createFetcher({ plan, capacity, isLeased: () => true, renderer })))
      }
      // Peers are told the job's starts. A node that cannot fetch has no other way.
      const isSecret = fetch && plan.sources.some((source) => secrecyOf(listUrl(source, 1)) !== 'ordinary')
      if (isSecret) notify('A start looks like a secret address, so no peer takes part in this crawl.')
      else await recruiter.start(notify)
      report({ type: 'ready' })
      if (!signal.aborted) await once(signal, 'abort')
      signal.throwIfAborted()
    } finally {
      recruiter.stop()
      const left = [...members].filter(([, entry]) => entry.recruiter === recruiter)
      await Promise.all(left.map(([handle]) => dismiss(handle)))
      await renderer?.stop()
    }
  })
  commands.handle(leaseBatches, ({ handle, batches }) => find(handle).member.lease(batches))
  commands.handle(collectNews, ({ handle, drain }) => find(handle).member.collect(drain))
  commands.handle(dismissMember, ({ handle, fault }) => {
    const { member, recruiter } = find(handle)
    if (fault) recruiter.lose(member.id, fromPlainError(fault))
    return dismiss(handle)
  })
}
