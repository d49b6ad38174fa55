import { Box, type Flow, type Line, namesOf, type Range } from '../../../engine/clean/flow.ts'

// What a page's markup says of its parts. It comes from the site's template, so it holds on every page.

/** A link that skips to the content is among a page's first lines, or follows a toolbar. */
const MAX_LINES_TO_SKIP_LINK = 60

const SKIP_NAME = /skip|jump/i
/** Menus for the visitor's account, for acting on this one page, or of the way to it. */
const TOOLS_NAME =
  /personal|(?:user|account|page)[-_]?(?:tools|menu|links|nav)|admin-?bar|toolbar|actions\b|[-_]tabs\b|breadcrumb/i
/** The usual class names for what a style sheet hides on a screen, or shows only to a script's users. */
const UNSHOWN_CLASS = /(?:^|\s)(hidden|hide-if-no-js|js-only|print-?(?:only|footer))(?!\S)/

export function holds(outer: Range, inner: Range): boolean {
  return outer.from <= inner.from && inner.to <= outer.to
}

/** The outermost boxes within this one that pass a test. */
export function outermost(within: Box, test: (box: Box) => boolean): Box[] {
  return within.children.flatMap((child) =>
    child instanceof Box && child.from < child.to ? (test(child) ? child : outermost(child, test)) : [],
  )
}

export function hasRole({ source }: Box, tag: string, role: string): boolean {
  return source.tag === tag || source.attribute('role') === role
}

/** Where the page says that its own content is: its `main` element, or where its "skip to content" leads. */
export function contentBoxOf({ root, boxes, lines }: Flow): Box | undefined {
  const [main] = outermost(root, (box) => hasRole(box, 'main', 'main'))
  if (main !== undefined) return main
  const ids = lines
    .slice(0, MAX_LINES_TO_SKIP_LINK)
    .flatMap(({ links }) => links)
    .map(({ source }) => /^#(.*(?:content|main).*)$/i.exec(source.attribute('href') ?? '')?.[1])
    .filter((id) => id !== undefined && !/nav|menu|contents/i.test(id))
  if (ids.length === 0) return undefined
  return boxes.find(({ source, from, to }) => to > from + 1 && source.attribute('id') === ids[0])
}

export function isNavigation(box: Box): boolean {
  return hasRole(box, 'nav', 'navigation')
}

/** A class on a wrapper of much of the page only tells that it has such a menu somewhere. */
export function toolsOf({ root, widths }: Flow): Box[] {
  const isMenu = ({ source, from, to }: Box): boolean =>
    source.tag !== 'body' && source.tag !== 'html' && widths.of(from, to) < Math.max(600, widths.total / 4)
  const isAroundHeading = (box: Box): boolean =>
    outermost(box, ({ source }) => source.tag === 'h1').length > 0
  return outermost(root, (box) => TOOLS_NAME.test(namesOf(box)) && isMenu(box) && !isAroundHeading(box))
}

/** The class by which the site's style sheet would hide this box. One such as `md:block` may show it again. */
export function unshownClassOf({ source }: Box): string | undefined {
  const names = source.attribute('class') ?? ''
  return names.includes(':') ? undefined : UNSHOWN_CLASS.exec(names)?.[1]
}

/** A line of links for keyboard users, which jump past the parts of the desktop page. */
export function isSkipLine({ links, linkChars, text }: Line): boolean {
  const isSkip = ({ source }: Line['links'][number]): boolean =>
    source.attribute('href')?.startsWith('#') === true && SKIP_NAME.test(source.attribute('class') ?? '')
  return links.length > 0 && linkChars >= text.length * 0.8 && links.every(isSkip)
}
