import { CaptureTag, type Context, Drop, type FS, Liquid, toValue } from 'liquidjs'
import { escapeValue } from '../../../model/block/allow-list.ts'

const RENDER_TIMEOUT_MS = 2000
/** Characters and list items that one rendering may make. */
const MAX_RENDER_SIZE = 50_000_000

/** It gives a layout's rendered block as a plain string, which would be escaped a second time. */
const BLOCK_SUPER = /\{\{-?\s*block\.super(?=\s*-?\}\})/g

/** Markup that a template puts out as it is. A filter turns it into text, which is then escaped. */
export class Markup extends Drop {
  readonly #html: string

  constructor(html: { toString(): string }) {
    super()
    this.#html = html.toString()
  }

  get size(): number {
    return this.#html.length
  }

  override valueOf(): string {
    return this.#html
  }
}

/** What `capture` gathers has been escaped already. */
class CaptureMarkup extends CaptureTag {
  override *render(context: Context): Generator<unknown, void, string> {
    yield* super.render(context)
    const scope = context.bottom() as Record<string, string | Markup>
    scope[this.variable] = new Markup(scope[this.variable] ?? '')
  }
}

/** Liquid with escaping on, limits set, and no way to the disk: `read` gives every template's text. */
export function createLiquid(read: (name: string) => string | undefined): Liquid {
  const existsSync = (name: string): boolean => read(name) !== undefined
  const readFileSync = (name: string): string => (read(name) ?? '').replace(BLOCK_SUPER, '$& | raw')
  const fs: FS = {
    existsSync,
    readFileSync,
    exists: async (name) => existsSync(name),
    readFile: async (name) => readFileSync(name),
    resolve: (_, name) => name,
  }
  const liquid = new Liquid({
    fs,
    cache: true,
    relativeReference: false,
    strictFilters: true,
    ownPropertyOnly: true,
    outputEscape: toHtml,
    renderLimit: RENDER_TIMEOUT_MS,
    memoryLimit: MAX_RENDER_SIZE,
  })
  liquid.registerTag('capture', CaptureMarkup)
  // Templates from elsewhere escape by hand. That must not escape twice.
  for (const name of ['escape', 'escape_once', 'xml_escape']) {
    liquid.registerFilter(name, (value) => new Markup(escapeAll(value)))
  }
  liquid.registerFilter('newline_to_br', (value) => new Markup(toHtml(value).replace(/\r?\n/g, '<br>\n')))
  return liquid
}

function toHtml(value: unknown): string {
  return value instanceof Markup ? value.valueOf() : escapeAll(value)
}

function escapeAll(value: unknown): string {
  const text = [value].flat().map((part) => String(toValue(part) ?? ''))
  return escapeValue(text.join('')).replaceAll("'", '&#39;')
}

/** Words a fault of Liquid's as `file:line: cause`. */
export function describeFault(error: unknown, pathOf: (name: string) => string = (name) => name): string {
  const { message = String(error), token } = error as {
    message?: string
    token?: { file?: string; getPosition(): number[] }
  }
  const cause = message.replace(/(?:, (?:file:.*?, )?line:\d+, col:\d+)+$/s, '')
  return token?.file === undefined ? cause : `${pathOf(token.file)}:${token.getPosition()[0]}: ${cause}`
}
