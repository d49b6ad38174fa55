import type { Browser } from 'playwright-core'
import { contentsOf } from '../../src/model/snapshot/contents.ts'
import type { Snapshot } from '../../src/model/snapshot/snapshot.ts'
import { renderBlock } from '../../src/render/block.ts'

/** What Chromium makes of one form that a reader can see and send. */
export interface SeenForm {
  /** For the Enter key and for each button: method, action, encoding, charset and fields, as JSON. */
  submissions: string[]
  /** The names of the fields that a reader can change. */
  editable: string[]
}

export interface Difference {
  kind: 'dropped' | 'differs' | 'charset only' | 'not editable'
  form: SeenForm
  ours?: SeenForm | undefined
}

/** It is text because it runs in the browser. A field can shadow any property of its form, hence `get`. */
const READ_FORMS = `[...Document.prototype.querySelectorAll.call(document, 'form')].flatMap((form) => {
  const get = (name) => Reflect.get(HTMLFormElement.prototype, name, form)
  const all = [...Document.prototype.querySelectorAll.call(document, 'input,select,textarea,button')]
  const controls = all.filter((control) => control.form === form && !control.matches(':disabled'))
  const isSeen = (control) => control.checkVisibility({ visibilityProperty: true })
  const buttons = controls.filter(({ type }) => type === 'submit' || type === 'image')
  const fields = controls.filter((control) =>
    control.name && isSeen(control) && !/^(submit|image|reset|button)$/.test(control.type))
  if (fields.length === 0 && !buttons.some(isSeen)) return []
  const encodingOf = (label) => { try { return new TextDecoder(label).encoding } catch {} }
  const charset = [...get('acceptCharset').split(/[\\s,]+/), document.characterSet].map(encodingOf).find(Boolean)
  const submissions = [buttons[0], ...buttons.filter(isSeen)].flatMap((button) => {
    const own = (name, property) => (button?.hasAttribute('form' + name) ? button[property] : get(name))
    const [method, action] = [own('method', 'formMethod'), own('action', 'formAction')]
    if (method === 'dialog' || !/^https?:/.test(action)) return []
    const entries = [...new FormData(form, button)].map((entry) =>
      entry.map((part) => (typeof part === 'string' ? part.replace(/\\r\\n?/g, '\\n') : { file: part.name })))
    const enctype = method === 'post' ? own('enctype', 'formEnctype') : ''
    const isChecked = !get('noValidate') && !button?.formNoValidate
    return JSON.stringify({ method, action, enctype, charset, isChecked, entries })
  })
  if (submissions.length === 0) return []
  const isTrap = (field) => field.tabIndex < 0 && field.closest('[aria-hidden=true]')
  const editable = fields.filter((field) => !isTrap(field)).map(({ name }) => name)
  return { submissions: [...new Set(submissions)], editable }
})`

/** No script runs, no refresh is followed and nothing is loaded. */
const POLICY = "default-src 'none';style-src 'unsafe-inline';sandbox allow-same-origin allow-forms"

/** Reads forms in one browser page. Every document comes from memory, and every other request is aborted. */
export async function openFormReader(browser: Browser) {
  const page = await (await browser.newContext({ javaScriptEnabled: false })).newPage()
  let served = { body: Buffer.alloc(0), contentType: '' }
  await page.route('**/*', (route) =>
    route.request().isNavigationRequest() && route.request().frame() === page.mainFrame()
      ? route.fulfill({ ...served, headers: { 'content-security-policy': POLICY } })
      : route.abort(),
  )
  async function inPage(url: string, body: string | Buffer, contentType = 'text/html; charset=utf-8') {
    served = { body: Buffer.from(body), contentType }
    await page.goto(url)
    return (await page.evaluate(READ_FORMS)) as SeenForm[]
  }
  /** Each block is a document of its own, since it may be alone on a screen. */
  async function inSnapshot(snapshot: Snapshot): Promise<SeenForm[]> {
    const { head, leaves } = contentsOf(snapshot)
    const bodies = new Map(snapshot.rows.map(({ id, body }) => [id, Buffer.from(body).toString()]))
    const forms: SeenForm[] = []
    for (const block of leaves.map(({ id }) => bodies.get(id) as string)) {
      if (!block.includes('<form ')) continue
      const html = renderBlock(block, {
        link: (href) => href,
        form: (action) => action,
        image: () => undefined,
      })
      forms.push(
        ...(await inPage('http://m.example.test/', `<!doctype html><html dir="${head.direction}">${html}`)),
      )
    }
    return forms
  }
  return { inPage, inSnapshot }
}

/** The original forms for which none of ours, each used once, makes every submission and offers every field. */
export function differences(originals: SeenForm[], ours: SeenForm[]): Difference[] {
  const free = new Set(ours)
  const sendsAlike = (form: SeenForm, other: SeenForm): boolean =>
    form.submissions.every((submission) => other.submissions.includes(submission))
  const unmatched = originals.filter((form) => {
    const match = [...free].find(
      (other) => sendsAlike(form, other) && form.editable.every((name) => other.editable.includes(name)),
    )
    return match === undefined || !free.delete(match)
  })
  const actionOf = ({ submissions }: SeenForm): string => JSON.parse(submissions[0] as string).action
  const anyCharset = (form: SeenForm): SeenForm => ({
    ...form,
    submissions: form.submissions.map((one) => JSON.stringify({ ...JSON.parse(one), charset: '' })),
  })
  return unmatched.map((form): Difference => {
    const alike = [...free].find(
      (other) => !sendsAlike(form, other) && sendsAlike(anyCharset(form), anyCharset(other)),
    )
    if (alike !== undefined) return { kind: 'charset only', form, ours: alike }
    const near = [...free].find((other) => actionOf(other) === actionOf(form))
    return { kind: !near ? 'dropped' : sendsAlike(form, near) ? 'not editable' : 'differs', form, ours: near }
  })
}
