import type { Words } from '../i18n/words.ts'
import {
  ALLOWED_ELEMENTS,
  escapeText,
  escapeValue,
  readAttributes,
  VOID_ELEMENTS,
} from '../model/block/allow-list.ts'
import { type BlockForm, type FormFacts, methodOf, readForms } from './block-forms.ts'
import { marked, wordBlock } from './block-words.ts'

export interface Picture {
  src: string
  width?: number | undefined
  height?: number | undefined
}

/** Where a block's URLs lead. Each takes an absolute http or https URL; none takes or gives escaped text. */
export interface Rewrite {
  link(href: string): string
  /** For a link that leaves what is being read: the words that say so. It gets them and the class `w-out`. */
  markOf?(href: string): string | undefined
  /** Undefined leaves the picture out: its alt text stays, as a link to it. A title list has thumbnails. */
  image(picture: Picture, isThumbnail: boolean): Picture | undefined
  /**
   * Gives the form's new action; or, for a form that cannot work here, a link to show in place of its
   * controls. It is also asked about each button that has an action or a method of its own.
   */
  form(action: string, form: FormFacts): string | Link
  /** For what is added to the block, such as "Video" before a player's link. Without them, nothing is. */
  words?: Words
}

export interface Link {
  href: string
  text: string
}

const MAX_DEPTH = 512

/** An alt text that starts with this many characters of the title after it repeats that title. */
const ALT_START_CHARS = 20
const TITLE_REACH_CHARS = 600

/** A linked picture no wider than this is an icon, which no one asks to see. */
const MAX_ICON_PIXELS = 48

const TAG = /<(\/?)([a-z][a-z\d-]{0,30})(?=[\s/>])([^<>]*)>/gi

/** Their text is code, which a reader would not want to see either. */
const CODE_ELEMENTS = new Set(['script', 'style'])
const CONTROL_ELEMENTS = new Set(['input', 'textarea', 'button', 'select'])

/**
 * Passes a block through the allow-list again and rewrites its URLs, in one pass and linear time.
 *
 * It is safe for any string because no markup is copied: every tag that comes out is written here from
 * a name and attributes that the allow-list holds, and every other `<` is escaped, in values too. So
 * however a browser nests the result, it can find no other tag in it. Every element is closed.
 */
export function renderBlock(stored: string, rewrite: Rewrite): string {
  const block = rewrite.words ? wordBlock(stored, rewrite.words) : stored
  const writer = new Writer(block, rewrite)
  let position = 0
  for (const match of block.matchAll(TAG)) {
    writer.text(block.slice(position, match.index))
    position = match.index + match[0].length
    const name = (match[2] as string).toLowerCase()
    if (match[1] === '/') writer.close(name)
    else writer.open(name, match[3] as string, position)
  }
  writer.text(block.slice(position))
  return writer.finish()
}

/** Keeps a picture's proportions, and never enlarges it. A lone height cannot be scaled, so it goes. */
export function scaleDown({ src, width, height }: Picture, maxWidth: number): Picture {
  if (width === undefined) return { src }
  if (width <= maxWidth) return { src, width, height }
  return { src, width: maxWidth, height: height && Math.max(1, Math.round((height * maxWidth) / width)) }
}

/** Whether a block can be handed on untouched: it has no markup but what the allow-list holds. */
export function isAllowed(block: string): boolean {
  const rest = block.replace(TAG, (tag, slash: string, name: string, source: string) => {
    if (!ALLOWED_ELEMENTS.has(name)) return tag
    const written = slash === '' ? startTag(name, readAttributes(name, source)) : `</${name}>`
    return written === tag ? '' : tag
  })
  return !rest.includes('<')
}

type Attributes = Map<string, string>

/** What holds inside an open element. */
interface Scope {
  name: string
  /** Written when it closes. */
  end: string
  isHidden?: boolean
  /** Where the enclosing link leads, before it is rewritten. */
  link?: string | undefined
  inItems?: boolean
  form?: BlockForm
}

