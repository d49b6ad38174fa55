import { escapeValue } from '../model/block/allow-list.ts'

/** HTML that is already safe. The `html` tag passes it through, and escapes everything else. */
export class Html {
  /** `text` must be safe: the project's own markup, or what `renderBlock` gave. */
  constructor(private readonly text: string) {}

  toString(): string {
    return this.text
  }
}

/** `false`, `null` and `undefined` give nothing, so that `${isStale && notice}` reads well. */
export type Content = Html | string | number | false | null | undefined | readonly Content[]

const compacted = new WeakMap<TemplateStringsArray, string[]>()

/**
 * Builds HTML with every value escaped. Attribute values go in double quotes. A line break in the
 * template and the indent after it are left out, since readers pay for bytes; inside a tag or a
 * sentence, keep to one line.
 *
 * @example html`<ul>${names.map((name) => html`<li>${name}</li>`)}</ul>`
 */
export function html(template: TemplateStringsArray, ...values: Content[]): Html {
  let parts = compacted.get(template)
  if (parts === undefined) {
    parts = template.map((part) => part.replace(/\n\s*/g, ''))
    compacted.set(template, parts)
  }
  return new Html(parts.reduce((text, part, index) => text + write(values[index - 1]) + part))
}

function write(content: Content): string {
  if (content === false || content === null || content === undefined) return ''
  if (content instanceof Html) return content.toString()
  return typeof content === 'object' ? content.map(write).join('') : escapeValue(String(content))
}
