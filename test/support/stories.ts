import { parsePageUrl } from '../../src/model/page-url.ts'
import type { RunningNode } from '../../src/node/compose.ts'

/** An article of about `blocks` blocks, whose every paragraph names it. */
export function story(name: string, blocks = 6, extra = '') {
  const sentence = 'The river rose through the night, and by morning the ferry could not cross. '
  const paragraphs = Array.from(
    { length: blocks * 16 },
    (_, n) => `<p>${name}, part ${n}. ${sentence.repeat(6)}</p>`,
  )
  return `<title>${name}</title><article><h1>${name}</h1>${extra}${paragraphs.join('')}</article>`
}

/** Reads a page and all its blocks through one node. */
export async function readAll(node: RunningNode, url: string) {
  const page = await node.retrieval.page(parsePageUrl(url))
  const ids = page.contents.leaves.map(({ id }) => id)
  const bodies = await node.snapshots.blocks(page, ids)
  return { ...page, ids, snapshot: page.contents.snapshot, text: Buffer.concat(bodies).toString() }
}

export function counted(node: RunningNode, name: string) {
  return node.meter.counters().find((counter) => counter.name === name)?.value ?? 0
}

/**
 * Reads a cold page on its signer. Any other gateway may ask an owner before the rows have reached it, and
 * then gives them to it and asks again, which would cross a test that takes rows away or moves the clock.
 */
export async function readAtHome(nodes: RunningNode[], url: string) {
  const { record } = await nodes[0].retrieval.page(parsePageUrl(url))
  return readAll(nodes.find(({ peerId }) => peerId === record.signer) as RunningNode, url)
}
