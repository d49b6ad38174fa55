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
 * The page that continues this one. Blogs also mark the next story `rel="next"`, so unless a link says
 * "next page" its address must be this page's with a page number one higher.
 */
export function findNextPage({ elements, urls, url }: ParsedPage): PageUrl | undefined {
  const origin = `${new URL(url).origin}/`
  let byNumber: string | undefined
  for (const link of elements.link.concat(elements.a).filter(mayLeadOn)) {
    const isMarked = isMarkedNext(link)
    const href = link.attribute('href')
    const label = labelOf(link)
    const saysPage = NEXT_PAGE.test(label)
    if (!href || (!isMarked && !saysPage && !(/\d/.test(href) && (NEXT.test(label) || /^\d+$/.test(label)))))
      continue
    const target = urls.resolve(href, 'src')?.replace(/#.*/, '')
    if (target === undefined || target === url || !target.startsWith(origin)) continue
    const isPlainlyNext =
      isMarked && (link.tag === 'link' ? isBelow(target, url) : NEXT.test(label) || isBelow(target, url))
    if (saysPage || isPlainlyNext || (isMarked && followsByNumber(url, target, true)))
      return parsePageUrl(target)
    if (followsByNumber(url, target, false)) byNumber ??= target
  }
  return byNumber === undefined ? undefined : parsePageUrl(byNumber)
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

/** Whether `target` is the same address with something added, or with another query. */
function isBelow(target: string, url: string): boolean {
  const stem = url.replace(/\?.*/, '').replace(/(?:\.\w{2,5}|\/)$/, '')
  return target.startsWith(stem)
}

const PAGE_NUMBER =
  /(?:[?&;/_-](?:page|paged|pg|pn|pageno|seite)[=/_-]?|[_/-])(\d{1,3})(?=\/?(?:\.\w{2,5})?(?:$|[?&]))/gi

function followsByNumber(url: string, target: string, isMarked: boolean): boolean {
  const split = (address: string): { stem: string; page: number } => {
    const match = [...address.matchAll(PAGE_NUMBER)].at(-1)
    const stem = match
      ? address.slice(0, match.index) + address.slice(match.index + match[0].length)
      : address
    return { stem: stem.replace(/[/?&]/g, ''), page: match ? Number(match[1]) : 1 }
  }
  const [here, there] = [split(url), split(target)]
  if (there.page === 2 && there.stem === url.replace(/[/?&]/g, '')) return true
  if (here.stem === there.stem && there.page === here.page + 1) return true
  return isMarked && url.replace(/\d+(?=\D*$)/, (number) => `${Number(number) + 1}`) === target
}
