import type { Answer } from '../../../http/answer.ts'
import { causeOf } from '../../../i18n/failures.ts'
import type { Words } from '../../../i18n/words.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import { KEPT_MS } from '../../../retrieval/later/later-queue.ts'
import type { LaterCopy, LaterRequest } from '../../../storage/later/later-store.ts'
import { type ImageChoice, pathOf, readPath } from '../links.ts'
import { ownPage } from '../own-page.ts'

const MAX_SHOWN_URL_CHARS = 200

export interface LaterForm {
  url: string
  token: string
  images: ImageChoice | undefined
}

/** The button that asks for a page. Where the reader is to see or type the address, it has a box for it. */
export function renderLaterForm(words: Words, { url, token, images }: LaterForm, hasBox = false): Html {
  const address = hasBox
    ? html`<p><label>${words.say('later.address')}<br><input name="url" value="${url}" dir="ltr" placeholder="example.com" autocapitalize="off" autocorrect="off" spellcheck="false" required style="width:100%;padding:.5em"></label></p>`
    : html`<input type="hidden" name="url" value="${url}">`
  return html`<form method="post" action="/later">${address}<input type="hidden" name="token" value="${token}">
      ${images && html`<input type="hidden" name="images" value="${images}">`}
      <p><input type="submit" value="${words.say('later.ask')}" style="width:100%;padding:.5em;font-weight:bold;white-space:normal"></p>
    </form>`
}

export function laterPage(words: Words, title: string, body: Content, images?: ImageChoice): Answer {
  const home = html`<a href="${pathOf('/', { images })}">${words.say('site.home')}</a>`
  return ownPage(words, title, html`<main><h1>${title}</h1>${body}</main><p class="w-small">${home}</p>`)
}

/** What the reader's own link shows. */
export function ticketPage(
  words: Words,
  { request, copies }: { request: LaterRequest; copies: LaterCopy[] },
  uplink: Html,
  images: ImageChoice | undefined,
): Answer {
  const { ticket, url, fallback, state, cause, changedAt } = request
  const here = pathOf(`/later/${ticket}`, { images })
  const typed = fallback ? url.replace('https://', '') : url
  const shown = typed.length > MAX_SHOWN_URL_CHARS ? `${typed.slice(0, MAX_SHOWN_URL_CHARS)}…` : typed
  const check = html`<a class="w-go" href="${here}">${words.say('later.check')}</a>`
  const page = (title: string, body: Content): Answer =>
    laterPage(
      words,
      title,
      html`<p><bdi dir="ltr" style="word-break:break-all">${shown}</bdi></p>${body}
        <form method="post" action="${here}"><p><input type="submit" value="${words.say('later.cancel')}" style="padding:.4em"></p></form>`,
      images,
    )

  const [first] = copies
  if (first) {
    const pages = copies.filter(({ variant }) => variant === '').length
    const kept = { pages, pictures: copies.length - pages, date: words.date(changedAt + KEPT_MS) }
    const read = readPath({ url: first.url, images })
    return page(
      words.say('later.come'),
      html`<a class="w-go" href="${read}">${words.say('read')}</a><p>${words.say('later.kept', kept)}</p>
        ${state === 'partial' && html`<p>${words.say('later.more')}</p>${check}`}`,
    )
  }
  const reason = cause && reasonFor(words, cause)
  if (state === 'waiting') {
    return page(
      words.say('later.waiting'),
      html`<p>${words.say('later.bookmark')}</p>${check}${cause !== 'captive' && uplink}
        ${reason && html`<p class="w-small">${words.say('later.lastTry', { cause: reason })}</p>`}`,
    )
  }
  return page(
    words.say('later.failed'),
    html`<p>${reason}</p><a class="w-go" href="${readPath({ url: typed, images })}">${words.say('later.readNow')}</a>`,
  )
}

function reasonFor(words: Words, cause: string): string {
  return cause === 'captive' || cause === 'no-store' || cause === 'file'
    ? words.say(`later.${cause}`)
    : causeOf(words, cause)
}
