import { normalizeEncoding } from '@exodus/bytes/encoding.js'
import { ALLOWED_ELEMENTS, escapeText, escapeValue, INPUT_TYPES } from '../../model/block/allow-list.ts'
import { tidyText } from '../clean/line-writer.ts'
import type { ParsedPage } from '../parse/parse.ts'
import { type Element, findAll, textOf } from '../parse/tree.ts'
import type { Control } from './owners.ts'

export type FormPage = Pick<ParsedPage, 'url' | 'urls' | 'charset'>

/** A `scripted` control is a button that does nothing by itself. An `idle` one sends nothing at all. */
export type Kind = 'field' | 'submit' | 'reset' | 'scripted' | 'idle'

/** A button that says nothing gets this label, which needs no translation. */
export const ARROW = '→'

/** Longer hints, such as a `placeholder`, are left out. */
const MAX_HINT_CHARS = 200
const HINTS = /^(?:placeholder|aria-label|id|lang|autocomplete|inputmode)$/
/** These are worked out, not copied. */
const DERIVED = /^(?:type|dir|disabled|hidden|form|formaction|formmethod|formenctype|alt)$/
/** All that decides what a field sends, when no one can change it. */
const SENT = /^(?:name|value|checked|dirname|multiple|min|max|step|formnovalidate)$/
const ENCODINGS = /^(?:multipart\/form-data|text\/plain)$/

/** Gives nothing for a form that only a script could submit. */
export function formAttributes(form: Element, page: FormPage): string | undefined {
  const action = actionOf(form.attribute('action') ?? '', page)
  const method = form.attribute('method')?.toLowerCase()
  if (action === undefined || method === 'dialog') return undefined
  const enctype = form.attribute('enctype')?.toLowerCase() ?? ''
  const charset = form
    .attribute('accept-charset')
    ?.split(/[\s,]+/)
    .find((label) => normalizeEncoding(label) !== null)
  return (
    attribute('action', action) +
    attribute('method', method === 'post' ? 'post' : 'get') +
    (ENCODINGS.test(enctype) ? attribute('enctype', enctype) : '') +
    attribute('accept-charset', charset ?? page.charset) +
    (form.attribute('novalidate') === undefined ? '' : attribute('novalidate', ''))
  )
}

/** An empty action is the page's own address, not its base. */
function actionOf(text: string, page: FormPage): string | undefined {
  return page.urls.resolve(text.trim() || page.url, 'action')
}

function typeOf(element: Element): string {
  const type = element.attribute('type')?.toLowerCase() ?? ''
  if (element.tag === 'button') return type === 'button' || type === 'reset' ? type : 'submit'
  if (element.tag !== 'input') return element.tag
  return INPUT_TYPES.has(type) || type === 'button' ? type : 'text'
}

export function kindOf(element: Element, page: FormPage): Kind {
  const type = typeOf(element)
  if (type === 'a' || type === 'button') return 'scripted'
  if (type === 'reset') return element.tag === 'input' ? 'reset' : 'idle'
  if (type !== 'submit' && type !== 'image') return element.attribute('name') ? 'field' : 'idle'
  const action = element.attribute('formaction')
  if (element.attribute('formmethod')?.toLowerCase() === 'dialog') return 'idle'
  return action === undefined || actionOf(action, page) !== undefined ? 'submit' : 'idle'
}

export function labelOf(button: Element): string {
  const names = ['aria-label', 'title', ...(button.tag === 'input' ? ['alt', 'value'] : [])]
  const texts = [textOf(button), ...names.reverse().map((name) => button.attribute(name) ?? '')]
  return texts.map(tidyText).find(Boolean) ?? ARROW
}

/** A control for the reader to use. `owner` is its `form` attribute, if it needs one. */
export function shownHtml(control: Control, owner: string, page: FormPage): string {
  const { element, isDisabled } = control
  const extra = (isDisabled ? attribute('disabled', '') : '') + owner
  if (kindOf(element, page) === 'scripted') return `<button${extra}>${escapeText(labelOf(element))}</button>`
  return elementHtml(element, attributesOf(control, page, () => true) + extra, false)
}

/**
 * A control that is sent without being seen. It keeps its type, since each type has its own way to
 * make a value, and loses what could stop the form, such as `required`.
 */
export function hiddenHtml(control: Control, owner: string, page: FormPage): string {
  const { element, isDisabled } = control
  const type = typeOf(element)
  const isOff = (type === 'checkbox' || type === 'radio') && element.attribute('checked') === undefined
  if (isDisabled || isOff) return ''
  const attributes = attributesOf(control, page, (name) => SENT.test(name))
  return elementHtml(element, attributes + (type === 'hidden' ? '' : attribute('hidden', '')) + owner, true)
}

