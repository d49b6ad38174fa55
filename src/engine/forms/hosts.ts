import { type Element, tagSet } from '../parse/tree.ts'

interface ShownForm {
  element: Element
  shown: Map<Element, unknown>
}

const PRE_TAGS = tagSet('pre xmp listing plaintext')
const CELL_TAGS = tagSet('td th caption')

/**
 * The element to write each form around. That is the form itself, unless broken markup such as
 * `<table><form><tr>` left controls outside it: then it is the nearest element that holds them all.
 * Forms cannot nest, so one that would lie in or around another gets no host. Nor does one in preformatted
 * text, or one with a control that names it from elsewhere on the page.
 */
export function findHosts<Form extends ShownForm>(forms: Form[], root: Element): Map<Element, Form> {
  const wanted = forms.map((form) => ({ form, host: hostOf(form, root) }))
  const isOwn = ({ form, host }: (typeof wanted)[0]): number => Number(host === form.element)
  const hosts = new Map<Element, Form>()
  const aroundHosts = new Set<Element>()
  for (const { form, host } of wanted.sort((a, b) => isOwn(b) - isOwn(a))) {
    if (host === undefined || aroundHosts.has(host)) continue
    const line = lineOf(host, root)
    if (line.some((element) => hosts.has(element) || PRE_TAGS.has(element.tag))) continue
    hosts.set(host, form)
    for (const element of line) aroundHosts.add(element)
  }
  return hosts
}

function hostOf({ element, shown }: ShownForm, root: Element): Element | undefined {
  let shared: Element[] | undefined
  for (const control of shown.keys()) {
    const line = lineOf(control.parent ?? root, root)
    const depth = line.indexOf(element)
    if (depth < 0 && control.attribute('form') !== undefined) return undefined
    shared ??= depth < 0 ? line : line.slice(0, depth + 1)
    while (shared.length > 1 && line[shared.length - 1] !== shared.at(-1)) shared.pop()
  }
  return shared?.findLast(({ tag }) => !CELL_TAGS.has(tag))
}

/** From the root down to the element. */
function lineOf(element: Element, root: Element): Element[] {
  const line = [element]
  for (let at = element; at !== root && at.parent !== undefined; at = at.parent) line.push(at.parent)
  return line.reverse()
}
