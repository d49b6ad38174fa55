import type { Sums } from '../clean/sums.ts'
import type { Survey } from '../extract/survey.ts'
import type { Leaf } from './groups.ts'
import type { Layout } from './layout.ts'
import { sumByKind } from './scopes.ts'
import type { Table } from './table.ts'

/** What a line's kin are like: how much they say, in how many boxes, and whether each says the same. */
export function addKinFeatures(table: Table, layout: Layout, prose: Sums, link: Sums): void {
  const { leaves, kin } = layout
  const { ids, count, holders } = kin
  const byKin = (amount: Sums): Float64Array => sumByKind(ids, count, amount)
  const boxCounts = new Float64Array(count)
  const echoes = new Float64Array(count)
  const firsts = new Float64Array(count)
  const lasts = new Int32Array(count).fill(-1)
  const places = new Int32Array(leaves.length)
  for (let line = 0; line < leaves.length; line++) {
    const id = ids[line] as number
    const last = lasts[id] as number
    if (last < 0) firsts[id] = line - layout.headline
    else if ((leaves[last] as Leaf).words[0] === (leaves[line] as Leaf).words[0])
      echoes[id] = (echoes[id] as number) + 1
    if (last < 0 || holders[last] !== holders[line]) boxCounts[id] = (boxCounts[id] as number) + 1
    places[line] = boxCounts[id] as number
    lasts[id] = line
  }
  const widths = byKin(layout.widths)
  const lines = byKin(layout.lineCounts)
  table.pickRatio('kin.prose', ids, byKin(prose), prose.total)
  table.pickRatio('kin.lineWidth', ids, widths, lines)
  table.pickRatio('kin.boxWidth', ids, widths, boxCounts)
  table.pickRatio('kin.linkShare', ids, byKin(link), widths)
  table.pickRatio('kin.echoes', ids, echoes, lines)
  table.pick('kin.boxes', ids, boxCounts)
  table.pick('kin.start', ids, firsts)
  table.copy('kin.place', places)
}

/** Where a line stands in a post of a thread, or in an entry of a title list. */
export function addEntryFeatures(table: Table, { posts, lists }: Survey, prose: Sums): void {
  const { count } = table
  const fromStart = new Int32Array(count).fill(-1)
  for (const { from, to } of posts) for (let line = from; line < to; line++) fromStart[line] = line - from
  table.copy('post.line', fromStart)
  table.fill('page.postShare', table.shareWhere('post.line', 0, prose))

  const roles = new Int32Array(count)
  const lengths = new Int32Array(count)
  for (const { items } of lists) {
    for (const { box, titleLine, summary } of items) {
      roles.fill(1, box.from, box.to)
      lengths.fill(items.length, box.from, box.to)
      if (summary !== undefined) roles[summary.index] = 2
      roles[titleLine.index] = 3
    }
  }
  table.copy('item.role', roles)
  table.copy('item.count', lengths)
}
