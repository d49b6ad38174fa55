import type { Line } from '../clean/flow.ts'
import { Sums } from '../clean/sums.ts'
import { opensComments } from '../extract/comments.ts'
import type { Group, Leaf } from './groups.ts'
import type { Layout } from './layout.ts'
import { scopeOf } from './scopes.ts'
import type { Features, Table } from './table.ts'

/** With less below the headline, a count of comments is part of the byline. */
const MIN_STORY_PROSE = 300

interface Page {
  leaves: Leaf[]
  headline: Leaf
  prose: Sums
  /** For each group, the smallest that holds both it and the headline. */
  shared: Group[]
  likes: Sums
}

const HEADLINE_FEATURES: Features<Page> = {
  linesFromHeadline: (index, { headline }) => index - headline.index,
  proseFromHeadline: (index, { headline, prose }) => prose.shareOf(headline.index, index),
  headlineScopeDepth: (index, { headline, shared, leaves }) =>
    headline.depth - (shared[(leaves[index] as Leaf).parent.index] as Group).depth,
  likeHeadlines: (index, { likes }) => likes.of(0, index + 1),
}

/** Where each line stands from the headline, and from what ends its story. */
export function addHeadlineFeatures(table: Table, layout: Layout, prose: Sums, lines: Line[]): void {
  const { groups, leaves, widths } = layout
  const comments = startOfComments(lines, layout.headline, prose)
  table.step(
    'proseToComments',
    { from: comments, to: lines.length },
    0,
    prose.of(layout.headline, comments),
    0,
  )
  const headline = leaves[layout.headline]
  if (headline === undefined) {
    table.fill('linesFromHeadline', -9999)
    table.fill('proseFromHeadline', -9)
    table.fill('headlineScope', 2)
    table.fill('headlineScopeDepth', -1)
    table.fill('likeHeadlines', -1)
    return
  }
  const shared = groupsAround(headline.index, groups)
  table.set(HEADLINE_FEATURES, { leaves, headline, prose, shared, likes: likesOf(headline, leaves) })
  table.share('headlineScope', scopeOf(leaves, shared), widths, widths.total)
}

function startOfComments(lines: Line[], headline: number, prose: Sums): number {
  let index = headline + 1
  while (
    index < lines.length &&
    !(prose.of(headline, index) > MIN_STORY_PROSE && opensComments(lines[index] as Line))
  )
    index++
  return index
}

/** Counts the later lines that are made like the headline: a blog's page may go on to its next entry. */
function likesOf({ index, path, level }: Leaf, leaves: Leaf[]): Sums {
  const likes = new Float64Array(leaves.length)
  for (let line = index + 1; line < leaves.length; line++)
    if (leaves[line]?.path === path && leaves[line]?.level === level) likes[line] = 1
  return new Sums(likes)
}

function groupsAround(line: number, groups: Group[]): Group[] {
  const shared: Group[] = []
  for (const group of groups) {
    const { from, to, parent } = group
    shared.push((from <= line && line < to) || parent === undefined ? group : (shared[parent.index] as Group))
  }
  return shared
}
