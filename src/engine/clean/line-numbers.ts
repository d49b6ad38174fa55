import { type Element, type Node, textOf } from '../parse/tree.ts'

const GUTTER_CLASS =
  /(?:^|[\s_-])(?:line-?(?:nos?|num(?:ber)?s?)(?:div)?|lnt?|gutter|gl|blob-num|(?:crayon|highlighter)-nums?|ln-numbers)(?![a-z])/i
const CODE_CLASS = /code|highlight|hljs|crayon|syntax/i

const isElement = (node: Node): node is Element => typeof node !== 'string'
const elementsIn = ({ children }: Element): Element[] => children.filter(isElement)
const holdsOnlyNumbers = (element: Element): boolean => !/[^\d\s.:|]/.test(textOf(element))

/** Enough for the gutter of a listing of a thousand lines. */
const MAX_GUTTER_CHARS = 5000

/** Whether an element in or beside a listing holds the numbers of its lines. */
export function isLineNumber(element: Element): boolean {
  if (element.chars === 0 || element.chars > MAX_GUTTER_CHARS) return false
  const isMarked =
    GUTTER_CLASS.test(element.attribute('class') ?? '') ||
    /user-select:\s*none/.test(element.attribute('style') ?? '')
  return isMarked && holdsOnlyNumbers(element)
}

/** Whether an element's first text is preformatted. */
export function startsWithPre(element: Element): boolean {
  let at: Element | undefined = element
  for (let depth = 0; at !== undefined && depth < 4; depth++) {
    if (at.tag === 'pre') return true
    at = at.children.find((child): child is Element => isElement(child) && child.chars > 0)
  }
  return false
}

/** The cells of code, if a table only sets them beside line numbers. It has one row, or a row for each line. */
export function codeCellsOf(table: Element): Element[] | undefined {
  const cells: Element[] = []
  for (const section of elementsIn(table)) {
    if (section.tag === 'caption') return undefined
    for (const row of section.children) {
      if (!isElement(row) || row.tag !== 'tr') continue
      const [gutter, code, other] = elementsIn(row)
      if (gutter === undefined || code === undefined || other !== undefined) return undefined
      if (!isGutter(gutter, code, table)) return undefined
      cells.push(code)
    }
  }
  return cells.length > 0 ? cells : undefined
}

function isGutter(cell: Element, code: Element, table: Element): boolean {
  if (cell.chars > MAX_GUTTER_CHARS) return false
  const isNamed = GUTTER_CLASS.test(cell.attribute('class') ?? '')
  const isByCode = isNamed
    ? startsWithPre(code) || CODE_CLASS.test(`${code.attribute('class')} ${table.attribute('class')}`)
    : startsWithPre(code) && startsWithPre(cell)
  return isByCode && holdsOnlyNumbers(cell) && (isNamed || countsUp(textOf(cell)))
}

function countsUp(text: string): boolean {
  const numbers = (text.match(/\d+/g) ?? []).map(Number)
  return numbers.every((number, index) => number === (numbers[0] as number) + index)
}
