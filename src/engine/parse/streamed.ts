import type { Element, Node } from './tree.ts'
import { treeAdapter } from './tree-adapter.ts'

/** React holds a place with `B:1` or `P:1`, and sends its content as `S:1`. Solid holds one with `pl-1`, for `1`. */
const REACT_PLACE = /^(.{0,40})([BP]):([\da-f]{1,8})$/
const SOLID_PLACE = /^pl-[\w.-]{1,60}$/

/**
 * A server that streams a page leaves an empty `template` where a part is late, and sends the part at the end
 * for a script to move. This notes such places while the tree is built, and then moves the parts itself.
 */
export class StreamedParts {
  /** By the ID of the part that each waits for. */
  private readonly places = new Map<string, Element>()
  /** React's open boundaries, which comments mark. Only those that are still waiting have a place. */
  private readonly boundaries: Array<Element | undefined> = []

  addTemplate(template: Element): void {
    const id = template.attribute('id') ?? ''
    const [, prefix, kind, number] = REACT_PLACE.exec(id) ?? []
    if (kind !== undefined) this.places.set(`${prefix}S:${number}`, template)
    else if (SOLID_PLACE.test(id)) this.places.set(id.slice('pl-'.length), template)
    if (kind === 'B') this.boundaries.push(template)
  }

  addComment(text: string, parent: Element): void {
    if (text === '$' || text === '$!') this.boundaries.push(undefined)
    else if (text === '/$') foldFallback(this.boundaries.pop(), parent)
    else if (text.startsWith('pl-')) foldFallback(this.places.get(text.slice('pl-'.length)), parent)
  }

  /** Shows the parts that came too late to be moved, in a later tree of a very heavy page, where they stand. */
  reveal(root: Element): void {
    const unread = this.places.size > 0 ? [root] : []
    for (let part = unread.pop(); part !== undefined; part = unread.pop()) {
      const hidden = part.attributes.findIndex(({ name }) => name === 'hidden')
      if (hidden >= 0 && /S:[\da-f]+$/.test(part.attribute('id') ?? '')) part.attributes.splice(hidden, 1)
      for (const child of part.children) if (typeof child !== 'string') unread.push(child)
    }
  }

  /** A place whose part never came shows its fallback. */
  settle(root: Element): void {
    if (this.places.size === 0) return
    const contents = new Map<Node, Element>(Array.from(this.places.values(), (place) => [place, place]))
    // The tree's depth is not yet bounded, so neither walk may recurse.
    const unread = [root]
    for (let part = unread.pop(); part !== undefined; part = unread.pop()) {
      const place = this.places.get(part.attribute('id') ?? '')
      if (place !== undefined && isWaiting(part)) contents.set(place, part)
      for (const child of part.children) if (typeof child !== 'string') unread.push(child)
    }
    // Each content is taken once, so parts that name each other cannot make a circle.
    const pending = [root]
    for (let parent = pending.pop(); parent !== undefined; parent = pending.pop()) {
      const nodes = parent.children.reverse()
      parent.children = []
      for (let node = nodes.pop(); node !== undefined; node = nodes.pop()) {
        const content = contents.get(node)
        if (content === undefined) treeAdapter.appendChild(parent, node)
        else for (const child of content.children.splice(0).reverse()) nodes.push(child)
        if (content === undefined && typeof node !== 'string') pending.push(node)
      }
    }
  }
}

function isWaiting(part: Element): boolean {
  // Rows cannot stand alone, so they come inside a hidden table.
  const holders = [part, part.parent, part.parent?.parent]
  return part.tag === 'template' || holders.some((holder) => holder?.attribute('hidden') !== undefined)
}

/** What stands between a place and its closing comment, such as "Loading…", goes into the place. */
function foldFallback(place: Element | undefined, parent: Element): void {
  if (place?.parent !== parent || place.children.length > 0) return
  const { children } = parent
  for (const node of children.splice(children.lastIndexOf(place) + 1)) treeAdapter.appendChild(place, node)
}
