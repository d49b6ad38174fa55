import type { Flow, Line } from '../clean/flow.ts'
import { kinOf } from '../scorer/kin.ts'

/** The boxes that hold a thread's posts have at least this share of its main text. */
const MIN_POSTS_SHARE = 0.3
/** Below this the line is more likely a side box that has the same class. Both were tuned by cross-validation. */
const MIN_CHANCE = 0.1

/** The replies of a thread that the scorer doubted, mostly for being short or late. They are kin to the posts that it chose. */
export function doubtedRepliesOf(flow: Flow, isMain: Uint8Array, chances: Float32Array): number[] {
  const { ids, count } = kinOf(flow)
  const mainWidths = new Float64Array(count)
  let total = 0
  for (const { index, width } of flow.lines) {
    if (!isMain[index]) continue
    const id = ids[index] as number
    mainWidths[id] = (mainWidths[id] as number) + width
    total += width
  }
  const start = isMain.indexOf(1)
  const isReply = ({ index, text, linkChars }: Line): boolean =>
    index > start &&
    (mainWidths[ids[index] as number] as number) >= total * MIN_POSTS_SHARE &&
    (chances[index] as number) >= MIN_CHANCE &&
    linkChars * 2 < text.length
  return flow.lines.filter(isReply).map(({ index }) => index)
}
