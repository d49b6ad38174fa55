import { type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import { INSTANT_REFRESH_SECONDS, parseRefresh } from '../../model/refresh.ts'
import { charsOf, type Flow } from '../clean/flow.ts'
import type { ParsedPage } from '../parse/parse.ts'
import type { Element } from '../parse/tree.ts'
import { isShell } from './shell.ts'

export type Notice = 'bot-check' | 'needs-script'

/** A page with more text than this has something to read, whatever it asks for. */
const MAX_NOTICE_CHARS = 1000
const MAX_SHELL_CHARS = 40

const BOT_TITLE =
  /^(?:just a moment|attention required|checking your browser|robot check|are you a (?:robot|human)|pardon our interruption|human verification|ddos-guard|making sure you.re not a bot|安全验证|人机验证)/i
const BOT_TEXT =
  /verify(?:ing)? (?:that )?you(?: are|.re) (?:a )?(?:human|not a (?:ro)?bot)|checking (?:your browser|if the site connection is secure)|unusual traffic from your|complete the (?:security check|captcha)|enable javascript and cookies to continue|press (?:&|and) hold to confirm|make sure you.re not a robot|请完成(?:安全)?验证/i
const BOT_SCRIPT =
  /captcha-delivery\.com|\/_Incapsula_Resource|\/orchestrate\/(?:chl_page|jsch|managed)|px-captcha|awswaf\.com.*challenge/
const ASKS_FOR_SCRIPT =
  /(?:enable|turn on|activ|requires?|needs?|without|启用|开启|включ)[^.]{0,40}java ?script|java ?script[^.]{0,40}(?:required|disabled|enabled|aktiv|activ|有効)/i

/** Tells a bot check, or a page that is empty without scripts, from a page that is merely short. */
export function findNotice(page: ParsedPage, flow: Flow, title: string): Notice | undefined {
  const notice = noticeOfShortPage(page, flow, title)
  return (
    notice ?? (page.elements.script.some(isProgram) && isShell(page.root, flow) ? 'needs-script' : undefined)
  )
}

const isProgram = (script: Element): boolean => !/json/.test(script.attribute('type') ?? '')

function noticeOfShortPage({ elements }: ParsedPage, { lines }: Flow, title: string): Notice | undefined {
  let text = ''
  for (const line of lines) {
    text += `${line.text}\n`
    if (text.length > MAX_NOTICE_CHARS) return undefined
  }
  if (lines.filter((line) => line.text.length > 120).length > 2) return undefined
  const sources = [...elements.script, ...elements.iframe].map(
    (element) => element.attribute('src')?.slice(0, 300) ?? '',
  )
  if (
    BOT_TITLE.test(title) ||
    BOT_TEXT.test(text) ||
    (text.length < 200 && sources.some((source) => BOT_SCRIPT.test(source)))
  )
    return 'bot-check'
  if (!elements.script.some(isProgram)) return undefined
  const asksForScript = ASKS_FOR_SCRIPT.test(text)
  const content = lines.filter(
    (line) =>
      line.text !== title &&
      !ASKS_FOR_SCRIPT.test(line.text) &&
      !/^(?:loading|please wait|加载中)/i.test(line.text),
  )
  const chars = charsOf(content)
  if (asksForScript) return chars <= 2 * MAX_SHELL_CHARS ? 'needs-script' : undefined
  return content.every(({ tag }) => tag === 'hr') &&
    !lines.some((line) => line.text === title && title !== '')
    ? 'needs-script'
    : undefined
}

/** The page that this one only stands in for: that of a lone frame, or of an instant `meta` refresh. */
export function findStandIn(
  { urls, url }: ParsedPage,
  { lines }: Flow,
  meta: Map<string, string>,
): PageUrl | undefined {
  const { seconds, address } = parseRefresh(meta.get('refresh')) ?? {}
  const chars = charsOf(lines)
  const [first] = lines
  const isLoneFrame =
    lines.length === 1 &&
    first?.links.length === 1 &&
    /^i?frame$/.test(first.links[0]?.source.tag ?? '') &&
    first.linkChars === first.text.length
  // A full page that refreshes only inside `noscript` is sending us to a complaint about scripts.
  const isRedirect = Number(seconds) <= INSTANT_REFRESH_SECONDS && chars <= MAX_NOTICE_CHARS
  const target = isRedirect ? urls.resolve(address, 'src') : isLoneFrame ? first.links[0]?.url : undefined
  const follow = target === undefined ? undefined : parsePageUrl(target)
  return follow === url ? undefined : follow
}

/** Where a short page leads after a wait. Its words may matter, so it is shown, with a link. */
export function findLaterTarget(
  { urls, url }: ParsedPage,
  { lines }: Flow,
  meta: Map<string, string>,
): string | undefined {
  const target = urls.resolve(parseRefresh(meta.get('refresh'))?.address, 'src')
  return target === undefined || target === url || charsOf(lines) > MAX_NOTICE_CHARS ? undefined : target
}
