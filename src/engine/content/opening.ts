import { isHeading, isInItem, type Line } from '../clean/flow.ts'
import type { Survey } from '../extract/survey.ts'
import { keyOf } from '../facts/titles.ts'

const STANDFIRST_NAME =
  /(?:^|[\s_-])(?:stand-?first|de[c]?k|sub-?(?:title|head(?:line|ing)?)|lede|lead|intro|summary|excerpt|chap[oô]|chapeau|vorspann|entradilla|perex)(?![a-z])/i
const MIN_STANDFIRST_WIDTH = 40
const MAX_STANDFIRST_WIDTH = 600
const MAX_LINES_TO_STANDFIRST = 4
const MAX_LINES_TO_COPY = 12

/** The summary under a headline: named as such, or the words that the page describes itself with. */
export function standfirstOf({ flow, headline, meta }: Survey): Line | undefined {
  if (headline.line === undefined) return undefined
  const { index } = headline.line
  const description = meta.get('og:description') ?? meta.get('description')
  return flow.lines.slice(index + 1, index + 1 + MAX_LINES_TO_STANDFIRST).find((line) => {
    const { width, text, linkChars, parent } = line
    if (width < MIN_STANDFIRST_WIDTH || width > MAX_STANDFIRST_WIDTH) return false
    if (linkChars * 2 > text.length || isInItem(line)) return false
    const boxes = parent.parent?.from === line.index ? [parent, parent.parent] : [parent]
    const isNamed = boxes.some(({ source }) => STANDFIRST_NAME.test(source.attribute('class') ?? ''))
    return isNamed || parent.parent?.source.tag === 'hgroup' || text === description
  })
}

/** The lines near the headline that say it again. */
export function headlineCopiesOf({ flow, headline: { line, title } }: Survey): Line[] {
  if (line === undefined) return []
  const key = keyOf(title)
  return flow.lines
    .slice(Math.max(0, line.index - MAX_LINES_TO_COPY), line.index + MAX_LINES_TO_COPY)
    .filter((other) => other !== line && Math.abs(other.text.length - title.length) <= 2)
    .filter((other) => other.tag !== 'pre' && other.pictures.length === 0 && keyOf(other.text) === key)
    .filter((other) => isHeading(other) || (other.parent.tag === '' && !other.html.includes('<code')))
}
