import { collapseSpace, type Element, findAll, textOf } from '../parse/tree.ts'

/** A drawing with fewer labels is an icon or a logo, unless it is large and describes itself. */
const MIN_LABELS = 3
const MIN_DESCRIBED_PIXELS = 200
const MAX_LABELS = 400

const isLabel = ({ tag, chars }: Element): boolean => (tag === 'text' || tag === 'foreignObject') && chars > 0

function wordsOf({ children }: Element): string {
  return children.map((child) => (typeof child === 'string' ? child : wordsOf(child))).join(' ')
}

/** What an inline SVG drawing says, line by line: its title, its description, and its labels row by row. */
export function chartLines(svg: Element): string[] {
  if (svg.chars === 0 && svg.children.length < 2) return []
  if (/icon|logo|sprite/i.test(svg.attribute('class') ?? '')) return []
  const labels = svg.chars === 0 ? [] : findAll(svg, isLabel).slice(0, MAX_LABELS)
  const childText = (tag: string): string | undefined => {
    const child = svg.children.find((node): node is Element => typeof node !== 'string' && node.tag === tag)
    return child && textOf(child)
  }
  const description = childText('desc') ?? ''
  const isDescribed =
    svg.attribute('role') === 'img' &&
    description !== '' &&
    Number(svg.attribute('width')) >= MIN_DESCRIBED_PIXELS
  if (labels.length < MIN_LABELS && !isDescribed) return []

  const lines = [childText('title') ?? svg.attribute('aria-label') ?? '', description]
  let previous: Element | undefined
  for (const label of labels) {
    if (label.parent !== undefined && isLabel(label.parent)) continue
    const isInRow = previous?.parent === label.parent && previous?.attribute('y') === label.attribute('y')
    lines.push(isInRow ? `${lines.pop()} · ${wordsOf(label)}` : wordsOf(label))
    previous = label
  }
  return lines.map(collapseSpace).filter((line) => line !== '')
}
