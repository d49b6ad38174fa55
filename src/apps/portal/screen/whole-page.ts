import { asFailure } from '../../../http/failure.ts'
import { causeOf } from '../../../i18n/failures.ts'
import { readingOrder } from '../../../model/snapshot/contents.ts'
import { parentOf } from '../../../model/snapshot/ids.ts'
import { html } from '../../../render/html.ts'
import { beginsWithHeading, endsText, type Loaded, renderContent } from './content.ts'
import { note, renderFoot, renderHeadline, renderImageChoices, renderNextPage, renderTop } from './frame.ts'
import { renderLabel } from './outline-list.ts'
import { pathTo, type View } from './view.ts'

/** Each comes with the blocks of one batch, which were asked for together. */
export type Batches = AsyncIterable<Loaded[]>

/** Every block in reading order, a batch at a time. */
export async function* renderWholePage(view: View, batches: Batches): AsyncGenerator<string> {
  const { contents } = view.page
  const order = readingOrder(contents)
  let text =
    html`${renderTop(view, { more: renderImageChoices(view, { view: 'all' }) })}<main dir="${contents.head.direction}">${renderHeadline(view)}`.toString()
  let index = 0
  for await (const batch of batches) {
    for (const loaded of batch) {
      const { entry, block } = loaded
      const previous = order[index - 1]
      const parent = parentOf(entry.id)
      const continues =
        previous?.role === entry.role && parent !== contents.snapshot && parent === parentOf(previous.id)
      const isTitled = beginsWithHeading(block)
      const heading =
        entry.role !== 'main' &&
        !continues &&
        html`<hr>${!isTitled && html`<h2>${renderLabel(view, entry)}</h2>`}`
      text += html`${heading}${renderContent(view, loaded, true)}${endsText(order, index++) && renderNextPage(view)}`
    }
    yield text
    text = ''
  }
  yield html`</main><hr>${renderFoot(view)}`.toString()
}

/** Once a page has begun to go out, a failure can only be told inside it. */
export async function* tellingFailure(view: View, parts: AsyncIterable<string>): AsyncGenerator<string> {
  try {
    yield* parts
  } catch (error) {
    const { words } = view
    const { code, message } = asFailure(error)
    const missing = words.say('note.cut', { cause: words.language === 'en' ? message : causeOf(words, code) })
    const again = html`<a href="${pathTo(view, { view: 'all' })}">${words.say('tryAgain')}</a>`
    yield note(view, html`${missing} ${again}`).toString()
  }
}
