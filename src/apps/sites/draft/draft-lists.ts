import { widthOf } from '../../../engine/clean/flow.ts'
import { timeIn } from '../../../engine/facts/times.ts'
import type { Element } from '../../../engine/parse/tree.ts'
import { Selector } from '../../../rules/selectors.ts'
import { childrenOf, elementsBelow, isElement, parentElement, textOf } from '../../../rules/tree.ts'

const MIN_ITEMS = 3
/** Shorter links are menu entries. */
const MIN_TITLE_WIDTH = 16
const MIN_SUMMARY_WIDTH = 50
/** An element with more is a section of the page, not an item. */
const MAX_ITEM_ELEMENTS = 60
const MAX_ITEM_TITLES = 2
const MAX_LISTS = 3
/** The share of the items in which a selector must find its field. */
const MIN_AGREEMENT = 0.6

/** A list block as an owner would write it. */
export interface DraftedList {
  select: string
  item: string
  fields: Record<string, string>
}

interface Run {
  holder: Element
  /** Set where several like holders were joined. */
  select?: string
  items: Element[]
  score: number
}

/** Finds selectors for a page's largest title lists: runs of like siblings that each hold a headline. */
export function draftLists(root: Element, within: Element = root): DraftedList[] {
  const runs = joinAlike([within, ...elementsBelow(within)].filter(isElement).flatMap(runsIn), root).sort(
    (a, b) => b.score - a.score,
  )
  const taken = new Set<Element>()
  const lists: DraftedList[] = []
  for (const { holder, select, items, score } of runs) {
    if (lists.length === MAX_LISTS || score < (runs[0]?.score ?? 0) / 4) break
    const inside = items.flatMap((item) => [item, ...elementsBelow(item)])
    if (inside.some((element) => taken.has(element))) continue
    for (const element of inside) taken.add(element)
    lists.push({
      select: select ?? selectorFor(holder, root),
      item: `> ${sharedStep(items)}`,
      fields: fieldsOf(items),
    })
  }
  return lists
}

/** One list is often cut into several like boxes. */
function joinAlike(runs: Run[], root: Element): Run[] {
  const groups = new Map<string, Run[]>()
  for (const run of runs) {
    const key = `${kindOf(run.holder)} > ${run.items[0]?.tag}`
    if (groups.get(key)?.push(run) === undefined) groups.set(key, [run])
  }
  return [...groups.values()].flatMap((group) => {
    const { holder } = group[0] as Run
    const select = kindOf(holder)
    if (group.length === 1 || group.length < new Selector(select).within(root).length * MIN_AGREEMENT)
      return group
    const score = group.reduce((sum, run) => sum + run.score, 0)
    return { holder, select, items: group.flatMap(({ items }) => items), score }
  })
}

/** The steps down from the nearest element above that has a class. */
function kindOf(element: Element): string {
  let path = stepOf(element)
  for (let above = parentElement(element); above !== undefined; above = parentElement(above)) {
    path = `${stepOf(above)} > ${path}`
    if (classesOf(above).length > 0) break
  }
  return path
}

function runsIn(holder: Element): Run[] {
  const children = childrenOf(holder).filter(isElement)
  if (children.length < MIN_ITEMS) return []
  const byTag = new Map<string, Element[]>()
  for (const child of children.filter(isItem)) {
    if (byTag.get(child.tag)?.push(child) === undefined) byTag.set(child.tag, [child])
  }
  return [...byTag.values()]
    .filter((items) => new Set(items.map((item) => titleOf(item).attribute('href'))).size >= MIN_ITEMS)
    .filter(
      (items) => items.length >= new Selector(`> ${sharedStep(items)}`).within(holder).length * MIN_AGREEMENT,
    )
    .map((items) => ({
      holder,
      items,
      score: items.reduce((sum, item) => sum + Math.min(widthOf(textOf(item)), 120), 0),
    }))
}

function isItem(element: Element): boolean {
  let count = 0
  if (elementsBelow(element, () => ++count < MAX_ITEM_ELEMENTS).length >= MAX_ITEM_ELEMENTS) return false
  const titles = linksIn(element).filter((link) => widthOf(textOf(link)) >= MIN_TITLE_WIDTH)
  // A paragraph that merely holds a link is not an item.
  if (
    titles.length === 0 ||
    (element.tag === 'p' && textOf(element).length > 3 * textOf(titleOf(element)).length)
  )
    return false
  return new Set(titles.map((link) => link.attribute('href'))).size <= MAX_ITEM_TITLES
}

function linksIn(item: Element): Element[] {
  return [item, ...elementsBelow(item)].filter((element) => element.tag === 'a' && element.attribute('href'))
}

/** The first link that is long enough for a headline. */
function titleOf(item: Element): Element {
  return linksIn(item).find((link) => widthOf(textOf(link)) >= MIN_TITLE_WIDTH) ?? item
}

