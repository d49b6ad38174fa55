// What a screen says of the PDF that it was made from, and of the feed that its page names.

import { PDF_TYPE } from '../../../model/media-type.ts'
import { type Content, html } from '../../../render/html.ts'
import { linkPath, pathOf } from '../links.ts'
import { blockPath, leavingMark, provenanceFor, type View } from './view.ts'

/** The query that names a page's original to `/file` and `/image`. */
export function fileQuery({ page: { record, contents, shared, kept }, isCompact }: View): object {
  // Where an unshared redirect led may be a secret, and may have expired by the time of the download.
  const url = shared && !kept ? contents.head.url : record.url
  return { ...(isCompact ? { blockid: contents.snapshot } : { url }), collection: kept?.ref }
}

/** A line for the bar. The text has none of the PDF's pictures, so every screen offers the original. */
export function renderPdfLinks(view: View): Content {
  const { head, leaves } = view.page.contents
  if (head.kind !== 'page' || head.mediaType !== PDF_TYPE) return undefined
  const contents = leaves.find(({ role }) => role === 'list')
  return html`<br><a href="${pathOf('/file', fileQuery(view))}">${view.words.say('pdf.download', { size: view.words.size(head.size ?? 0) })}</a>${contents && html` · <a href="${blockPath(view, contents.id)}">${view.words.say('label.contents')}</a>`}`
}

export function renderFeedLink(view: View): Content {
  const { head, snapshot } = view.page.contents
  if (head.feed === undefined) return undefined
  return html`<p><a href="${linkPath(head.feed, view.choice, provenanceFor(view, snapshot, head.feed))}">${view.words.say('feed.link')}${leavingMark(view, head.feed)}</a></p>`
}