function elementHtml(element: Element, attributes: string, isHidden: boolean): string {
  const type = typeOf(element)
  if (type === 'select') return `<select${attributes}>${optionsHtml(element, isHidden)}</select>`
  if (type === 'textarea') {
    const text = withLineFeeds(textOf(element))
    // A parser drops one line feed after the start tag.
    return `<textarea${attributes}>${text.startsWith('\n') ? '\n' : ''}${escapeText(text)}</textarea>`
  }
  // Without its picture, this one shows its `alt`, and still sends where it was clicked.
  if (type === 'image') return `<input type="image"${attribute('alt', labelOf(element))}${attributes}>`
  // A submit input with a blank value shows an icon that a style sheet draws.
  const isButton =
    element.tag === 'button' || (type === 'submit' && element.attribute('value')?.trim() === '')
  if (isButton) return `<button${attributes}>${escapeText(labelOf(element))}</button>`
  return `<input type="${type}"${attributes}>`
}

function attributesOf(
  { element, direction }: Control,
  page: FormPage,
  keeps: (name: string) => boolean,
): string {
  const type = typeOf(element)
  const isSubmit = type === 'submit' || type === 'image'
  const allowed = ALLOWED_ELEMENTS.get(isSubmit ? 'button' : element.tag)
  let html = ''
  for (const { name, value } of element.attributes) {
    if (!allowed?.has(name) || DERIVED.test(name) || (HINTS.test(name) && value.length > MAX_HINT_CHARS))
      continue
    if (keeps(name) || (name === 'size' && type === 'select')) html += attribute(name, value)
  }
  if (element.attribute('dirname') !== undefined) html += attribute('dir', direction)
  else if (keeps('dir') && /^(?:ltr|rtl|auto)$/.test(element.attribute('dir') ?? ''))
    html += attribute('dir', direction)
  return isSubmit ? html + overridesOf(element, page) : html
}

/** What a submit button sets in place of its form's own attributes. */
function overridesOf(button: Element, page: FormPage): string {
  const [action, method, enctype] = ['formaction', 'formmethod', 'formenctype'].map((name) =>
    button.attribute(name),
  )
  let html = action === undefined ? '' : attribute('formaction', actionOf(action, page) as string)
  if (method !== undefined) html += attribute('formmethod', method.toLowerCase() === 'post' ? 'post' : 'get')
  if (enctype === undefined) return html
  const encoding = ENCODINGS.exec(enctype.toLowerCase())?.[0] ?? 'application/x-www-form-urlencoded'
  return html + attribute('formenctype', encoding)
}

function optionsHtml(select: Element, isHidden: boolean): string {
  const all = findAll(select, ({ tag }) => tag === 'option')
  const chosen = all.filter((option) => option.attribute('selected') !== undefined)
  const first = all.filter((option) => !isDisabledOption(option)).slice(0, 1)
  let html = ''
  let group: Element | undefined
  for (const option of !isHidden ? all : chosen.length > 0 ? chosen : first) {
    const ownGroup = !isHidden && option.parent?.tag === 'optgroup' ? option.parent : undefined
    if (ownGroup !== group) {
      if (group !== undefined) html += '</optgroup>'
      if (ownGroup !== undefined) html += `<optgroup${attribute('label', ownGroup.attribute('label') ?? '')}>`
      group = ownGroup
    }
    html += optionHtml(option)
  }
  return group === undefined ? html : `${html}</optgroup>`
}

function isDisabledOption(option: Element): boolean {
  const group = option.parent?.tag === 'optgroup' ? option.parent : undefined
  return (option.attribute('disabled') ?? group?.attribute('disabled')) !== undefined
}

function optionHtml(option: Element): string {
  const source = textOf(option)
  const text = tidyText(option.attribute('label') || source)
  // An option with no value sends its text, in which only ASCII white space is collapsed.
  const implied = source.replace(/[\t\n\f\r ]+/g, ' ').replace(/^ | $/g, '')
  const value = option.attribute('value') ?? (implied === text ? undefined : implied)
  const attributes =
    (value === undefined ? '' : attribute('value', value)) +
    (option.attribute('selected') === undefined ? '' : attribute('selected', '')) +
    (isDisabledOption(option) ? attribute('disabled', '') : '')
  return `<option${attributes}>${escapeText(text)}</option>`
}

function attribute(name: string, value: string): string {
  return ` ${name}="${escapeValue(withLineFeeds(value))}"`
}

/** A browser sends every kind of line break as CR LF, so this changes nothing that is sent. */
function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}
