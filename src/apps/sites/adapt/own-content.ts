import {
  type Box,
  type Flow,
  linkShareOf,
  namesOf,
  type Range,
  rangeOfLine,
} from '../../../engine/clean/flow.ts'
import { findMain } from '../../../engine/content/main-content.ts'
import { Verdict } from '../../../engine/content/verdict.ts'
import { type Survey, surveyPage } from '../../../engine/extract/survey.ts'
import type { ParsedPage } from '../../../engine/parse/parse.ts'
import { MAX_TITLE_CHARS } from '../../../model/snapshot/outline.ts'
import { contentBoxOf, hasRole, isNavigation, isSkipLine, outermost, unshownClassOf } from './landmarks.ts'
import { findSiteName } from './page-surroundings.ts'

const MESSAGE_NAME = /(?:^|[\s_-])(?:alert|status|error|success|warning|notice|message|msg|flash)s?(?:\s|$)/i
const CONSENT_NAME = /cookie|consent|gdpr|privacy/i
/** A longer box is page content, even if its class or role calls it a message. */
const MAX_MESSAGE_WIDTH = 600
/** A page that marks no content has it in the smallest box with this much of the engine's text. */
const MIN_TEXT_SHARE = 0.9
/** If that box adds more than this to the text, it is a column of the layout, with side lists in it. */
const MAX_ADDED_SHARE = 0.5
/** So many links fill a phone's screen. Above a text of this width they are not what the page is for. */
const MIN_MENU_LINKS = 12
const MIN_TEXT_WIDTH = 800

/**
 * Gives each line its verdict. The engine looks for a text to read. A site's visitor also came for all
 * else that is the page's own, such as lists, notices and forms. So only the site's frame is folded away.
 */
export function findOwnContent(survey: Survey): Uint8Array {
  const { flow } = survey
  const verdicts = findMain(survey)
  const marked = contentBoxOf(flow)
  const content = marked ?? boxAroundText(flow, verdicts)
  if (content !== undefined) {
    const judged = verdicts.slice()
    const hasText = judged.subarray(content.from, content.to).includes(Verdict.main)
    give(verdicts, content, Verdict.main)
    if (marked && hasText) give(verdicts, { from: content.to, to: verdicts.length }, Verdict.other)
    for (const { from, to } of frameIn(content, flow, judged)) verdicts.set(judged.subarray(from, to), from)
    for (const box of unshownIn(content, flow)) give(verdicts, box, Verdict.other)
    for (const line of flow.lines.slice(content.from, content.to))
      if (isSkipLine(line)) give(verdicts, rangeOfLine(line), Verdict.other)
  }
  const end = verdicts.lastIndexOf(Verdict.main)
  for (const box of messagesOf(flow)) if (box.from < end) give(verdicts, box, Verdict.main)
  return verdicts
}

/** The headline keeps its verdict, since the title shows it. */
function give(verdicts: Uint8Array, { from, to }: Range, verdict: number): void {
  for (let index = from; index < to; index++)
    if (verdicts[index] !== Verdict.leftOut) verdicts[index] = verdict
}

/**
 * Parts of the site's frame that lie inside the content: side columns, and menus that would keep the
 * visitor from the text. Menus after its start are its own, such as links to its other pages.
 */
function frameIn(content: Box, { lines }: Flow, judged: Uint8Array): Box[] {
  const [start, textStart] = [judged.findIndex(Boolean), judged.indexOf(Verdict.main)]
  const textWidth = lines.reduce((sum, { index, width }) => sum + (judged[index] ? width : 0), 0)
  const isLongMenu = ({ from, to }: Box): boolean => {
    const own = lines.slice(from, to)
    const links = own.flatMap((line) => (linkShareOf(line) > 0.75 ? line.links : []))
    const leaving = links.filter(({ source }) => !source.attribute('href')?.startsWith('#'))
    return leaving.length >= Math.max(MIN_MENU_LINKS, own.length * 0.75)
  }
  return outermost(
    content,
    (box) =>
      hasRole(box, 'aside', 'complementary') ||
      (box.to <= start && isNavigation(box)) ||
      (box.to <= textStart && textWidth > MIN_TEXT_WIDTH && isLongMenu(box)),
  )
}

/** Where the engine took the site's name for the headline, the content's own first `h1` is the page's. */
export function surveyForSite(page: ParsedPage): Survey {
  const survey = surveyPage(page)
  const { flow, headline } = survey
  const { from = 0, to = 0 } = contentBoxOf(flow) ?? {}
  if (to === 0 || headline.title !== findSiteName(page, survey)) return survey
  const line = flow.lines.slice(from, to).find(({ tag, text }) => tag === 'h1' && text !== '')
  return line === undefined
    ? survey
    : { ...survey, headline: { title: line.text.slice(0, MAX_TITLE_CHARS), line } }
}

/** What the desktop page hides by a class. A box with much of the content waits for a script to show it. */
export function unshownIn(content: Box, { widths }: Flow): Box[] {
  const isMinor = ({ from, to }: Box): boolean =>
    widths.of(from, to) < widths.of(content.from, content.to) * 0.9
  return outermost(content, (box) => unshownClassOf(box) !== undefined).filter(isMinor)
}

/** What the site tells the visitor, such as that a password was wrong. */
function messagesOf({ root, widths }: Flow): Box[] {
  const isShort = ({ from, to }: Box): boolean => widths.of(from, to) <= MAX_MESSAGE_WIDTH
  const isMessage = (box: Box): boolean => MESSAGE_NAME.test(namesOf(box)) && isShort(box)
  const isShut = (box: Box): boolean =>
    isNavigation(box) ||
    unshownClassOf(box) !== undefined ||
    (isShort(box) && CONSENT_NAME.test(namesOf(box)))
  return outermost(root, (box) => isMessage(box) || isShut(box)).filter((box) => !isShut(box))
}

function boxAroundText({ root, lines, widths }: Flow, verdicts: Uint8Array): Box | undefined {
  const before = [0]
  for (const { index, width } of lines)
    before.push((before[index] as number) + (verdicts[index] === Verdict.main ? width : 0))
  const textIn = ({ from, to }: Range): number => (before[to] as number) - (before[from] as number)
  let box = root
  for (;;) {
    const inner = box.children.find(
      (child) => 'children' in child && textIn(child) > textIn(root) * MIN_TEXT_SHARE,
    )
    if (inner === undefined) break
    box = inner as Box
  }
  const isWholePage = box.from === 0 && box.to === lines.length
  return isWholePage || widths.of(box.from, box.to) > textIn(box) * (1 + MAX_ADDED_SHARE) ? undefined : box
}
