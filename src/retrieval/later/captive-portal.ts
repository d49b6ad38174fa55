// A captive portal answers every plain http address alike, with its login page or a redirect to it. So an
// answer is compared with the answer for another address of the same site. robots.txt is the one to ask
// for: anyone may, and a real site gives a few lines of text or a 404.

import { hasCode, W2mError } from '../../model/errors.ts'
import { type PageUrl, parsePageUrl, percentDecoded, withoutQuery } from '../../model/page-url.ts'
import type { PageCopy } from '../../replication/page-copy.ts'

/** Login pages differ a little from one answer to the next. A page and a site's "not found" share far fewer words. */
const ALIKE_SHARE_OF_WORDS = 0.6

export type Outcome = PageCopy | W2mError

/** Undefined for https, where no one else can answer in the site's place. */
export function controlAddressOf(url: PageUrl): PageUrl | undefined {
  return url.startsWith('http:') ? parsePageUrl('/robots.txt', url) : undefined
}

/** Whether `answer` is what the network gives for any address, as `control` shows. */
export function isCaptive(answer: Outcome, control: Outcome): boolean {
  if (hasCode(control, 'origin-not-found')) return false
  if (answer instanceof W2mError || control instanceof W2mError) {
    const kindOf = (outcome: Outcome) =>
      outcome instanceof W2mError && `${outcome.code} ${outcome.originStatus}`
    return kindOf(answer) === kindOf(control)
  }
  if (answer.record.url === control.record.url) return false
  const [landed, controlLanded] = [landingOf(answer), landingOf(control)]
  // Many sites send an unknown address to their home page, which the reader may have asked for.
  if (landed === controlLanded) return landed !== withoutQuery(answer.record.url)
  const echoed = new Set(split(percentDecoded(`${answer.record.url} ${control.record.url}`)))
  const [words, controlWords] = [wordsOf(answer, echoed), wordsOf(control, echoed)]
  const common = [...words].filter((word) => controlWords.has(word)).length
  return common >= ALIKE_SHARE_OF_WORDS * Math.max(words.size, controlWords.size)
}

function landingOf({ contents, record }: PageCopy): string {
  return withoutQuery(contents?.head.url ?? record.url)
}

/** The words of the main content, less those of the addresses that were asked for, and session numbers. */
function wordsOf({ contents, rows }: PageCopy, echoed: Set<string>): Set<string> {
  const main = new Set(contents?.leaves.filter(({ role }) => role === 'main').map(({ id }) => id))
  const blocks = rows.filter(({ id }) => (main.size > 0 ? main.has(id) : !contents?.outlines.has(id)))
  const text = Buffer.concat(blocks.map(({ body }) => body))
    .toString()
    .replace(/<[^>]*>/g, ' ')
  const words = split(`${contents?.head.title} ${text}`)
  return new Set(words.filter((word) => !echoed.has(word) && !/\d/.test(word)))
}

function split(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}
