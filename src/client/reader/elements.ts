import { adviceFor, causeOf } from '../../i18n/failures.ts'
import { messageOf, W2mError } from '../../model/errors.ts'
import { ReaderError, words } from './words.ts'

export type Child = Node | string | false | undefined

/** Makes an element of the reader's own. Strings become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties)
  for (const child of children) if (child) element.append(child)
  return element
}

/** `Element.replaceChildren` is too new for old phones. */
export function fill(element: Element, ...children: Child[]): void {
  element.textContent = ''
  for (const child of children) if (child) element.append(child)
}

export function note(...children: Child[]): HTMLElement {
  const element = make('div', { className: 'note' }, ...children)
  element.setAttribute('role', 'status')
  return element
}

/** Says what failed and what to do. The error's own text is for those who look for a fault, so it is folded away. */
export function failureNote(error: unknown): HTMLElement {
  const code = error instanceof W2mError ? error.code : 'internal'
  const isOwn = error instanceof ReaderError
  const advice = code === 'untrusted' ? words.say('reader.untrusted') : adviceFor(words, code)
  const raw = isOwn ? error.cause : error
  return note(
    make('b', {}, isOwn ? error.message : causeOf(words, code, words.say('reader.failed'))),
    advice && make('div', {}, advice),
    raw !== undefined &&
      folded(words.say('error.details'), make('div', { lang: 'en', dir: 'ltr' }, messageOf(raw))),
  )
}

export function folded(summary: string, content: Child): HTMLElement {
  return make('details', { className: 'small' }, make('summary', {}, summary), content)
}

export function small(...children: Child[]): HTMLElement {
  return make('p', { className: 'small' }, ...children)
}

/** A button whose action can take a while or fail. A failure is shown above it, and it can be tried again. */
export function actionButton(
  label: string,
  action: (button: HTMLButtonElement) => Promise<void>,
  className = 'wide',
): HTMLButtonElement {
  let failure: HTMLElement | undefined
  const button = make('button', { type: 'button', className }, label)
  button.onclick = async () => {
    failure?.remove()
    button.disabled = true
    await action(button).catch((error) => {
      failure = failureNote(error)
      button.before(failure)
    })
    button.disabled = false
  }
  return button
}

export function formatTime(time: string | number): string {
  return new Date(time).toLocaleString(words.language, { dateStyle: 'medium', timeStyle: 'short' })
}

/** The reader's own address for a page. It is a fragment, so the server of the reader never sees it. */
export function readerLink(url: string, from: 'url' | 'saved' = 'url'): string {
  return `#${from}=${encodeURIComponent(url)}`
}