class Writer {
  readonly #outer: Scope[] = []
  #forms: Map<number | string, BlockForm> | undefined
  readonly #targets = new Map<BlockForm, string | Link>()
  #scope: Scope = { name: '', end: '' }
  #output = ''
  /** Links cannot nest, so those to the pictures in a link wait for its end. */
  #afterLink = ''

  constructor(
    private readonly block: string,
    private readonly rewrite: Rewrite,
  ) {}

  /** Entities stay as they are: in text they can only give characters. */
  text(text: string): void {
    if (this.#scope.isHidden) return
    this.#output += /[<>]/.test(text) ? text.replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text
  }

  open(name: string, source: string, position: number): void {
    const scope = this.#scope
    const isVoid = VOID_ELEMENTS.has(name)
    if (scope.isHidden || (!isVoid && this.#outer.length >= MAX_DEPTH)) return
    if (CODE_ELEMENTS.has(name)) return void this.#skip(name)
    if (!ALLOWED_ELEMENTS.has(name)) return
    const attributes = readAttributes(name, source)
    if (name === 'a') this.#link(attributes)
    else if (name === 'img') this.#image(attributes, position)
    else if (name === 'form') this.#form(attributes, position)
    else if (CONTROL_ELEMENTS.has(name)) this.#control(name, attributes)
    else if (name === 'table') {
      this.#enter(`<div class="w-box">${startTag(name, attributes)}`, { name, end: '</table></div>' })
    } else if (name === 'ul' && attributes.has('class')) {
      this.#enter(startTag(name, attributes), { name, end: '</ul>', inItems: true })
    } else this.#copy(name, attributes)
  }

  close(name: string): void {
    if (this.#scope.name !== name && !this.#outer.some((scope) => scope.name === name)) return
    while (this.#leave() !== name);
  }

  finish(): string {
    while (this.#outer.length > 0) this.#leave()
    return this.#output
  }

  #link(attributes: Attributes): void {
    const href = attributes.get('href')
    if (href?.startsWith('http')) this.#lead(attributes, href)
    this.#enter(startTag('a', attributes), { name: 'a', end: '</a>', link: this.#scope.link ?? href })
  }

  #lead(attributes: Attributes, href: string): Attributes {
    const mark = this.rewrite.markOf?.(href)
    attributes.set('href', this.rewrite.link(href))
    return mark === undefined
      ? attributes
      : attributes.set('class', 'w-out').set('rel', 'external').set('title', mark)
  }

  #image(attributes: Attributes, position: number): void {
    const src = attributes.get('src')
    const alt = attributes.get('alt') ?? ''
    const [width, height] = [sizeOf(attributes.get('width')), sizeOf(attributes.get('height'))]
    const picture =
      src === undefined ? undefined : this.rewrite.image({ src, width, height }, this.#scope.inItems === true)
    if (picture === undefined) {
      // The title beside it says all that there is to say.
      if (this.#scope.inItems && this.#isSaidAgain(alt, position)) return
      return void this.#standIn(src, alt, width)
    }
    attributes.set('src', picture.src).set('alt', alt).set('loading', 'lazy')
    for (const name of ['width', 'height'] as const) {
      if (picture[name] === undefined) attributes.delete(name)
      else attributes.set(name, String(picture[name]))
    }
    this.#output += startTag('img', attributes)
  }

  /** The alt text of a picture that is left out, and a link that shows it. */
  #standIn(src: string | undefined, alt: string, width = Number.POSITIVE_INFINITY): void {
    const { words } = this.rewrite
    const { link } = this.#scope
    const text = escapeText(alt) || (words ? marked(words, words.say('image')) : 'image')
    const linked = (shown: string): string =>
      `${startTag('a', this.#lead(new Map(), src as string))}[${shown}]</a> `
    this.#output += src !== undefined && link === undefined ? linked(text) : `[${text}] `
    if (words && src !== undefined && link !== undefined && link !== src && width > MAX_ICON_PIXELS)
      this.#afterLink += ` ${linked(marked(words, words.say('images.show')))}`
  }

  #isSaidAgain(alt: string, position: number): boolean {
    return this.block
      .slice(position, position + TITLE_REACH_CHARS)
      .includes(escapeText(alt.slice(0, ALT_START_CHARS)))
  }

  #form(attributes: Attributes, position: number): void {
    const form = this.#formAt(position)
    if (form === undefined || this.#scope.form !== undefined) return
    const target = this.#targetOf(form)
    if (typeof target === 'string') {
      attributes.set('action', target).set('method', form.method)
      this.#enter(startTag('form', attributes), { name: 'form', end: '</form>', form })
    } else {
      const id = attributes.get('id')
      const start = id === undefined ? '<div>' : `<div id="${escapeValue(id)}">`
      this.#enter(start, { name: 'form', end: `<p>${linkHtml(target, this.rewrite.words)}</p></div>`, form })
    }
  }

  #control(name: string, attributes: Attributes): void {
    const id = attributes.get('form')
    const form = id === undefined ? this.#scope.form : this.#formAt(id)
    const action = attributes.get('formaction')
    if (form === undefined) {
      // It must not join or redirect a form elsewhere on the screen, which was judged without it.
      attributes.delete('formaction')
      return void (id === undefined ? this.#copy(name, attributes) : this.#skip(name))
    }
    // The choices of a `select`, such as sizes, are worth reading even where they cannot be sent.
    if (typeof this.#targetOf(form) !== 'string')
      return void (name === 'select' ? this.#copy(name, attributes) : this.#skip(name))
    if (action !== undefined || attributes.has('formmethod')) {
      const method = methodOf(attributes.get('formmethod') ?? form.method)
      const target = this.rewrite.form(action ?? form.action, { method, isSecret: form.isSecret })
      if (typeof target !== 'string') {
        if (!attributes.has('hidden')) this.#output += `${linkHtml(target, this.rewrite.words)} `
        return void this.#skip(name)
      }
      if (action !== undefined) attributes.set('formaction', target)
    }
    this.#copy(name, attributes)
  }

  #formAt(key: number | string): BlockForm | undefined {
    this.#forms ??= readForms(this.block)
    return this.#forms.get(key)
  }

  #targetOf(form: BlockForm): string | Link {
    const { action, ...facts } = form
    const target = this.#targets.get(form) ?? this.rewrite.form(action, facts)
    this.#targets.set(form, target)
    return target
  }

  #copy(name: string, attributes: Attributes): void {
    if (VOID_ELEMENTS.has(name)) this.#output += startTag(name, attributes)
    else this.#enter(startTag(name, attributes), { name, end: `</${name}>` })
  }

  /** Leaves an element out, with all that it holds. */
  #skip(name: string): void {
    if (!VOID_ELEMENTS.has(name)) this.#enter('', { name, end: '', isHidden: true })
  }

  #enter(start: string, scope: Scope): void {
    this.#output += start
    this.#outer.push(this.#scope)
    this.#scope = { ...this.#scope, ...scope }
  }

  #leave(): string {
    const { name, end } = this.#scope
    this.#output += end
    this.#scope = this.#outer.pop() as Scope
    if (this.#scope.link === undefined) {
      this.#output += this.#afterLink
      this.#afterLink = ''
    }
    return name
  }
}

function startTag(name: string, attributes: Attributes): string {
  let tag = `<${name}`
  for (const [key, value] of attributes) tag += ` ${key}="${escapeValue(value)}"`
  return `${tag}>`
}

function linkHtml({ href, text }: Link, words: Words | undefined): string {
  return `<a href="${escapeValue(href)}">${words ? marked(words, text) : escapeText(text)}</a>`
}

function sizeOf(text: string | undefined): number | undefined {
  return text !== undefined && /^[1-9]\d{0,5}$/.test(text) ? Number(text) : undefined
}
