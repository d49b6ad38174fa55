import { readAttributes } from '../model/block/allow-list.ts'

/** What a gateway must know of a form to decide whether it can work there. */
export interface FormFacts {
  method: 'get' | 'post'
  /** It has a password field. */
  isSecret: boolean
}

export interface BlockForm extends FormFacts {
  action: string
}

const FORM_TAG = /<(\/?)(form|input)(?=[\s/>])([^<>]*)>/gi

export function methodOf(text: string | undefined): FormFacts['method'] {
  return text?.toLowerCase() === 'post' ? 'post' : 'get'
}

/**
 * A block's forms, by where their start tags end, and by ID. They are read ahead of rendering, since a
 * control may come before the form that it names, and a password field after the start of its form.
 */
export function readForms(block: string): Map<number | string, BlockForm> {
  const forms = new Map<number | string, BlockForm>()
  const secretIds: string[] = []
  // A peer's block need not close its forms, so a password counts against each that it may be in.
  const open: BlockForm[] = []
  for (const { 0: tag, 1: slash, 2: name = '', 3: source = '', index } of block.matchAll(FORM_TAG)) {
    const isForm = name.toLowerCase() === 'form'
    if (slash === '/') {
      if (isForm) open.length = 0
    } else if (isForm) {
      const attributes = readAttributes('form', source)
      const [action, id] = [attributes.get('action'), attributes.get('id')]
      if (action === undefined) continue
      const form = { action, method: methodOf(attributes.get('method')), isSecret: false }
      open.push(form)
      forms.set(index + tag.length, form)
      if (id !== undefined && !forms.has(id)) forms.set(id, form)
    } else if (source.includes('type="password"')) {
      const id = readAttributes('input', source).get('form')
      if (id !== undefined) secretIds.push(id)
      else for (const form of open.splice(0)) form.isSecret = true
    }
  }
  for (const id of secretIds) {
    const form = forms.get(id)
    if (form !== undefined) form.isSecret = true
  }
  return forms
}
