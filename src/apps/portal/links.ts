import { W2mError } from '../../model/errors.ts'
import type { PageOptions } from '../../model/page.ts'
import { type BlockId, parseBlockId } from '../../model/snapshot/ids.ts'

/** The reader's choice of images, with the width that each gives. */
export const IMAGE_CHOICES = { none: 0, small: 180, normal: 360 } as const
export type ImageChoice = keyof typeof IMAGE_CHOICES

export function parseImageChoice(text: string | null | undefined): ImageChoice | undefined {
  return text && Object.hasOwn(IMAGE_CHOICES, text) ? (text as ImageChoice) : undefined
}

/** What a link says of where its address came from, which decides whether peers may see it. */
export interface Provenance {
  /** The row of a shared page that holds an address that looks like a secret. */
  in?: BlockId | undefined
  /** The address is from a secret page. */
  secret?: '1' | undefined
  /** The address is read in this collection, and not on the live web. */
  collection?: string | undefined
}

export function provenanceOf(parameters: URLSearchParams): Provenance {
  const row = parameters.get('in')
  return {
    in: row ? parseBlockId(row) : undefined,
    secret: parameters.get('secret') === '1' ? '1' : undefined,
    collection: parameters.get('collection') || undefined,
  }
}

export function pageOptionsOf(provenance: Provenance): PageOptions {
  return { foundIn: provenance.in, isSecret: provenance.secret !== undefined }
}

/** A request to `/read`. */
export interface ReadQuery extends Provenance {
  url?: string | undefined
  blockid?: BlockId | undefined
  /** A snapshot that is no longer the page's own: the answer is its first screen. */
  copy?: BlockId | undefined
  /** An anchor: the answer is the block that holds it. */
  at?: string | undefined
  view?: 'all' | 'original' | 'about' | undefined
  direct?: '1' | undefined
  /** It travels in every link, so it needs no cookie. */
  images?: ImageChoice | undefined
}

export function readQueryOf(parameters: URLSearchParams): ReadQuery {
  const [blockid, copy, view] = [parameters.get('blockid'), parameters.get('copy'), parameters.get('view')]
  return {
    url: parameters.get('url') ?? undefined,
    blockid: blockid ? parseBlockId(blockid) : undefined,
    copy: copy ? parseBlockId(copy) : undefined,
    at: parameters.get('at') || undefined,
    view: view === 'all' || view === 'original' || view === 'about' ? view : undefined,
    direct: parameters.get('direct') === '1' ? '1' : undefined,
    images: parseImageChoice(parameters.get('images')),
    ...provenanceOf(parameters),
  }
}

/** A route with its query. What is undefined is left out. */
export function pathOf(route: string, query: object): string {
  let search = ''
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) search += `${search === '' ? '?' : '&'}${name}=${encodeValue(String(value))}`
  }
  return route + search
}

export function readPath(query: ReadQuery): string {
  return pathOf('/read', query)
}

/** Where a link in a page leads. A browser keeps a fragment to itself, so `at` repeats it for the gateway. */
export function linkPath(href: string, images: ImageChoice | undefined, provenance?: Provenance): string {
  const [url, fragment] = splitFragment(href)
  if (fragment === '') return readPath({ url, ...provenance, images })
  return `${readPath({ url, at: fragment, ...provenance, images })}#${fragment}`
}

export function splitFragment(href: string): [url: string, fragment: string] {
  const index = href.indexOf('#')
  return index === -1 ? [href, ''] : [href.slice(0, index), href.slice(index + 1)]
}

/**
 * A browser puts a form's fields in place of the query, and they may have any names, `url` too. So the
 * action travels in the path, where no proxy minds base64url. Its own query would be dropped by the
 * browser on the original page, and is dropped here.
 */
export function formPath(action: string, images: ImageChoice | undefined): string {
  const encoded = Buffer.from(action.replace(/[?#].*/s, '')).toString('base64url')
  return `/form/${encoded}${images === undefined ? '' : `/${images}`}`
}

/** `fields` is the raw query. It is in the page's charset, so it passes to the origin undecoded. */
export function parseFormPath(path: string, fields: string): ReadQuery {
  const [, , encoded = '', images] = path.split('/')
  const action = Buffer.from(encoded, 'base64url').toString()
  if (!/^https?:\/\/[^?#]+$/.test(action)) throw new W2mError('bad-url', 'the form names no web address')
  return { url: `${action}?${fields}`, images: parseImageChoice(images) }
}

/** Escapes only what a query value cannot hold, which keeps links short and readable. */
function encodeValue(value: string): string {
  return value.toWellFormed().replace(/[^!$()*,\-./:=?@\w~]+/g, encodeURIComponent)
}
