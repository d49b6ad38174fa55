/**
 * The features of a line. A page's table holds a column of each, in this order. Widths are in characters, and shares
 * run from 0 to 1. "Prose" is text outside links, less a fixed cost for each line; "text" counts links too.
 */
const names = (text: string): string[] => text.trim().split(/\s+/)

/** The names of features that are taken once in each scope, such as `near.prose`. See `scopesOf`. */
function inEachScope<Name extends string>(...features: Name[]): Array<Record<Name, string>> {
  return names('near outer wide vast').map(
    (scope) => Object.fromEntries(features.map((name) => [name, `${scope}.${name}`])) as Record<Name, string>,
  )
}

export const SHAPE_SCOPES = inEachScope(
  ...(['prose', 'text', 'linkShare', 'lineWidth', 'likeSiblings', 'prices', 'pictures'] as const),
)
export const CONTEXT_SCOPES = inEachScope('chance', 'main')

const SHAPE_FEATURES = [
  ...names(`width linkShare links level isCode
    stops commas digitShare capitalShare endsInStop hasTime isRepeat copies titleShare linkKind
    depth likeSiblings run.length run.place inMain inArticle inNav inAside inHeader inFooter inForm inList inTable inFigure inQuote inItem inHidden inBody
    place proseBefore linesFromHeadline proseFromHeadline headlineScope headlineScopeDepth likeHeadlines proseToComments heading.linkShare
    after.width around.width around.linkShare
    path.text path.lineWidth path.prose path.linkShare path.lines inBest best.prose
    kin.prose kin.lineWidth kin.boxWidth kin.linkShare kin.echoes kin.boxes kin.start kin.place post.line item.role item.count
    isParagraph spaceShare near.titleShare wide.titleShare near.endsInStop wide.endsInStop near.isRepeat wide.isRepeat wide.hasTime
    page.postShare page.forumNames page.pathDepth page.slugWords page.isDated
    page.width page.topPath page.prose page.linkShare page.itemShare page.prices page.hasMain page.isArticle page.isShop page.isThread page.tables page.isModern page.wideShare`),
  ...SHAPE_SCOPES.flatMap(Object.values),
]

const WORD_FEATURES = names(`names names.own names.worst names.best names.relative
  words words.after words.heading near.words outer.words wide.words kin.words around.words wide.firstWords`)

/** From the first forest's chances, for the second. */
export const CONTEXT_FEATURES: string[] = [
  ...names(`chance before.chance after.chance behind.chance ahead.chance path.chance section.chance heading.chance
    mainBefore linesSinceMain linesUntilMain inCore core.chance page.main page.topChance page.sureness likelier.main likelier.width
    stretch.place stretch.main stretch.gap mainFromHeadline otherFromHeadline
    kin.chance kin.topChance kin.main holder.chance page.mainInItems page.story core.place`),
  ...CONTEXT_SCOPES.flatMap(Object.values),
]

export const FEATURES: string[] = [...SHAPE_FEATURES, ...WORD_FEATURES, ...CONTEXT_FEATURES]

const COLUMNS = new Map(FEATURES.map((name, column) => [name, column]))

export function columnOf(name: string): number {
  const column = COLUMNS.get(name)
  if (column === undefined) throw new RangeError(`${name} is not a feature: if one was renamed, train again`)
  return column
}
