import { parseAddress } from '../../model/address.ts'
import { actionButton, failureNote, formatTime, make, note, readerLink } from './elements.ts'
import { removeArticle, type SavedPage, savedArticles } from './storage.ts'
import { words } from './words.ts'

/** The address box, and the saved pages. */
export async function homeView(): Promise<HTMLElement> {
  const address = make('input', {
    inputMode: 'url',
    required: true,
    dir: 'ltr',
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
    } catch {
      address.setCustomValidity(words.say('advice.address'))
      address.reportValidity()
    }
  }
  const saved = await savedArticles().then(
    (pages) =>
      pages.length > 0 ? pages.map(savedItem) : [make('p', { className: 'small' }, words.say('reader.none'))],
    (error) => [failureNote(error)],
  )
  return make(
    'div',
    {},
    make(
      'form',
      { onsubmit },
      make('p', {}, make('label', {}, words.say('reader.address'), address)),
      make('button', { className: 'wide' }, words.say('read')),
    ),
    make('h2', {}, words.say('reader.savedPages')),
    !isSecureContext && note(words.say('reader.needsHttps')),
    ...saved,
  )
}

function savedItem({ url, page, savedAt, following = [] }: SavedPage): HTMLElement {
  const link = make('a', { href: readerLink(url, 'saved'), dir: 'auto' }, page.title || url)
  const length = following.length > 0 && ` · ${words.say('reader.pages', { count: following.length + 1 })}`
  const detail = make(
    'div',
    { className: 'small' },
    `${new URL(url).hostname} · ${formatTime(savedAt)}`,
    length,
  )
  const remove = actionButton(
    words.say('reader.remove'),
    () => removeArticle(url).then(() => item.remove()),
    'small',
  )
  const item: HTMLElement = make('div', { className: 'saved' }, make('div', {}, link, detail), remove)
  return item
}
