import { readingOrder } from '../../../model/snapshot/contents.ts'
import { MAX_FILE_BYTES } from '../../../origin/limits.ts'
import { type Content, html } from '../../../render/html.ts'
import { hasOrigin } from '../collections/outside.ts'
import { pathOf } from '../links.ts'
import { hostNameOf, renderTop, titleOf } from './frame.ts'
import { fileQuery } from './source.ts'
import { blockPath, originalPath, provenanceFor, type View } from './view.ts'

/** Screens that stand in for content. Each names its page's address once at most, so it fits the first flight. */

const SHOWN_IMAGE = /^image\/(jpeg|png|webp|gif|avif|tiff|svg\+xml)\b/

/** Tells a file's type and size before the reader downloads it. An image is shown, since the reader asked for it. */
export function renderFile(view: View): string {
  const { url, kind, mediaType = '', size } = view.page.contents.head
  const { words } = view
  const name = titleOf(view.page)
  const width = view.images === 'normal' ? 720 : 360
  const subject = fileQuery(view)
  const provenance = provenanceFor(view, view.page.contents.snapshot, url)
  const unknown = words.say('file.unknown')
  const download =
    !view.page.kept && size !== undefined && size > MAX_FILE_BYTES
      ? html`<p>${words.say('file.tooLarge', { size: words.size(MAX_FILE_BYTES) })}</p>${goToOriginal(view)}`
      : html`<a class="w-go" href="${pathOf('/file', subject)}">${words.say('file.download')}</a>`
  return renderNotice(
    view,
    name,
    html`${SHOWN_IMAGE.test(mediaType) && html`<p><img src="${pathOf('/image', { ...subject, width, ...provenance })}" alt="${name}"></p>`}
      <p>${words.say('file.type', { type: mediaType || unknown })}<br>${words.say('file.size', { size: size === undefined ? unknown : words.size(size) })}</p>${kind !== 'image' && download}`,
  )
}

/** RFC 9111, 5.2.2.6. The adapted page is shown only to a reader who then asks for it. */
export function renderNoTransform(view: View): string {
  const [first] = readingOrder(view.page.contents)
  return renderNotice(
    view,
    titleOf(view.page),
    html`<p>${view.words.say('noTransform')}</p>${goToOriginal(view)}
      ${first && html`<p><a href="${blockPath(view, first.id)}">${view.words.say('noTransform.read')}</a></p>`}`,
  )
}

export function renderEmpty(view: View): string {
  return renderNotice(
    view,
    titleOf(view.page),
    html`<p>${view.words.say('explain.empty')}</p>${goToOriginal(view)}`,
  )
}

/** For an address too long to go on other screens. It is a link, since a redirect would make the portal an open redirector. */
export function renderOriginal(view: View): string {
  const link = html`<a class="w-go" href="${view.page.contents.head.url}">${view.words.say('original.open', { host: hostNameOf(view.page) })}</a>`
  return renderNotice(view, view.words.say('original'), link)
}

function goToOriginal(view: View): Content {
  return (
    hasOrigin(view.page.contents.head.url) &&
    html`<a class="w-go" href="${originalPath(view)}">${view.words.say('openOriginal')}</a>`
  )
}

export function renderNotice(view: View, title: string, body: Content): string {
  return html`${renderTop(view, { title, content: html`${body}`, isOwn: true })}<main><h1 dir="auto">${title}</h1>${body}</main>`.toString()
}
