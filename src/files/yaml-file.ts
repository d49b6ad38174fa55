import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml'
import { z } from 'zod'
import { messageOf, W2mError } from '../model/errors.ts'
import { checkShape, type Fault, type KeyPath } from './schema-faults.ts'
import { readUserText } from './user-text.ts'

const FILE_VERSION = 1

/** A number, with or without quotes around it: editors and generators of YAML often add them. */
export function quotable<T extends z.ZodType>(schema: T) {
  return z.preprocess(
    (typed) => (typeof typed === 'string' && /^\s*-?\d+(\.\d+)?\s*$/.test(typed) ? Number(typed) : typed),
    schema,
  )
}

/** The `version` key of every file that users write. A newer version is refused before any schema runs. */
export const fileVersion = quotable(z.literal(FILE_VERSION)).default(FILE_VERSION)

const SYNTAX_MENDS: Record<string, string> = {
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  DUPLICATE_KEY: 'this key is given twice',
  MULTIPLE_DOCS: 'the file holds a second document; remove the --- line',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is uneven, or a value that holds ": " needs quotes around it',
  BAD_DQ_ESCAPE: 'a backslash inside double quotes starts an escape; use single quotes',
}

/** What pasting from a web page, or a Chinese input method, leaves in a line. It explains any error there. */
const LINE_MENDS: Array<[RegExp, string]> = [
  [/^```/, 'remove the ``` lines around the text'],
  [/^[ -]*([\w-]+:)?[\u00a0\u3000]/, 'the line has a no-break or full-width space; type an ordinary one'],
  [/^[ -]*[\w-]+：/, 'the colon is a full-width one; type ": "'],
  [/^ *(?!https?:)[\w-]+:[^\s:]/, 'a space must follow the colon'],
]

/** A parsed YAML file that still knows its lines. Every error is `bad-file`, as `name:line: cause`. */
export class YamlFile {
  /** An empty file gives an empty object. */
  readonly value: unknown
  readonly #document: Document
  readonly #lines = new LineCounter()

  constructor(
    readonly name: string,
    private readonly text: string = readUserText(name),
  ) {
    this.#document = parseDocument(text, {
      lineCounter: this.#lines,
      prettyErrors: false,
      merge: true,
      logLevel: 'error',
    })
    const [error] = this.#document.errors
    if (error !== undefined) {
      // A key with the wrong space or colon reads as text, so the parser only stumbles on a later line.
      const mistyped = text.slice(0, error.pos[0]).search(/^[ -]*[\w-]+(:[\u00a0\u3000]|：)/m)
      throw this.#errorAt(mistyped < 0 ? error.pos[0] : mistyped, SYNTAX_MENDS[error.code] ?? error.message)
    }
    try {
      this.value = this.#document.toJS() ?? {}
      // An alias inside its own anchor makes a value without end, which no schema could walk.
      JSON.stringify(this.value)
    } catch (cause) {
      throw this.#errorAt(0, `an alias cannot be resolved: ${messageOf(cause).split('\n')[0]}`)
    }
    const { version } = this.value as { version?: unknown }
    if (typeof version !== 'object' && Number(version) > FILE_VERSION) {
      throw this.error(
        ['version'],
        `version ${version} needs a newer w2m; this one reads version ${FILE_VERSION}`,
      )
    }
  }

  /** Use `z.strictObject`, so that a misspelt key is an error with a suggestion. */
  parse<T>(schema: z.ZodType<T>): T {
    const result = checkShape(schema, this.value)
    if ('value' in result) return result.value
    const { path, message } = result.faults[0] as Fault
    throw this.error(path, message)
  }

  /** An error at the line of that key or, if the key is absent, of the nearest one above it. */
  error(path: KeyPath, message: string): W2mError {
    let node: unknown = this.#document.contents
    let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.#document)
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
        : undefined
      const marker = isSeq(node) ? node.items[Number(step)] : pair?.key
      if (!isNode(marker)) break
      offset = marker.range?.[0] ?? offset
      node = pair === undefined ? marker : pair.value
    }
    return this.#errorAt(offset, message)
  }

  #errorAt(offset: number, message: string): W2mError {
    const line = Math.max(1, this.#lines.linePos(offset).line)
    const typed = this.text.split('\n')[line - 1] ?? ''
    const mend = LINE_MENDS.find(([pattern]) => pattern.test(typed))?.[1]
    return new W2mError('bad-file', `${this.name}:${line}: ${mend ?? message}`)
  }
}
