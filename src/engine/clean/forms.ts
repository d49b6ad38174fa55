import { ALLOWED_ELEMENTS, escapeText, escapeValue, INPUT_TYPES } from '../../model/allow-list.ts'
import { type Element, findAll, textOf } from '../parse/tree.ts'
import type { UrlResolver } from '../parse/urls.ts'
import { type Box, namesOf } from './flow.ts'
import { tidyText } from './line-writer.ts'

const MAX_HOST_LEVELS = 12

/**
 * The element to write each form around. That is the form itself, unless broken markup such as
 * `<table><form><tr>` left controls outside it: then it is the nearest element that holds them all.
 */
export function findFormHosts(controls: Element[]): Map<Element, Element> {
  const chains = new Map<Element, { above: Map<Element, number>; host: Element }>()
  for (const control of controls) {
    if (control.form === undefined) continue
    let chain = chains.get(control.form)
    if (chain === undefined) {
      chain = { above: new Map(), host: control.form }
      for (
        let at: Element | undefined = control.form;
        at && chain.above.size < MAX_HOST_LEVELS;
        at = at.parent
      )
        chain.above.set(at, chain.above.size)
      chains.set(control.form, chain)
    }
    let shared: Element | undefined = control
    while (shared !== undefined && !chain.above.has(shared)) shared = shared.parent
    if (shared && (chain.above.get(shared) ?? 0) > (chain.above.get(chain.host) ?? 0)) chain.host = shared
  }
  return new Map(Array.from(chains, ([form, { host }]) => [host, form]))
}

/** Gives nothing for a form that only a script could submit. */
export function formAttributes(
  form: Element,
  page: { url: string; urls: UrlResolver; charset: string },
): string | undefined {
  const action = page.urls.resolve(form.attribute('action')?.trim() || page.url, 'action')
  const method = form.attribute('method')?.toLowerCase()
  if (action === undefined || method === 'dialog') return undefined
  const charset = /^\s*([\w-]{1,30})/.exec(form.attribute('accept-charset') ?? '')?.[1] ?? page.charset
  const isMultipart = method === 'post' && form.attribute('enctype')?.toLowerCase() === 'multipart/form-data'
  const encoding = isMultipart ? ' enctype="multipart/form-data"' : ''
  return ` action="${escapeValue(action)}" method="${method === 'post' ? 'post' : 'get'}"${encoding} accept-charset="${charset}"`
}

export function inputType(input: Element): string {
  const type = input.attribute('type')?.toLowerCase() ?? 'text'

  return INPUT_TYPES.has(type) || type === 'button' ? type : 'text'
}

/** An `input`, `button`, `select` or `textarea`, clean. Empty if it does nothing without scripts. */
export function controlHtml(control: Element): string {
  const { tag } = control
  if (tag === 'select') {
    const options = findAll(control, (element) => element.tag === 'option').map(
      (option) => `<option${attributesOf(option)}>${escapeText(tidyText(textOf(option)))}</option>`,
    )
    return options.length === 0 ? '' : `<select${attributesOf(control)}>${options.join('')}</select>`
  }
  if (tag === 'textarea')
    return `<textarea${attributesOf(control)}>${escapeText(textOf(control).replaceAll('\r', '').trimStart())}</textarea>`
  if (tag === 'input' && control.attribute('type')?.toLowerCase() === 'image') return imageButtonHtml(control)
  if (tag === 'input') {
    const type = inputType(control)
    const isNameless = type !== 'submit' && type !== 'reset' && !control.attribute('name')
    return type === 'button' || isNameless ? '' : `<input type="${type}"${attributesOf(control)}>`
  }
  if ((control.attribute('type')?.toLowerCase() ?? 'submit') !== 'submit') return ''
  const label =
    tidyText(textOf(control)) ||
    tidyText(control.attribute('aria-label') ?? control.attribute('title') ?? '') ||
    '→'
  return `<button${attributesOf(control)}>${escapeText(label)}</button>`
}

/** A picture that submits sends where it was clicked, and old servers look for those two fields. */
function imageButtonHtml(input: Element): string {
  const label = escapeText(tidyText(input.attribute('alt') || input.attribute('value') || '') || '→')
  const name = escapeValue(tidyText(input.attribute('name')?.slice(0, 100) ?? ''))
  if (name === '') return `<button>${label}</button>`
  return `<button name="${name}.x" value="0">${label}</button>`
}

/** What a control sends without being seen. */
export function hiddenFieldHtml(control: Element): string {
  const type = control.tag === 'input' ? control.attribute('type')?.toLowerCase() : undefined
  if (type === 'hidden') return controlHtml(control)
  const name = type === 'image' ? escapeValue(tidyText(control.attribute('name')?.slice(0, 100) ?? '')) : ''
  return name === '' ? '' : `<input type="hidden" name="${name}.y" value="0">`
}

function attributesOf(element: Element): string {
  const allowed = ALLOWED_ELEMENTS.get(element.tag)
  const isHidden = element.tag === 'input' && inputType(element) === 'hidden'
  let html = ''
  for (const { name, value } of element.attributes) {
    if (name === 'type' || !allowed?.has(name) || (isHidden && name !== 'name' && name !== 'value')) continue
    if (name === 'value' || value.length <= 200)
      html += ` ${name}="${escapeValue(value.replace(/\r\n?/g, '\n'))}"`
  }
  return html
}

/** What a reader would call a form, given the HTML of the lines that hold its controls. */
export function formLabel(form: Box, controls: string): string {
  if (controls.includes('type="password"')) return 'Log in'
  const names = `${namesOf(form)} ${form.attributes}`
  if (
    /search|suche|recherche|busca|sousuo|搜/i.test(names + controls) ||
    / name="(?:q|s|query|keywords?|wd)"/.test(controls)
  )
    return 'Search'
  if (/comment|reply/i.test(names) && controls.includes('<textarea')) return 'Write a comment'
  if (/newsletter|subscri/i.test(names + controls)) return 'Subscribe'
  return 'Forms'
}
