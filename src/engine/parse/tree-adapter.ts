import { html, type Token, type TreeAdapter, type TreeAdapterTypeMap } from 'parse5'
import { Element, fitted, type Node } from './tree.ts'

export type TreeTypes = TreeAdapterTypeMap<
  Node,
  Element,
  Node,
  Element,
  Element,
  Element,
  string,
  string,
  Element,
  never
>

const isControl = (tag: string): boolean =>
  tag === 'input' || tag === 'select' || tag === 'textarea' || tag === 'button'

function insertAt(parent: Element, node: Node, index: number): void {
  const { children } = parent
  const before = index > 0 ? children[index - 1] : undefined
  if (typeof node !== 'string') node.parent = parent
  if (typeof node === 'string' && typeof before === 'string') children[index - 1] = before + node
  else if (index < children.length) children.splice(index, 0, node)
  else if (index === 0) parent.children = [node]
  else children.push(node)
}

function append(parent: Element, node: Node): void {
  if (node !== '') insertAt(parent, node, parent.children.length)
}

// The parser works near the end of the page, so searching from the end keeps broken markup linear.
function insertBefore(parent: Element, node: Node, reference: Node): void {
  insertAt(parent, node, parent.children.lastIndexOf(reference))
}

const quirkyDocuments = new WeakSet<Element>()

/** The part of parse5's interface that its tree builder calls. Text has no location. */
const builderCalls: Partial<TreeAdapter<TreeTypes>> = {
  createDocument: () => new Element('#document'),
  createDocumentFragment: () => new Element('#document'),
  createElement: (tag, namespace, attributes) => new Element(tag, attributes, namespace),
  createCommentNode: () => '',
  onElementCreated(element, { formElement }) {
    if (formElement !== null && isControl(element.tag)) element.form = formElement
  },
  onItemPop(element) {
    if (element.children.length > 1) element.children = fitted(element.children)
  },
  appendChild: append,
  insertText: append,
  insertBefore,
  insertTextBefore: insertBefore,
  detachNode(node) {
    if (typeof node === 'string' || node.parent === undefined) return
    node.parent.children.splice(node.parent.children.lastIndexOf(node), 1)
    node.parent = undefined
  },
  adoptAttributes(element, attributes) {
    if (element.attributes.length > 128) return
    element.attributes.push(...attributes.filter(({ name }) => element.attribute(name) === undefined))
  },
  // A template holds its content as any other element does.
  setTemplateContent() {},
  getTemplateContent: (template) => template,
  setDocumentType() {},
  setDocumentMode(document, mode) {
    if (mode === html.DOCUMENT_MODE.QUIRKS) quirkyDocuments.add(document)
  },
  getDocumentMode: (document) => html.DOCUMENT_MODE[quirkyDocuments.has(document) ? 'QUIRKS' : 'NO_QUIRKS'],
  getFirstChild: (element) => element.children[0] ?? null,
  getChildNodes: (element) => element.children,
  getParentNode: (node) => (typeof node === 'string' ? null : (node.parent ?? null)),
  getAttrList: (element) => element.attributes,
  getTagName: (element) => element.tag,
  getNamespaceURI: (element) => element.namespace as html.NS,
  getNodeSourceCodeLocation: (node) => (node as Element).location as Token.ElementLocation | undefined,
  setNodeSourceCodeLocation(node, location) {
    if (typeof node !== 'string' && location !== null) node.location = location
  },
  updateNodeSourceCodeLocation: (node, end) => void Object.assign((node as Element).location ?? {}, end),
}

/** Has parse5 build our own compact tree, which saves a copy. */
export const treeAdapter = builderCalls as TreeAdapter<TreeTypes>
