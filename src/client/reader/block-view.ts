import { type BlockElement, type BlockNode, parseBlock } from '../../model/block/block-tree.ts'
import { make, readerLink, small } from './elements.ts'
import { words } from './words.ts'

const MATH_NAMESPACE = 'http://www.w3.org/1998/Math/MathML'

/** Keeps a page's IDs from shadowing the names of `window`. */
export const ID_PREFIX = 'page-'

const IMAGE_WIDTH = 360
const CONTROLS = ['input', 'button', 'select', 'textarea']

export interface BlockContext {
  /** The peer that gives images, and the plain portal. */
  peer: string
  pageUrl: string
  /** It shows the peer whether the address of a picture is a secret. */
  blockId: string
}

/**
 * A valid digest says who wrote a block, not that it is safe. So its HTML never meets the browser's parser:
 * elements are made one by one from a tree that has passed the allow-list.
 */
export function blockView(html: string, context: BlockContext): HTMLElement {
  return make('div', {}, ...parseBlock(html).map((node) => build(node, context, false)))
}

function build(node: BlockNode, context: BlockContext, inMath: boolean): Node | string {
  if (typeof node === 'string') return node
  const { tag, attributes, children } = node
  if (tag === 'img') return imageButton(node, context)
  if (CONTROLS.includes(tag)) return ''
  const isMath = inMath || tag === 'math'
  const element = isMath
    ? document.createElementNS(MATH_NAMESPACE, tag)
    : document.createElement(tag === 'form' ? 'div' : tag)
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'id') element.id = ID_PREFIX + value
    else if (name === 'href' && value.startsWith('http')) element.setAttribute(name, readerLink(value))
    else if (tag !== 'form') element.setAttribute(name, value)
  }
  for (const child of children) element.append(build(child, context, isMath))
  if (tag === 'form') {
    const href = `${context.peer}/read?url=${encodeURIComponent(context.pageUrl)}&view=all`
    element.append(small(make('a', { href, lang: words.language }, words.say('reader.form'))))
  }
  return element
}

/** Images cost bytes, and come from one peer unchecked, so each waits for a tap. */
function imageButton(
  { attributes: { src, alt = '' } }: BlockElement,
  { peer, blockId }: BlockContext,
): Node | string {
  if (src === undefined) return alt
  const kind = words.say('reader.image')
  const button = make(
    'button',
    { type: 'button', className: 'small' },
    alt ? words.say('label.named', { kind, name: alt }) : kind,
  )
  button.onclick = (event) => {
    event.preventDefault()
    const image = make('img', {
      alt,
      // A node on a private address gives pictures only to pages whose origin it allows.
      referrerPolicy: 'origin',
      src: `${peer}/image?url=${encodeURIComponent(src)}&width=${IMAGE_WIDTH}&in=${blockId}`,
    })
    image.onerror = () => image.replaceWith(button)
    button.replaceWith(image)
  }
  return button
}
