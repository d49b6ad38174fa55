/** A page, with the pages that it links to by their places in the list. */
export interface LinkedPage {
  url: string
  /** From its text and its lists, in their order. */
  links: number[]
  menuLinks: number[]
  next?: number | undefined
}

/** A page's place in the book. The first level is 0, and a level is at most one more than the one before. */
export interface Chapter {
  page: number
  level: number
}

/** E-readers show no deeper table of contents. */
const DEEPEST_LEVEL = 3

const folderOf = (url: string): string => url.replace(/\?.*/s, '').replace(/[^/]*$/, '')

/**
 * Which links place a page, the surest first. Those within a page's folder lead, so that a chapter goes below its
 * own table of contents, and not below a page that happens to mention it.
 */
const CLAIMS: Array<(page: LinkedPage, pages: LinkedPage[]) => number[]> = [
  ({ url, links }, pages) => within(folderOf(url), links, pages),
  ({ url, menuLinks }, pages) => within(folderOf(url), menuLinks, pages),
  ({ links }) => links,
  ({ menuLinks }) => menuLinks,
]

function within(folder: string, links: number[], pages: LinkedPage[]): number[] {
  return links.filter((link) => pages[link]?.url.startsWith(folder))
}

/** Puts each page below the one nearest the start that links to it. Pages that nothing leads to come last. */
export function readingOrder(pages: LinkedPage[], start: number): Chapter[] {
  const top: number[] = []
  const below = new Map<number, number[]>()
  const placed: number[] = []
  const asked = CLAIMS.map(() => 0)

  function place(first: number, siblings: number[]): void {
    for (
      let page: number | undefined = first;
      page !== undefined && !below.has(page);
      page = pages[page]?.next
    ) {
      below.set(page, [])
      siblings.push(page)
      placed.push(page)
    }
  }

  for (const root of [start, ...pages.keys()]) {
    place(root, top)
    for (;;) {
      const kind = asked.findIndex((count) => count < placed.length)
      if (kind < 0) break
      const page = placed[(asked[kind] as number)++] as number
      for (const link of CLAIMS[kind]?.(pages[page] as LinkedPage, pages) ?? [])
        place(link, below.get(page) as number[])
    }
  }

  const order: Chapter[] = []
  const stack = top.toReversed().map((page) => ({ page, level: 0 }))
  for (let chapter = stack.pop(); chapter; chapter = stack.pop()) {
    order.push(chapter)
    const children = below.get(chapter.page) ?? []
    // The whole book is not a part of its start page, and a page that leads to one other only goes before it.
    const isFlat = chapter.page === start || children.length === 1
    const level = Math.min(DEEPEST_LEVEL, chapter.level + (isFlat ? 0 : 1))
    for (const page of children.toReversed()) stack.push({ page, level })
  }
  return order
}
