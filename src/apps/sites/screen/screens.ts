import { MAX_BLOCK_WEIGHT } from '../../../model/block/budget.ts'
import type { Contents, Entry } from '../../../model/snapshot/contents.ts'
import type { BlockId } from '../../../model/snapshot/ids.ts'

/** A rule's block below this, such as a headline or a date, is on every screen, as its template expects. */
const MAX_REPEATED_BYTES = 600
/** What the parts around the main content may add to the first screen. Past it they become links. */
const MAX_ASIDE_BYTES = 3000

/** A part of the page besides its main content. */
export interface Aside {
  entry: Entry
  leaves: Entry[]
  /** It is on this screen. Otherwise the screen links to it. */
  isShown: boolean
}

/** Which blocks one response holds. */
export interface ScreenPlan {
  leaves: Entry[]
  asides: Aside[]
  /** The part that the screen belongs to, if that is not the main content. */
  within?: Entry | undefined
  /** From 1. */
  number: number
  count: number
  /** An empty ID is the first screen, at the page's plain address. */
  previous?: BlockId | '' | undefined
  next?: BlockId | undefined
}

/** Plans the screen that holds a block; the first, if the page has no such block. */
export function planScreen(contents: Contents, isByRule: boolean, id?: BlockId): ScreenPlan {
  const hasMain = contents.leaves.some(({ role }) => role === 'main')
  const main = contents.leaves.filter(({ role }) => role === 'main' || !hasMain)
  const asides = hasMain ? asidesOf(contents, contents.snapshot) : []
  const holds = (leaves: Entry[]): boolean => leaves.some((leaf) => `${leaf.id}.`.startsWith(`${id}.`))
  const within = holds(main) ? undefined : asides.find(({ leaves }) => holds(leaves))

  const isRepeated = ({ id, bytes }: Entry): boolean =>
    isByRule && bytes < MAX_REPEATED_BYTES && levelOf(id) === 1
  const screens = pack((within?.leaves ?? main).filter((leaf) => !isRepeated(leaf)))
  const index = Math.max(0, screens.findIndex(holds))
  const own = new Set(screens[index])
  if (within === undefined && index === 0) showSmall(asides)
  return {
    leaves: contents.leaves.filter((leaf) => own.has(leaf) || isRepeated(leaf)),
    asides: asides.filter((aside) => aside !== within),
    within: within?.entry,
    number: index + 1,
    count: Math.max(1, screens.length),
    previous: index === (within ? 0 : 1) ? '' : screens[index - 1]?.[0]?.id,
    next: screens[index + 1]?.[0]?.id,
  }
}

/** Which child of the root a block lies in, from 0. */
export function topIndexOf(id: BlockId): number {
  return Number(id.split('.')[1]) - 1
}

function levelOf(id: BlockId): number {
  return id.split('.').length - 1
}

/** A screen that is still nearly empty takes the next block whatever its size. */
function pack(leaves: Entry[]): Entry[][] {
  const screens: Entry[][] = []
  let bytes = Number.POSITIVE_INFINITY
  for (const leaf of leaves) {
    if (bytes + leaf.bytes > MAX_BLOCK_WEIGHT && bytes > MAX_BLOCK_WEIGHT / 4) {
      screens.push([])
      bytes = 0
    }
    screens.at(-1)?.push(leaf)
    bytes += leaf.bytes
  }
  return screens
}

function asidesOf(contents: Contents, outline: BlockId): Aside[] {
  return (contents.outlines.get(outline)?.entries ?? []).flatMap((entry) => {
    const leaves = leavesOf(contents, entry)
    if (leaves.some(({ role }) => role !== entry.role)) return asidesOf(contents, entry.id)
    return entry.role === 'main' ? [] : { entry, leaves, isShown: false }
  })
}

function leavesOf(contents: Contents, entry: Entry): Entry[] {
  return contents.outlines.get(entry.id)?.entries.flatMap((child) => leavesOf(contents, child)) ?? [entry]
}

/** Forms come first: a search or log-in box is what a visitor looks for. */
function showSmall(asides: Aside[]): void {
  let room = MAX_ASIDE_BYTES
  for (const aside of asides.toSorted(
    (a, b) => Number(b.entry.role === 'form') - Number(a.entry.role === 'form'),
  )) {
    aside.isShown = aside.entry.bytes <= room
    if (aside.isShown) room -= aside.entry.bytes
  }
}
