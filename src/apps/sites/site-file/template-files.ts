import { existsSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, relative, resolve, sep } from 'node:path'
import { IncludeTag, LayoutTag, RenderTag, type Template, toValueSync } from 'liquidjs'
import { readUserText } from '../../../files/user-text.ts'
import { W2mError } from '../../../model/errors.ts'
import { DEFAULT_LAYOUT_NAME } from '../screen/default-layout.ts'
import { createLiquid, describeFault } from '../screen/liquid.ts'

const MAX_TEMPLATES = 200
const MAX_TEMPLATE_BYTES = 200_000

/** Makes the error for a template that cannot be had, at the place that asks for it. */
type Blame = (cause: string) => Error

/**
 * Reads the templates that a site can reach, and checks them. Rendering sees only these texts, so this
 * is the one place where a template's name meets the disk.
 */
export class TemplateFiles {
  readonly texts = new Map<string, string>()
  readonly #parser = createLiquid(() => undefined)

  constructor(
    private readonly folder: string,
    private readonly onRead: (path: string) => void,
  ) {}

  /** Adds a template, and those that it names. */
  add(name: string, blame: Blame): void {
    if (name === DEFAULT_LAYOUT_NAME || this.texts.has(name)) return
    if (this.texts.size >= MAX_TEMPLATES) throw blame(`a site may have at most ${MAX_TEMPLATES} templates`)
    const path = this.#find(name, blame)
    // Editors differ on a last line end, which must not give two nodes different digests.
    const text = readUserText(path).trimEnd()
    this.texts.set(name, text)
    for (const tag of this.#references(text, path)) {
      const line = tag.token.getPosition()[0]
      const blameTag: Blame = (cause) => new W2mError('bad-file', `${path}:${line}: ${cause}`)
      const { file } = tag as unknown as { file: unknown }
      if (typeof file === 'string') this.add(file, blameTag)
      else if (file !== undefined) throw blameTag(`"${tag.name}" needs a fixed name in quotes`)
    }
  }

  #find(name: string, blame: Blame): string {
    const outside = (): Error => blame(`the template "${name}" lies outside the site's folder`)
    if (isAbsolute(name) || !isInside(resolve(this.folder), resolve(this.folder, name))) throw outside()
    const plain = join(this.folder, name)
    const candidates = name.endsWith('.liquid') ? [plain] : [`${plain}.liquid`, plain]
    for (const candidate of candidates) this.onRead(candidate)
    const path = candidates.find((candidate) => existsSync(candidate))
    if (path === undefined) throw blame(`there is no template "${name}" beside the site file`)
    if (!isInside(realpathSync(this.folder), realpathSync(path))) throw outside()
    const stats = statSync(path)
    if (!stats.isFile()) throw blame(`the template "${name}" is not a plain file`)
    if (stats.size > MAX_TEMPLATE_BYTES) {
      throw blame(`the template "${name}" is larger than the limit of ${MAX_TEMPLATE_BYTES} bytes`)
    }
    return path
  }

  /** The `layout`, `include` and `render` tags of a template, at any depth. */
  #references(text: string, path: string): Array<LayoutTag | IncludeTag | RenderTag> {
    let pending: Template[]
    try {
      pending = this.#parser.parse(text, path)
    } catch (error) {
      throw new W2mError('bad-file', describeFault(error))
    }
    for (const template of pending) {
      if (template.children) pending.push(...toValueSync(template.children(false, true)))
    }
    return pending.filter(
      (tag) => tag instanceof LayoutTag || tag instanceof IncludeTag || tag instanceof RenderTag,
    )
  }
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}
