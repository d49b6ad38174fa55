import { withBlockId } from '../addresses.ts'

// Besides a block's ID, the `blockid` parameter of a mobile address may hold one of these marks.

/** Asks for a picture as the origin has it, not scaled. */
export const FULL_SIZE = 'full'
/** Goes before an anchor's name, and asks for the screen that holds it. */
const AT = 'at-'

const MAX_ANCHOR_CHARS = 1000

/** A browser keeps a link's fragment to itself, so the query repeats it for the node. */
export function withAnchor(link: string): string {
  const [, address = '', fragment] = /^([^#]+)#(.+)$/s.exec(link) ?? []
  if (fragment === undefined || fragment.length > MAX_ANCHOR_CHARS) return link
  return `${withBlockId(address, AT + encodeURIComponent(fragment.toWellFormed()))}#${fragment}`
}

/** The fragment that `withAnchor` put into a `blockid`. */
export function anchorIn(blockId: string | undefined): string | undefined {
  if (!blockId?.startsWith(AT)) return undefined
  return new URLSearchParams(`at=${blockId.slice(AT.length)}`).get('at') ?? undefined
}

export function withFullSize(link: string): string {
  return withBlockId(link.replace(/#.*/s, ''), FULL_SIZE)
}
