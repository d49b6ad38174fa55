import { createHash } from 'node:crypto'
import { onTestFinished, vi } from 'vitest'
import { collectionsOf } from '../../../src/collections/library.ts'
import { bodiesOp } from '../../../src/collections/peers/messages.ts'
import { startTestNetwork } from '../../support/network.ts'

export const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 20 })
export const library = (node) => collectionsOf(node.commands)
export const versionOn = (node, name = 'manual') => node.collections.find(name)?.root.version

export async function network(size, options = {}) {
  const net = await startTestNetwork({ size, ...options })
  onTestFinished(() => net.stop())
  return net
}

/** Text that packs to about half. */
export function prose(seed, bytes) {
  return `<p>${createHash('shake256', { outputLength: bytes / 2 })
    .update(seed)
    .digest('hex')}</p>`
}

export function manual(pages, blocks = 3, bytes = 2000) {
  const page = (number) => Array.from({ length: blocks }, (_, block) => prose(`${number} ${block}`, bytes))
  return Object.fromEntries(Array.from({ length: pages }, (_, number) => [`/${number}`, page(number)]))
}

/** Notes the `bodies` requests that a holder gets. `change` may alter or hold up a reply. */
export function watch(holder, change = (reply, _count) => reply) {
  const requests = []
  const honest = holder.network.rpc.handle(bodiesOp, async (request, caller) => {
    const noted = { ...request, priority: caller.priority, bytes: 0 }
    requests.push(noted)
    const reply = await change(await honest(request, caller), requests.length)
    noted.bytes = reply.bodies.reduce((sum, body) => sum + (body?.bytes.length ?? 0), 0)
    return reply
  })
  return requests
}
