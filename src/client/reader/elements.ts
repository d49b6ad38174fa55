import { messageOf } from '../../model/errors.ts'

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

export function note(text: string): HTMLElement {
  const element = make('p', { className: 'note' }, text)
  element.setAttribute('role', 'status')
  return element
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
  const failure = note('')
  const button = make('button', { type: 'button', className }, label)
  button.onclick = async () => {
    failure.remove()
    button.disabled = true
    await action(button).catch((error) => {
      fill(failure, messageOf(error))
      button.before(failure)
    })
    button.disabled = false
  }
  return button
}

export function formatTime(time: string | number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
}

/** The reader's own address for a page. It is a fragment, so the server of the reader never sees it. */
export function readerLink(url: string, from: 'url' | 'saved' = 'url'): string {
  return `#${from}=${encodeURIComponent(url)}`
}
