import { isHiddenByMarkup, isUnseen } from '../clean/visibility.ts'
import { isShadowRoot } from '../parse/parse.ts'
import { Element, findAll, HTML_NAMESPACE, type Node, tagSet } from '../parse/tree.ts'

/** A form, with the controls that a browser would submit with it, in the page's order. */
export interface Form {
  element: Element
  controls: Control[]
}

export interface Control {
  /** An `input`, `select`, `textarea` or `button`, or a link whose script submits the form. */
  element: Element
  owner: Element | undefined
  isSeen: boolean
  /** By its own attribute, or by a `fieldset` around it. */
  isDisabled: boolean
  /** What its `dirname` field sends. */
  direction: string
}

/** What an element passes on to the controls inside it. */
interface Inherited {
  form: Element | undefined
  isUnseen: boolean
  isAriaHidden: boolean
  isDisabled: boolean
  direction: string
}

export const CONTROL_TAGS = tagSet('input select textarea button')

const AT_ROOT: Inherited = {
  form: undefined,
  isUnseen: false,
  isAriaHidden: false,
  isDisabled: false,
  direction: 'ltr',
}

/** Sorts controls by their owners. A control with none is left out. */
export function formsOf(controls: Control[]): Form[] {
  const forms = new Map<Element, Form>()
  for (const control of controls) {
    const { owner } = control
    if (owner !== undefined && forms.get(owner)?.controls.push(control) === undefined)
      forms.set(owner, { element: owner, controls: [control] })
  }
  return [...forms.values()]
}

/** The controls below `root`, each with its form owner as the HTML standard defines it. */
export function findControls(root: Element): Control[] {
  const found: Element[] = []
  collect(root, found)
  const ancestry = new Ancestry(root)
  const labelled = labelledControls(found, ancestry)
  const ids = found.some((element) => element.attribute('form') !== undefined) ? idsIn(root) : undefined
  return found
    .filter(({ tag }) => tag !== 'label')
    .map((element) => {
      const id = element.tag === 'a' ? undefined : element.attribute('form')
      const owner = id === undefined ? (element.form ?? ancestry.of(element).form) : ids?.get(id)
      return {
        ...describeControl(element, ancestry, labelled),
        owner: owner?.tag === 'form' ? owner : undefined,
      }
    })
}

function collect(element: Element, found: Element[]): void {
  const { tag, children } = element
  if (tag === 'template' && !isShadowRoot(element)) return
  const isWanted = tag === 'a' ? submitsByScript(element) : tag === 'label' || CONTROL_TAGS.has(tag)
  if (isWanted && element.namespace === HTML_NAMESPACE) found.push(element)
  for (let index = 0; index < children.length; index++) {
    const child = children[index] as Node
    if (typeof child !== 'string') collect(child, found)
  }
}

function submitsByScript(link: Element): boolean {
  const href = link.attribute('href') ?? '#'
  if (href !== '#' && !href.startsWith('javascript:')) return false
  return /\.submit\(\)/.test(`${href} ${link.attribute('onclick')}`)
}

/** Of several elements with one ID, the first counts. */
function idsIn(root: Element): Map<string | undefined, Element> {
  const named = findAll(root, (element) => Boolean(element.attribute('id')))
  return new Map(named.reverse().map((element) => [element.attribute('id'), element]))
}

/** The labels that a reader sees, and the IDs that they point to. */
function labelledControls(found: Element[], ancestry: Ancestry): Set<Element | string> {
  const labels = found.filter((element) => element.tag === 'label' && !ancestry.of(element).isUnseen)
  return new Set(labels.map((label) => label.attribute('for') ?? label))
}

function describeControl(
  element: Element,
  ancestry: Ancestry,
  labelled: Set<Element | string>,
): Omit<Control, 'owner'> {
  const own = ancestry.of(element)
  const parent = element.parent ?? element
  const type = element.attribute('type')?.toLowerCase() ?? ''
  // A page that draws its own check box hides the real one, which its label still works.
  const isWorkedByLabel =
    /^(?:checkbox|radio|file)$/.test(type) &&
    !ancestry.of(parent).isUnseen &&
    (labelled.has(parent) || labelled.has(element.attribute('id') || element))
  // A field that is kept from both the keyboard and screen readers is a trap for robots.
  const isTrap =
    own.isAriaHidden &&
    element.attribute('tabindex') === '-1' &&
    element.tag !== 'select' &&
    element.tag !== 'button' &&
    /^(?:text|email|url|)$/.test(type)
  const isHiddenType = element.tag === 'input' && type === 'hidden'
  return {
    element,
    isSeen: !isHiddenType && !isTrap && (!own.isUnseen || isWorkedByLabel),
    isDisabled: own.isDisabled || element.attribute('disabled') !== undefined,
    direction: own.direction,
  }
}

/** Remembers each answer, so that any number of controls cost one look at each element above them. */
class Ancestry {
  private readonly root: Element
  private readonly known = new Map<Element, Inherited>()
  private readonly legends = new Map<Element, Node | undefined>()

  constructor(root: Element) {
    this.root = root
  }

  of(element: Element): Inherited {
    const { parent } = element
    if (element === this.root || parent === undefined)
      return { ...AT_ROOT, form: element.tag === 'form' ? element : undefined }
    let own = this.known.get(element)
    if (own !== undefined) return own
    const outer = this.of(parent)
    const form = element.tag === 'form' ? element : element.tag === 'template' ? undefined : outer.form
    // A form that is hidden from screen readers alone can still be filled in, and so can one behind a tab.
    const isHidden =
      isUnseen(element, this.root.chars) &&
      isHiddenByMarkup(new Element(element.tag, element.attributes)) &&
      element.attribute('role') !== 'tabpanel'
    own = {
      form,
      isUnseen: outer.isUnseen || isHidden,
      isAriaHidden: outer.isAriaHidden || element.attribute('aria-hidden') === 'true',
      isDisabled: outer.isDisabled || this.disables(parent, element),
      direction: /^(?:ltr|rtl|auto)$/i.exec(element.attribute('dir') ?? '')?.[0] ?? outer.direction,
    }
    this.known.set(element, own)
    return own
  }

  /** A disabled `fieldset` spares its first `legend`. */
  private disables(parent: Element, child: Element): boolean {
    if (parent.tag !== 'fieldset' || parent.attribute('disabled') === undefined) return false
    const isLegend = (node: Node): boolean => typeof node !== 'string' && node.tag === 'legend'
    if (!this.legends.has(parent)) this.legends.set(parent, parent.children.find(isLegend))
    return this.legends.get(parent) !== child
  }
}
