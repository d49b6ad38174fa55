import { FORM_ID_PREFIX } from '../../model/block/allow-list.ts'
import type { Element } from '../parse/tree.ts'
import {
  ARROW,
  type FormPage,
  formAttributes,
  hiddenHtml,
  kindOf,
  labelOf,
  shownHtml,
} from './control-html.ts'
import { findHosts } from './hosts.ts'
import type { Control, Form } from './owners.ts'

const SENDS = /submit|search|send|save|log.?in|sign.?(?:in|up)|\bgo\b|搜|提交|登录|查询/i
const DOES_NOT_SEND =
  /cancel|close|clear|reset|toggle|show|hide|back|menu|remove|delete|plus|minus|取消|重置/i

/**
 * Writes one form as the cleaner meets its controls. The order of fields matters to servers, so each control
 * that is not shown, for whatever reason, goes in hidden just before the next one that is.
 */
export class FormWriter {
  readonly element: Element
  readonly attributes: string
  /** The controls to show, each with its place among all. */
  readonly shown = new Map<Element, number>()
  /** Set if the form cannot be written around its controls, which then name it in a `form` attribute. */
  id: string | undefined
  private readonly controls: Control[]
  private readonly page: FormPage
  /** The button that the Enter key presses, which counts even if it is not seen. */
  private readonly defaultButton: Control | undefined
  private readonly hasSeenButton: boolean
  private hasWrittenButton = false
  private next = 0

  constructor({ element, controls }: Form, attributes: string, page: FormPage) {
    this.element = element
    this.attributes = attributes
    this.controls = controls
    this.page = page
    const buttons = controls.filter((control) => kindOf(control.element, page) === 'submit')
    this.defaultButton = buttons.find(({ isDisabled }) => !isDisabled)
    this.hasSeenButton = buttons.some(({ isSeen }) => isSeen)
    const scripted = this.hasSeenButton || this.defaultButton ? undefined : this.scriptedSubmit()
    controls.forEach((control, index) => {
      const kind = kindOf(control.element, page)
      if (control === scripted || (control.isSeen && kind !== 'idle' && kind !== 'scripted'))
        this.shown.set(control.element, index)
    })
  }

  /** The HTML of a shown control, after that of the hidden ones before it. */
  write(element: Element): string {
    const index = this.shown.get(element) as number
    const html = this.hiddenUpTo(index) + this.show(this.controls[index] as Control)
    this.next = index + 1
    return html
  }

  /** What follows the last shown control: hidden ones, and a button if the form had none. */
  end(): { html: string; isSeen: boolean } {
    const hadButton = this.hasWrittenButton
    let html = this.hiddenUpTo(this.controls.length)
    if (!this.hasWrittenButton) html += `<button${this.owner}>${ARROW}</button>`
    return { html, isSeen: !hadButton }
  }

  private get owner(): string {
    return this.id === undefined ? '' : ` form="${this.id}"`
  }

  private show(control: Control): string {
    const kind = kindOf(control.element, this.page)
    // A search button is often disabled until a script sees some text. "Sold out" is disabled for good.
    const counts = !control.isDisabled || this.attributes.includes(' method="post"')
    this.hasWrittenButton ||= (kind === 'submit' || kind === 'scripted') && counts
    return shownHtml(control, this.owner, this.page)
  }

  private hiddenUpTo(end: number): string {
    let html = ''
    for (const control of this.controls.slice(this.next, end)) {
      if (control === this.defaultButton && !this.hasSeenButton) html += this.show(control)
      else if (control === this.defaultButton || kindOf(control.element, this.page) === 'field')
        html += hiddenHtml(control, this.owner, this.page)
    }
    return html
  }

  /** Of the buttons that only run a script, the one that most likely sends the form. */
  private scriptedSubmit(): Control | undefined {
    const wordsOf = ({ element }: Control): string =>
      [labelOf(element), ...['onclick', 'href', 'id', 'class'].map((name) => element.attribute(name))].join(
        ' ',
      )
    const candidates = this.controls.filter(
      (control) =>
        control.isSeen &&
        !control.isDisabled &&
        kindOf(control.element, this.page) === 'scripted' &&
        (control.element.tag === 'a' || !DOES_NOT_SEND.test(wordsOf(control))),
    )
    const sending = candidates.filter((control) => SENDS.test(wordsOf(control)))
    const hasField = this.controls.some(
      ({ element, isSeen }) => isSeen && kindOf(element, this.page) === 'field',
    )
    const likely = sending.length > 0 || !hasField ? sending : candidates
    // Several scripts do several things, and a plain button could stand for only one of them.
    return likely.length === 1 ? likely[0] : undefined
  }
}

/** Tells the cleaner what each element has to do with the page's forms. */
export class PageForms {
  /** By the element to write each around. */
  readonly byHost: Map<Element, FormWriter>
  /** By each control that is shown. */
  readonly byControl = new Map<Element, FormWriter>()
  /** The shown controls and the elements around them, which the cleaner must not leave out. */
  readonly seen = new Set<Element>()
  private readonly detached: FormWriter[]

  /** `idPrefix` tells apart the forms of fragments that will share a screen. */
  constructor(forms: Form[], root: Element, page: FormPage, idPrefix = '') {
    const writers = forms.flatMap((form) => {
      const attributes = formAttributes(form.element, page)
      const writer = attributes === undefined ? undefined : new FormWriter(form, attributes, page)
      return writer !== undefined && writer.shown.size > 0 ? writer : []
    })
    for (const writer of writers) {
      for (const control of writer.shown.keys()) {
        this.byControl.set(control, writer)
        for (let at: Element | undefined = control; at && !this.seen.has(at); at = at.parent)
          this.seen.add(at)
      }
    }
    this.byHost = findHosts(writers, root)
    const hosted = new Set(this.byHost.values())
    this.detached = writers.filter((writer) => !hosted.has(writer))
    this.detached.forEach((writer, index) => {
      writer.id = `${FORM_ID_PREFIX}${idPrefix}${index + 1}`
    })
  }

  /**
   * For an element that the cleaner takes for hidden: all that must be written of it even so. That is the
   * forms in it, without the rest of the pop-up or menu around them. Within a form, it is the element itself.
   */
  shownIn(element: Element): Element[] {
    if (!this.seen.has(element)) return []
    if (this.byControl.has(element)) return [element]
    for (let at: Element | undefined = element; at; at = at.parent)
      if (this.byHost.has(at) || at.tag === 'form') return [element]
    return element.children.flatMap((child) => (typeof child === 'string' ? [] : this.shownIn(child)))
  }

  /** Once the page is clean: by ID, the `form` element to write after the controls that name it. */
  detachedForms(): Map<string, string> {
    return new Map(
      this.detached.map((writer) => {
        const { id, attributes } = writer
        const { html, isSeen } = writer.end()
        return [id as string, `<form${attributes} id="${id}">${isSeen ? `<p>${html}</p>` : html}</form>`]
      }),
    )
  }
}