function fieldsOf(items: Element[]): Record<string, string> {
  const leavesOf = (item: Element): Element[] =>
    elementsBelow(item).filter((element) =>
      childrenOf(element).some((child) => typeof child === 'string' && child.trim()),
    )
  const isTime = (element: Element): boolean =>
    (timeIn(textOf(element))?.length ?? 0) > textOf(element).length * 0.4
  // A link may hold the date and the summary too. Then the title is its first long text.
  const headlineOf = (item: Element): Element => {
    const link = titleOf(item)
    const parts = leavesOf(link).filter((element) => !/^(?:em|b|strong|font|mark)$/.test(element.tag))
    return (
      (parts.length > 1 && parts.find((part) => !isTime(part) && widthOf(textOf(part)) >= MIN_TITLE_WIDTH)) ||
      link
    )
  }
  const finders: Record<string, (item: Element) => Element | undefined> = {
    title: headlineOf,
    link: titleOf,
    image: (item) =>
      elementsBelow(item).find(
        (element) => element.tag === 'img' && !(Number(element.attribute('width')) < 40),
      ),
    summary: (item) =>
      leavesOf(item).find(
        (element) =>
          widthOf(textOf(element)) >= MIN_SUMMARY_WIDTH &&
          !elementsBelow(element).includes(headlineOf(item)) &&
          element !== titleOf(item) &&
          !textOf(headlineOf(item)).includes(textOf(element)),
      ),
    time: (item) => leavesOf(item).find(isTime),
  }
  // One picture in every item is a bullet.
  const pictures = items.flatMap((item) => finders.image?.(item) ?? [])
  if (new Set(pictures.map(({ attributes }) => JSON.stringify(attributes))).size === 1) delete finders.image
  const fields: Record<string, string> = {}
  for (const [name, find] of Object.entries(finders)) {
    const selector = fieldSelector(items, find) ?? (name === 'title' || name === 'link' ? 'a' : undefined)
    if (selector !== undefined) fields[name] = selector
  }
  return fields
}

/** The simplest selector that leads to what `find` gives, in most of the items. */
function fieldSelector(items: Element[], find: (item: Element) => Element | undefined): string | undefined {
  const wanted = items.map(find)
  const sample = wanted.find((element) => element !== undefined)
  if (sample === undefined) return undefined
  const parent = parentElement(sample)
  const outer =
    parent && !items.includes(parent) && !items.includes(sample) ? [stepOf(parent), placedStep(parent)] : []
  const candidates = [
    stepOf(sample),
    sample.tag,
    ...outer.map((step) => `${step} > ${sample.tag}`),
    placedStep(sample),
  ]
  const agreement = (text: string): number => {
    const selector = new Selector(text)
    const first = (item: Element): Element | undefined =>
      selector.within(item).find((element) => element.tag === 'img' || textOf(element) !== '') ??
      (selector.matches(item) ? item : undefined)
    return items.filter((item, index) => wanted[index] !== undefined && first(item) === wanted[index]).length
  }
  const scores = candidates.map(agreement)
  const best = Math.max(...scores)
  return best >= items.length * MIN_AGREEMENT ? candidates[scores.indexOf(best)] : undefined
}

/** A short selector that finds this element and no other. Names are preferred to places, which shift. */
function selectorFor(element: Element, root: Element): string {
  const isOnly = (text: string): boolean => {
    const found = new Selector(text).within(root)
    return found.length === 1 && found[0] === element
  }
  const own = namedStep(element)
  let path = placedStep(element)
  if (own !== element.tag && isOnly(own)) return own
  for (let above = parentElement(element); above !== undefined; above = parentElement(above)) {
    const name = namedStep(above)
    const found = name === above.tag ? undefined : [`${name} ${own}`, `${name} > ${path}`].find(isOnly)
    if (found !== undefined) return found
    path = `${placedStep(above)} > ${path}`
  }
  return path
}

/** Names with long numbers in them are made by a program, and differ from page to page. */
export function isSteadyName(name: string | undefined): name is string {
  return name !== undefined && /^[a-z_][\w-]*$/i.test(name) && !/\d{3}/.test(name)
}

function classesOf(element: Element): string[] {
  return (element.attribute('class') ?? '').split(/\s+/).filter(isSteadyName)
}

function stepOf(element: Element): string {
  return [element.tag.replace(/[^\w-]/g, '\\$&'), ...classesOf(element).slice(0, 1)].join('.')
}

function namedStep(element: Element): string {
  const id = element.attribute('id')
  return isSteadyName(id) ? `#${id}` : stepOf(element)
}

function placedStep(element: Element): string {
  const kin = childrenOf(element.parent ?? element).filter(
    (node) => isElement(node) && node.tag === element.tag,
  )
  return kin.length > 1 ? `${stepOf(element)}:nth-of-type(${kin.indexOf(element) + 1})` : stepOf(element)
}

function sharedStep(items: Element[]): string {
  const [first] = items as [Element]
  const shared = classesOf(first).find((name) => items.every((item) => classesOf(item).includes(name)))
  return [stepOf(first).split('.')[0], ...(shared ? [shared] : [])].join('.')
}
