import { collapseSpace, type Element, findAll, type Node, tagSet, textOf } from '../parse/tree.ts'

const LIST_CLASS =
  /(?:^|\s)(?:tabs|nav-tabs|nav-pills|tabbed-labels|tabs?[-_]{0,2}(?:list|nav|labels|headers?|buttons))(?!\S)/
const TAB_TAGS = tagSet('a button label')
const NEVER_PANELS = tagSet('input script style template br hr')
const MAX_LIST_CHARS = 600
const MAX_TABS = 30
/** How far from a list of tabs its panels are sought: among this many siblings, and this many levels up or down. */
const MAX_SIBLINGS = 2000
const MAX_LEVELS = 3

const isPart = (node: Node): node is Element => typeof node !== 'string' && !NEVER_PANELS.has(node.tag)
const hasTabRole = (element: Element): boolean => element.attribute('role') === 'tab'
const isTabLike = ({ tag, chars }: Element): boolean => TAB_TAGS.has(tag) && chars > 0
const leadsAway = (element: Element): boolean =>
  /^(?!javascript:)[^#]+$/.test(element.attribute('href') ?? '')

export const isTabList = (element: Element, names: string, role: string): boolean =>
  (role === 'tablist' || (names.includes('tab') && LIST_CLASS.test(names))) &&
  element.chars > 0 &&
  element.chars <= MAX_LIST_CHARS

/** The name of each panel of a list of tabs, or nothing unless every tab has a panel with something in it. */
export function panelsOf(list: Element): Map<Element, string> | undefined {
  let tabs = findAll(list, hasTabRole)
  if (tabs.length === 0) tabs = findAll(list, isTabLike)
  if (tabs.length === 0) tabs = list.children.filter(isPart)
  const tabChars = tabs.reduce((sum, { chars }) => sum + chars, 0)
  if (tabs.length > MAX_TABS || tabChars !== list.chars || findAll(list, leadsAway).length > 0)
    return undefined

  let parts: Element[] = []
  let at = list
  for (let level = 0; parts.length === 0 && level < MAX_LEVELS && at.parent !== undefined; level++) {
    const { children } = at.parent
    if (children.length > MAX_SIBLINGS) return undefined
    parts = children
      .slice(children.indexOf(at) + 1)
      .filter(isPart)
      .filter(hasText)
    at = at.parent
  }
  for (let level = 0; level < MAX_LEVELS && parts.length > 0; level++) {
    const panels = pair(tabs, parts)
    if (panels !== undefined) return panels
    parts = (parts[0] as Element).children.slice(0, MAX_SIBLINGS).filter(isPart).filter(hasText)
  }
  return undefined
}

const hasText = ({ chars }: Element): boolean => chars > 0
const isPanelLike = (part: Element): boolean =>
  part.attribute('role') === 'tabpanel' || /tab|pane|language-/i.test(part.attribute('class') ?? '')

/** By the IDs that they name each other by, or else in order. */
function pair(tabs: Element[], parts: Element[]): Map<Element, string> | undefined {
  let panels = tabs.flatMap((tab) => parts.find((part) => opens(tab, part)) ?? [])
  if (panels.length === 0) panels = parts.slice(0, tabs.length).filter(isPanelLike)
  if (new Set(panels).size !== tabs.length) return undefined
  return new Map(panels.map((panel, index) => [panel, collapseSpace(textOf(tabs[index] as Element))]))
}

function opens(tab: Element, panel: Element): boolean {
  const [id, tabId] = [panel.attribute('id'), tab.attribute('id')]
  if (tabId !== undefined && panel.attribute('aria-labelledby') === tabId) return true
  return (
    !!id && tab.attributes.some(({ name, value }) => name !== 'id' && (value === id || value === `#${id}`))
  )
}
