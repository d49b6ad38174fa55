import { parseAddress } from '../../model/address.ts'
import { messageOf } from '../../model/errors.ts'
import { actionButton, formatTime, make, note, readerLink } from './elements.ts'
import { NEEDS_HTTPS } from './page-view.ts'
import { removeArticle, type SavedPage, savedArticles } from './storage.ts'

/** The address box, and the saved pages. */
export async function homeView(): Promise<HTMLElement> {
  const address = make('input', {
    inputMode: 'url',
    required: true,
    placeholder: 'example.com',
    spellcheck: false,
  })
  address.setAttribute('autocapitalize', 'none')
  address.oninput = () => address.setCustomValidity('')
  const onsubmit = (event: Event): void => {
    event.preventDefault()
    try {
      const { url, fragment } = parseAddress(address.value)
      location.hash = readerLink(fragment === '' ? url : `${url}#${fragment}`)
    } catch (error) {
      address.setCustomValidity(messageOf(error))
      address.reportValidity()
    }
  }
  const saved = await savedArticles().then(
    (pages) => (pages.length > 0 ? pages.map(savedItem) : [make('p', { className: 'small' }, 'None yet.')]),
    (error) => [note(messageOf(error))],
  )
  return make(
    'div',
    {},
    make(
      'form',
      { onsubmit },
      make('p', {}, make('label', {}, 'Address of a page', address)),
      make('button', { className: 'wide' }, 'Read'),
    ),
    make('h2', {}, 'Saved pages'),
    !isSecureContext && note(NEEDS_HTTPS),
    ...saved,
  )
}

function savedItem({ url, page, savedAt, following = [] }: SavedPage): HTMLElement {
  const link = make('a', { href: readerLink(url, 'saved'), dir: 'auto' }, page.title || url)
  const length = following.length > 0 && ` · ${following.length + 1} pages`
  const detail = make(
    'div',
    { className: 'small' },
    `${new URL(url).hostname} · ${formatTime(savedAt)}`,
    length,
  )
  const remove = actionButton('Remove', () => removeArticle(url).then(() => item.remove()), 'small')
  const item: HTMLElement = make('div', { className: 'saved' }, make('div', {}, link, detail), remove)
  return item
}
