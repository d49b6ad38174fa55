import { type Box, charsOf } from '../clean/flow.ts'
import type { Sums } from '../clean/sums.ts'
import type { Survey } from '../extract/survey.ts'
import { typesIn } from '../facts/metadata.ts'
import { hashOf } from '../parse/characters.ts'
import type { Group, Leaf } from './groups.ts'
import { type Layout, Mark } from './layout.ts'
import { share, type Table } from './table.ts'
import { WordWeights } from './words.ts'

export type Amounts = Record<'link' | 'prose' | 'text' | 'price', Sums>

const addItemWidth = (sum: number, { marks, width }: Leaf): number => sum + (marks & Mark.item ? width : 0)
const isInMain = ({ marks }: Leaf): boolean => (marks & Mark.main) > 0
const isCell = ({ source }: Box): boolean => source.tag === 'td'

/** What forum software calls the parts of a thread. Each word's weight is a bit of its own. */
const FORUM_NAMES = new WordWeights(
  new Map(
    'forum forums topic thread discussion bbs answers answer question reply replies signature quote vote votes reputation member user postbody message'
      .split(' ')
      .map((word, place) => [hashOf(word), 2 ** place]),
  ),
)

/** How many of those words a page uses. */
function forumNamesIn(groups: Group[]): number {
  let found = 0
  for (const { names } of groups) found |= FORUM_NAMES.bitsOf(names)
  return found.toString(2).replaceAll('0', '').length
}

/** What tells a story from a thread, a listing or a shop. Each is the same for all of a page's lines. */
export function addPageFeatures(
  table: Table,
  { groups, leaves, widths: { total } }: Layout,
  { link, prose, price }: Amounts,
  { flow, meta, url, isThread }: Survey,
): void {
  const types = typesIn(meta)
  const isCollection =
    /ItemList|CollectionPage/.test(types) || /\/(?:collections?|category|shop|c)\//.test(url)
  const itemWidth = leaves.reduce(addItemWidth, 0)
  const chars = charsOf(flow.lines)
  const cells = flow.boxes.filter(isCell)
  const { pathname } = new URL(url)
  table.fill('page.pathDepth', pathname.match(/\/[^/]/g)?.length ?? 0)
  table.fill('page.slugWords', pathname.match(/[-_][a-z]/g)?.length ?? 0)
  table.fill('page.isDated', Number(meta.has('article:published_time')) + Number(meta.has('#headline')))
  table.fill('page.forumNames', forumNamesIn(groups))
  table.fill('page.width', total)
  table.fill('page.prose', prose.total)
  table.fill('page.linkShare', share(link.total, total))
  table.fill('page.itemShare', share(itemWidth, total))
  table.fill('page.prices', price.total)
  table.fill('page.hasMain', Number(leaves.some(isInMain)))
  table.fill('page.isArticle', Number(/article|BlogPosting/i.test(types)))
  table.fill('page.isShop', /product/i.test(types) ? 2 : Number(isCollection))
  table.fill('page.isThread', Number(isThread))
  table.fill('page.tables', share(cells.length, flow.boxes.length))
  table.fill('page.isModern', Number(meta.has('viewport')) + Number(meta.has('og:title')))
  table.fill('page.wideShare', 1 - share(chars, total))
}
