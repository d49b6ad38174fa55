import { type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { collapseSpace, type Element, textOf } from '../parse/tree.ts'

const NEXT_PAGE =
  /^(?:next page|下一?[页頁]|后一?页|次のページへ?|다음 ?페이지|nächste seite|page suivante|página siguiente|próxima página|pagina successiva|volgende pagina|następna strona|следующая страница|الصفحة التالية)$/i
const NEXT =
  /^(?:next|older(?: posts| entries)?|continue|次へ|다음|weiter|suivante?|siguiente|próxim[ao]|avanti|volgende|dalej|далее|следующая|التالي|2|)$/i
/** A part of each wording of `NEXT_PAGE`. */
const HINT = /p[aá]g|[页頁]|ページ|페이지|seite|strona|страниц|الصفحة/i
const MAX_LINK_CHARS = 30

/**
 * The page that continues this one. Blogs also mark the next story `rel="next"` and call it "Next", so the best
 * sign is this page's address with a page number one higher. Failing that, a link must say "next page", or be
 * marked and lead to the same list from another place.
 */
export function findNextPage({ elements, urls, url }: ParsedPage): PageUrl | undefined {
  const origin = `${new URL(url).origin}/`
  let best: { target: string; rank: number } | undefined
  for (const link of elements.link.concat(elements.a).filter(mayLeadOn)) {
    const isMarked = isMarkedNext(link)
    const href = link.attribute('href')
    const label = labelOf(link)
    const saysPage = NEXT_PAGE.test(label)
    const isNumber = /^\d+$/.test(label)
    if (!href || (!isMarked && !saysPage && !(/\d/.test(href) && (NEXT.test(label) || isNumber)))) continue
    const target = urls.resolve(href, 'src')?.replace(/#.*/, '')
    if (target === undefined || target === url || !target.startsWith(origin)) continue
    const step = stepOf(url, target)
    // A bare number in an address may be a story's.
    const isNumbered =
      step === 'page' || (step === 'number' && (saysPage || isNumber || isInPager(link) || isBelowName(url)))
    const rank = isNumbered
      ? isMarked || saysPage
        ? 4
        : 3
      : saysPage
        ? 2
        : isMarked && continuesList(url, target)
          ? 1
          : 0
    if (rank > (best?.rank ?? 0)) best = { target, rank }
  }
  return best && parsePageUrl(best.target)
}

/** `/a-story-of-ships/2` counts pages, where `/posts/2` counts stories. Few stories have ten pages. */
const isBelowName = (url: string): boolean =>
  /[/_-]\d\/?(?:\.\w+)?$/.test(url) &&
  !/\/(?:posts?|articles?|stor(?:y|ies)|news|blog|archives|node|entry|p)[/_-]\d/.test(url)

function isInPager(link: Element): boolean {
  const names = [link, link.parent, link.parent?.parent, link.parent?.parent?.parent]
    .map((element) => element?.attribute('class'))
    .join(' ')
  return (
    /pagina|pager|paging|page-?(?:links?|numbers|nav)/i.test(names) &&
    !/(?:post|article|story)-?nav|next-?(?:post|article|story)/i.test(names)
  )
}

const isMarkedNext = (link: Element): boolean => /(?:^|\s)next(?:\s|$)/i.test(link.attribute('rel') ?? '')

/** Quickly rules out the short links of menus. */
function mayLeadOn(link: Element): boolean {
  if (isMarkedNext(link)) return true
  if (link.tag === 'link' || link.chars > MAX_LINK_CHARS) return false
  const text = textOf(link)
  return /\d/.test(link.attribute('href') ?? '') || HINT.test(text) || !/\p{L}/u.test(text)
}

function labelOf(link: Element): string {
  const text =
    link.chars > MAX_LINK_CHARS
      ? 'long'
      : collapseSpace(textOf(link)).replace(/^[[(<«\s]+|[\s>»›→\])]+$/g, '')
  return text || (link.attribute('aria-label') ?? link.attribute('title') ?? '').slice(0, MAX_LINK_CHARS)
}

const STORY_PARAMETER = /^(?:p|t|v|id|\w+_?id|post|article|story|title|topic)$/i

/** Whether `target` is a part below this page, a later page of a list, or the same list from another cursor. */
function continuesList(url: string, target: string): boolean {
  const [here, there] = [new URL(url), new URL(target)]
  if (here.pathname === there.pathname)
    return [...there.searchParams].every(
      ([name, value]) => !STORY_PARAMETER.test(name) || here.searchParams.get(name) === value,
    )
  const stem = here.pathname.replace(/(?:\.\w{2,5}|\/)$/, '')
  const rest = there.pathname.startsWith(stem) ? there.pathname.slice(stem.length) : ''
  return (
    /^[/_,.-](?:(?:page|part|seite|p)[/_-]?)?\d{1,3}(?:\/|\.\w+)?$/.test(rest) ||
    /\/page\/\d+\/?$/.test(there.pathname)
  )
}

const PAGE_WORD = /[?&;/_-](?:page|paged|pg|pn|pageno|seite)[=/_-]?\d|\d_\d{1,2}\.\w+$/i
const PAGE_NUMBER =
  /(?:[?&;/_-](?:page|paged|pg|pn|pageno|seite)[=/_-]?|[_/-])(\d{1,3})(?=\/?(?:\.\w{2,5})?(?:$|[?&]))/gi

/** Whether `target` is this address with a page number one higher, or only with some number one higher. */
function stepOf(url: string, target: string): 'page' | 'number' | undefined {
  const split = (address: string): { stem: string; page: number } => {
    const match = [...address.matchAll(PAGE_NUMBER)].at(-1)
    const stem = match
      ? address.slice(0, match.index) + address.slice(match.index + match[0].length)
      : address
    return { stem: stem.replace(/[/?&]/g, ''), page: match ? Number(match[1]) : 1 }
  }
  const [here, there] = [split(url), split(target)]
  if (there.page === 2 && there.stem === url.replace(/[/?&]/g, '')) return 'page'
  if (here.stem === there.stem && there.page === here.page + 1)
    return PAGE_WORD.test(target) ? 'page' : 'number'
  return url.replace(/\d+(?=\D*$)/, (number) => `${Number(number) + 1}`) === target ? 'number' : undefined
}
