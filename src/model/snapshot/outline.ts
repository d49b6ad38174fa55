import { W2mError } from '../errors.ts'
import { type PageUrl, parsePageUrl } from '../page-url.ts'
import { isSnapshotId, MAX_CHILDREN } from './ids.ts'
import { type Label, readLabel } from './label.ts'

export const ROLES = ['main', 'list', 'navigation', 'comments', 'form', 'aside', 'footer'] as const
export type Role = (typeof ROLES)[number]

/** Why a PDF or a feed could not be read. With the last two, a part of it could. */
export const PROBLEMS = [
  'scan',
  'no-text',
  'locked',
  'damaged',
  'too-large',
  'too-costly',
  'broken-feed',
  'partial',
  'partly-scan',
] as const
export type Problem = (typeof PROBLEMS)[number]

export const OUTLINE_VERSION = 1
export const MAX_OUTLINE_BYTES = 64 * 1024
export const MAX_LABEL_CHARS = 80
export const MAX_TITLE_CHARS = 300

/** What an outline says of one child. `bytes` of a child outline is the sum of the blocks below it. */
export interface Child extends Label {
  role: Role
  bytes: number
  digest: string
  outline?: true
}

/** What the root outline says of the whole page. */
export interface Head {
  /** Where the page was found, after redirects. */
  url: PageUrl
  /** The version of the engine that made it. */
  engine: string
  /** An image has one block, of its bytes. A file has none, and passes through. */
  kind: 'page' | 'image' | 'file'
  title: string
  /** A BCP 47 tag, or empty. */
  language: string
  direction: 'ltr' | 'rtl'
  author?: string
  /** ISO 8601. */
  date?: string
  /** The next page of a paged article. */
  next?: PageUrl
  /** The feed that the page names. */
  feed?: PageUrl
  problem?: Problem
  /** Of an image or a file, and of the PDF or feed that a page was made from. */
  mediaType?: string
  size?: number
  width?: number
  height?: number
  /** What a site keeps with its pages. */
  site?: Record<string, string>
}

export interface Outline {
  /** Only in the root. */
  head?: Head
  children: Child[]
}

/** JSON in UTF-8. A digest covers these very bytes, so no reader has to encode them again. */
export function encodeOutline({ head, children }: Outline): Uint8Array {
  return new TextEncoder().encode(JSON.stringify({ version: OUTLINE_VERSION, head, children }))
}

/**
 * Reads an outline from a stranger, who may run a later release. Unknown fields are left out, an unknown role
 * is read as `aside`, and an unknown kind as `file`.
 */
export function decodeOutline(body: Uint8Array, isRoot: boolean): Outline {
  if (body.length > MAX_OUTLINE_BYTES) throw malformed('it is too large')
  const { version, head, children } = fieldsOf(parseJson(body))
  if (version !== OUTLINE_VERSION) throw malformed(`its version is not ${OUTLINE_VERSION}`)
  if (!Array.isArray(children) || children.length > MAX_CHILDREN) throw malformed('its children are wrong')
  const outline = { children: children.map(readChild) }
  return isRoot ? { head: readHead(head), ...outline } : outline
}

function readChild(value: unknown): Child {
  const fields = fieldsOf(value)
  const { role, label, bytes, digest, outline } = fields
  if (!isText(role, MAX_LABEL_CHARS) || !isText(label, MAX_LABEL_CHARS)) throw malformed('a label is wrong')
  if (!isCount(bytes) || !isSnapshotId(digest)) throw malformed('a digest or size is wrong')
  return {
    role: ROLES.find((known) => known === role) ?? 'aside',
    ...readLabel(label, fields),
    bytes,
    digest,
    ...(outline === true && { outline }),
  }
}

function readHead(value: unknown): Head {
  const fields = fieldsOf(value)
  const { url, engine, kind, title, language, direction, next, site } = fields
  if (!isText(kind, 64)) throw malformed('it has no kind')
  if (!isText(engine, 64) || !isText(title, MAX_TITLE_CHARS) || !isText(language, 64)) {
    throw malformed('its title, language or engine is wrong')
  }
  // A reader can still download what this release cannot show.
  const known = kind === 'page' || kind === 'image' ? kind : 'file'
  const head: Head = { url: readUrl(url), engine, kind: known, title, language, direction: 'ltr' }
  if (direction === 'rtl') head.direction = direction
  if (next !== undefined) head.next = readUrl(next)
  if (fields.feed !== undefined) head.feed = readUrl(fields.feed)
  const problem = PROBLEMS.find((known) => known === fields.problem)
  if (problem !== undefined) head.problem = problem
  for (const name of ['author', 'date', 'mediaType'] as const) {
    const text = fields[name]
    if (isText(text, MAX_TITLE_CHARS)) head[name] = text
  }
  for (const name of ['size', 'width', 'height'] as const) {
    const count = fields[name]
    if (isCount(count)) head[name] = count
  }
  if (site !== undefined) {
    head.site = Object.fromEntries(Object.entries(fieldsOf(site)).filter(isTextEntry))
  }
  return head
}

function readUrl(value: unknown): PageUrl {
  try {
    return parsePageUrl(value as string)
  } catch {
    throw malformed('an address is wrong')
  }
}

function parseJson(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body))
  } catch {
    throw malformed('it is not JSON')
  }
}

function fieldsOf(value: unknown): Record<string, unknown> {
  if (typeof value !== 'object' || value === null) throw malformed('an object is missing')
  return value as Record<string, unknown>
}

function isText(value: unknown, maxChars: number): value is string {
  return typeof value === 'string' && value.length <= maxChars
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0
}

function malformed(cause: string): W2mError {
  return new W2mError('bad-message', `an outline is malformed: ${cause}`)
}

function isTextEntry(entry: [string, unknown]): entry is [string, string] {
  return typeof entry[1] === 'string'
}
