import type { Box, Flow } from '../../../engine/clean/flow.ts'
import { contentBoxOf, holds, isSkipLine, outermost, toolsOf, unshownClassOf } from '../adapt/landmarks.ts'
import { unshownIn } from '../adapt/own-content.ts'
import { isSteadyName } from './draft-lists.ts'

const SEARCH_NAME = /search/i

/** A content block as an owner would write it. */
export interface DraftedBlock {
  select: string
  remove?: string
  optional?: true
}

/** The block for a page that marks its own content. */
export function draftContent(flow: Flow): DraftedBlock | undefined {
  const box = contentBoxOf(flow)
  const select = box && selectorOf(box)
  if (box === undefined || select === undefined) return undefined
  const lines = flow.lines.slice(box.from, box.to)
  const unwanted = [
    ...unshownIn(box, flow).map((unshown) => `.${unshownClassOf(unshown)}`),
    ...lines
      .filter(isSkipLine)
      .flatMap(({ links }) => links.flatMap(({ source }) => selectorOf({ source }) ?? [])),
  ]
  return { select, ...(unwanted.length > 0 && { remove: [...new Set(unwanted)].join(', ') }) }
}

/** A rule shows only its blocks, and a visitor must still be able to search, to log in and to edit. */
export function draftFrame(flow: Flow): Record<string, DraftedBlock> {
  const content = contentBoxOf(flow)
  const isOutside = (box: Box): boolean => content === undefined || !holds(content, box)
  const isSearch = (box: Box): boolean =>
    box.tag === 'form' &&
    ['role', 'id', 'class'].some((name) => SEARCH_NAME.test(box.source.attribute(name) ?? ''))
  const hasLinks = ({ from, to }: Box): boolean =>
    flow.lines.slice(from, to).some(({ links }) => links.length > 0)
  const parts = {
    search: outermost(flow.root, isSearch).filter(isOutside).slice(-1),
    tools: toolsOf(flow).filter(isOutside).filter(hasLinks),
  }
  return Object.fromEntries(
    Object.entries(parts).flatMap(([name, boxes]) => {
      const select = [...new Set(boxes.flatMap((box) => selectorOf(box) ?? []))].join(', ')
      return select === '' ? [] : [[name, { select, optional: true }]]
    }),
  )
}

/** By a name that the site's template gives it on every page. */
function selectorOf({ source }: Pick<Box, 'source'>): string | undefined {
  const [id, role] = [source.attribute('id'), source.attribute('role')]
  if (isSteadyName(id)) return `#${id}`
  if (source.tag === 'main') return 'main'
  if (isSteadyName(role)) return `${source.tag}[role=${role}]`
  const classes = (source.attribute('class') ?? '').split(/\s+/).filter(isSteadyName)
  return classes.length > 0 ? [source.tag, ...classes].join('.') : undefined
}
