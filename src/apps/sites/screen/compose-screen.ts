import type { Contents, Entry } from '../../../model/snapshot/contents.ts'
import { type BlockId, isBlockId, snapshotOf } from '../../../model/snapshot/ids.ts'
import { holdsAnchor, linksOf } from '../../../render/anchors.ts'
import type { Screen } from './screen.ts'
import { anchorIn } from './screen-links.ts'
import { planScreen, topIndexOf } from './screens.ts'

/** Some 4 MB of HTML. An anchor further down is not looked for. */
const MAX_SEARCHED_BLOCKS = 1000
/** The search for an anchor reads this many blocks at a time, and stops when it is found. */
const SEARCH_STEP = 32

const utf8 = new TextDecoder()

export interface ScreenRequest extends Pick<Screen, 'site' | 'entrance' | 'url' | 'notes'> {
  contents: Contents
  /** The `blockid` parameter as the visitor sent it. */
  blockId?: string | undefined
  isStale?: boolean | undefined
  read: (ids: BlockId[]) => Promise<Uint8Array[]>
}

/** Gathers what one screen of a shared page shows. */
export async function composeScreen(request: ScreenRequest): Promise<Screen> {
  const { site, entrance, url, notes, contents, blockId, isStale, read } = request
  const anchor = anchorIn(blockId)
  const asked = isBlockId(blockId) ? blockId : undefined
  const id = anchor === undefined ? asked : (await findAnchors(request, [anchor])).get(anchor)
  const { leaves, asides, within, ...place } = planScreen(contents, notes.blocks !== undefined, id)
  const ids = [...leaves, ...asides.flatMap((aside) => (aside.isShown ? aside.leaves : []))].map(
    ({ id }) => id,
  )
  const bodies = (await read(ids)).map((body) => utf8.decode(body))
  const htmlOf = ({ id }: Entry): string => bodies[ids.indexOf(id)] ?? ''
  const hasChanged = asked !== undefined && snapshotOf(asked) !== contents.snapshot
  return {
    ...{ site, entrance, url, head: contents.head, notes, ...place },
    parts: leaves.map((leaf) => ({ block: notes.blocks?.[topIndexOf(leaf.id)], html: htmlOf(leaf) })),
    asides: asides.map(({ entry, leaves, isShown }) =>
      isShown
        ? { ...entry, html: leaves.map(htmlOf).join('') }
        : { ...entry, blockId: leaves[0]?.id ?? entry.id },
    ),
    within,
    anchors: await linkedAnchors(request, bodies.join('')),
    notice: isStale ? 'stale' : hasChanged ? 'changed' : undefined,
  }
}

/** A footnote or a heading that this screen links to may lie on another. */
async function linkedAnchors(request: ScreenRequest, shown: string): Promise<Map<string, string>> {
  const start = `${request.url}#`
  const fragments = linksOf(shown).flatMap((link) => (link.startsWith(start) ? link.slice(start.length) : []))
  const isHere = holdsAnchor(shown)
  const elsewhere = await findAnchors(
    request,
    fragments.filter((fragment) => fragment !== '' && !isHere(fragment)),
  )
  return new Map(fragments.map((fragment) => [start + fragment, elsewhere.get(fragment) ?? '']))
}

/** The block that holds each of these fragments' anchors. */
async function findAnchors(
  { contents: { leaves }, read }: ScreenRequest,
  fragments: string[],
): Promise<Map<string, BlockId>> {
  const found = new Map<string, BlockId>()
  const end = Math.min(leaves.length, MAX_SEARCHED_BLOCKS)
  for (let from = 0; from < end && found.size < fragments.length; from += SEARCH_STEP) {
    const ids = leaves.slice(from, from + SEARCH_STEP).map(({ id }) => id)
    // A link that lands on the wrong screen is better than an error page.
    const bodies = await read(ids).catch(() => [])
    for (const [index, body] of bodies.entries()) {
      const holds = holdsAnchor(utf8.decode(body))
      for (const fragment of fragments)
        if (!found.has(fragment) && holds(fragment)) found.set(fragment, ids[index] as BlockId)
    }
  }
  return found
}
