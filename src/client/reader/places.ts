import type { PageView } from './page-view.ts'

/** Going back to one of this many pages costs no bytes, and works with no connection. */
const KEPT_VIEWS = 10
/** Safari allows 100 changes of the history's state in 30 s. */
const SETTLE_MS = 350

/** Where the reader was in one entry of the browser's history. It outlives a reload. */
export interface Place {
  viewId: string
  /** The indexes of the blocks that were on show. */
  blocks: number[]
  scrollY: number
}

const views = new Map<string, PageView>()
let current: { view: PageView; hash: string } | undefined
let timer: ReturnType<typeof setTimeout> | undefined

/** The place in the entry that the browser is at, if the reader has been there, and its view if that is kept. */
export function lastPlace(): { place: Place | undefined; view: PageView | undefined } {
  const place: Place | undefined = history.state ?? undefined
  return { place, view: place && views.get(place.viewId) }
}

/** Keeps the reader's place in this view from now on; with none, stops that. */
export function followPlace(view?: PageView): void {
  current = view && { view, hash: location.hash }
  if (view === undefined) return
  views.delete(view.id)
  views.set(view.id, view)
  if (views.size > KEPT_VIEWS) views.delete(views.keys().next().value as string)
  notePlace()
}

export function forgetViews(): void {
  views.clear()
}

function notePlace(): void {
  if (current?.hash !== location.hash) return
  const place: Place = { viewId: current.view.id, blocks: current.view.shownBlocks(), scrollY }
  history.replaceState(place, '')
}

// The browser would scroll before the blocks are back.
history.scrollRestoration = 'manual'
addEventListener('click', notePlace, true)
addEventListener('scroll', () => {
  clearTimeout(timer)
  timer = setTimeout(notePlace, SETTLE_MS)
})
