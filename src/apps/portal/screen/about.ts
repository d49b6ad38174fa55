import type { BlockId } from '../../../model/snapshot/ids.ts'
import { html } from '../../../render/html.ts'
import { hasOrigin } from '../collections/outside.ts'
import { readPath } from '../links.ts'
import { renderNotice } from './notices.ts'
import { ageOfPage, blockPath, pathTo, type View } from './view.ts'

/** Who vouches for the page, and what the reader saved. `sentBytes` is the size of the screen of its `first` block. */
export function renderAbout(view: View, first: BlockId, sentBytes: number): string {
  const { words, page, node, now } = view
  const { record } = page
  const signer = html`<bdi style="word-break:break-all">${record.signer}</bdi>`
  const time = words.time(Math.min(record.fetchedAt, now))
  // The original's size is that of its HTML alone: what its scripts and pictures weigh is not known.
  const saved = Math.floor(100 * (1 - sentBytes / record.sourceBytes)) / 100
  const saving = { size: words.size(record.sourceBytes), percent: words.percent(saved) }
  return renderNotice(
    view,
    words.say('about'),
    html`${ageOfPage(view) !== undefined && html`<p>${words.say('about.fetched', { time })}</p>`}
      <p>${words.parts(record.signer === node.peerId ? 'about.signedHere' : 'about.signedByPeer', { signer })}</p>
      <p>${words.say('about.size', { size: words.size(sentBytes) })} ${saved > 0 && words.say('about.saving', saving)}</p>
      <a class="w-go" href="${blockPath(view, first)}">${words.say('about.back')}</a>
      ${page.kept && hasOrigin(record.url) && html`<p><a rel="nofollow" href="${readPath({ url: record.url, images: view.choice })}">${words.say('collections.live')}</a></p>`}
      ${node.fetches && !page.kept && html`<p><a rel="nofollow" href="${pathTo(view, { direct: '1' })}">${words.say('about.fetchNow')}</a></p>`}`,
  )
}
