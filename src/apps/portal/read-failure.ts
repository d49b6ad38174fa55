import type { Answer } from '../../http/answer.ts'
import { adviceAfter, failurePage } from '../../http/failure.ts'
import type { Words } from '../../i18n/words.ts'
import { escapeValue } from '../../model/block/allow-list.ts'
import type { W2mError } from '../../model/errors.ts'
import { isSnapshotId } from '../../model/snapshot/ids.ts'
import type { Link } from '../../render/block.ts'
import { type Html, html } from '../../render/html.ts'
import { addressBox, searchPath } from './address-box.ts'
import { hasOrigin } from './collections/outside.ts'
import { type ImageChoice, pathOf, readPath } from './links.ts'

/** An error page repeats what was typed and links to it, and must still fit TCP's first flight. */
const MAX_TYPED_BYTES = 1000
const MAX_LINK_BYTES = 7000
const MAX_SEARCH_CHARS = 80

export interface FailedRead {
  typed?: string | undefined
  /** The parsed form of `typed`. */
  url?: string | undefined
  choice?: ImageChoice | undefined
  /** Another place to read it. */
  other?: Link | undefined
  /** The state of the uplink, and the offer to fetch the page later. */
  later?: Html | undefined
}

/** Names the cause, and offers the original and the address box. */
export function readFailure(
  words: Words,
  error: W2mError,
  { typed = '', url, choice, other, later }: FailedRead,
): Answer {
  const hasOriginal =
    url !== undefined && hasOrigin(url) && weigh(url) <= MAX_LINK_BYTES && !error.code.startsWith('refused')
  // With the address twice, a page for a long one would not fit the first flight.
  const named = url !== undefined && weigh(url) <= MAX_TYPED_BYTES ? url : undefined
  const lastCopy = isSnapshotId(error.lastCopy)
    ? readPath({ url: named, copy: error.lastCopy, images: choice })
    : undefined
  const mayBeWords = typed.length <= MAX_SEARCH_CHARS && /^[^/]*[^/\s][^/]*$/.test(typed)
  const search = words.parts('searchInstead', { words: html`<bdi>${mayBeWords && typed}</bdi>` })
  const images = choice && html`<input type="hidden" name="images" value="${choice}">`
  return failurePage(
    words,
    error,
    html`${later ?? adviceAfter(words, error)}
      ${lastCopy && html`<a class="w-go" href="${lastCopy}">${words.say('lastCopy')}</a>`}
      ${named && other && html`<a class="w-go" href="${other.href}">${other.text}</a>`}
      ${mayBeWords && html`<a class="w-go" href="${searchPath(typed, choice)}">${search}</a>`}
      ${hasOriginal && html`<a class="w-go" href="${url}">${words.say('openOriginal')}</a>`}
      ${addressBox(words, weigh(typed) <= MAX_TYPED_BYTES ? typed : '', images)}
      <p class="w-small"><a href="${pathOf('/', { images: choice })}">${words.say('site.home')}</a> · <bdi dir="ltr">${error.status} ${error.code}</bdi></p>`,
  )
}

function weigh(value: string): number {
  return Buffer.byteLength(escapeValue(value))
}
