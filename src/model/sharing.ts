/** What is shared with peers, and what a reader is shown when the origin gives no page. docs/trust.md has the table. */

import { hasCode, W2mError } from './errors.ts'
import { type EarlierCopy, MAX_EARLIER_COPIES, MAX_EARLIER_TITLE_CHARS, type PageRecord } from './record.ts'
import type { Contents } from './snapshot/contents.ts'

/** `doubtful`: only its path looks random, as that of a share link does, and that of many a public picture. */
export type Secrecy = 'ordinary' | 'doubtful' | 'secret'

/** The last word of a parameter that carries a credential: `token`, `api_key`, `X-Amz-Signature`, `resetCode`. */
const CREDENTIAL_WORD =
  /^(?:\w*(?:token|secret|signature|password|passwd|passcode|sessid|sessionid|credentials?)|(?:api|auth|access|rl|resource)?key|(?:auth)?code|sig|hmac|auth|authorization|pass|pwd?|pin|otp|jwt|nonce|ticket|session|sid|invite|invitation)$/

/** Here even a short value is the whole secret. */
const PASSWORD_WORD = /^(?:\w*(?:token|secret|password|passwd|passcode)|pass|pwd?|pin|otp)$/

/** `country_code` and `sortKey` name no credential. */
const HARMLESS_NAME =
  /^(?:country|lang|language|locale|currency|zip|post|postal|area|region|product|item|category|colou?r|sort|search|cache) (?:code|key)$/

/** Advertisers and search engines add these to links to public pages. They open nothing. */
const TRACKING_NAME = /^(?:utm_\w+|\w*clid|srsltid|[gw]braid|_ga|_gl|igshid|mc_[ce]id|spm)$/i

/** After such a part of a path, even a short or readable ID is likely to be the secret. */
const GUARDED_PART =
  /(?:^|[/_-])(?:reset|confirm|confirmation|verify|verification|activate|activation|invite|invitation|unsubscribe|magic|token|login|share|shared)(?:[_-][a-z]+)?\/(?:[^/]+\/)?(?=[^/]*\d)(?=[^/]*[a-z])[a-z\d]{8,}(?:\/|$)/i

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i

/** About 80 bits in letters and digits. Shorter IDs, such as those of videos, are made to be public. */
const MIN_RANDOM_CHARS = 16

/** An address within an address, as in `?next=`, is judged too, to this depth. */
const MAX_NESTING = 2

/** Judges an absolute address by its look alone. A wrong guess must only ever cost a cache miss. */
export function secrecyOf(address: string, depth = 0): Secrecy {
  const url = URL.parse(address)
  if (url === null || url.username !== '' || url.password !== '') return 'secret'
  // Java servers put the session into the path, after a semicolon.
  const [path = '', ...inPath] = url.pathname.split(';')
  const parameters = new URLSearchParams([...inPath, url.search.slice(1).replaceAll(';', '&')].join('&'))
  let isDoubtful = GUARDED_PART.test(path) || path.split('/').some(looksRandom)
  for (const [name, value] of parameters) {
    if (TRACKING_NAME.test(name)) continue
    if (isCredential(name, value)) return 'secret'
    const inner = depth < MAX_NESTING && /^(?:https?:\/)?\//.test(value) && URL.parse(value, url.origin)
    const secrecy = inner ? secrecyOf(inner.href, depth + 1) : undefined
    if (secrecy === 'secret' || (!inner && looksRandom(value || name))) return 'secret'
    isDoubtful ||= secrecy === 'doubtful'
  }
  return isDoubtful ? 'doubtful' : 'ordinary'
}

/** A peer could find `?pin=4711` from its digest by trying every number. It cannot try every random part. */
export function isDigestSafe(address: string): boolean {
  const { pathname, searchParams } = new URL(address)
  const values = Array.from(searchParams, ([name, value]) => (TRACKING_NAME.test(name) ? '' : value))
  return [...pathname.split('/'), ...values].some(looksRandom)
}

function isCredential(name: string, value: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g)
  const last = words?.at(-1) ?? ''
  if (!CREDENTIAL_WORD.test(last) || HARMLESS_NAME.test(words?.join(' ') ?? '')) return false
  return PASSWORD_WORD.test(last) ? value !== '' : value.length >= 4
}

/** One part of a path, or one value. A slug of words that ends in an ID is ordinary. */
function looksRandom(part: string): boolean {
  if (part.length < MIN_RANDOM_CHARS) return false
  const text = part.replace(/%(?:2b|2f|3d)/gi, '').replace(/%[\da-f]{2}/gi, ' ')
  const pieces = text.replace(/\.[a-z\d]{2,5}$/i, '').split(/[^a-z\d]+/i)
  const words = pieces.filter((piece) => /^[A-Z]?[a-z]{2,14}$/.test(piece) && /[aeiouy]/i.test(piece))
  const isSlug = words.length >= 3 && words.join('').length >= 12 && words.length >= pieces.length / 2
  if (isSlug) return false
  // Base64 has "-" and "_" among its letters, so its pieces are short.
  return UUID.test(text) || pieces.some(isRandomRun) || isMixedCaseNoise(pieces.join(''))
}

function isRandomRun(run: string): boolean {
  if (run.length < MIN_RANDOM_CHARS) return false
  if (/^\d+$/.test(run)) return run.length >= 24
  if (/^[\da-f]+$/i.test(run)) return true
  const turns = run.match(/\d+|\D+/g)?.length ?? 0
  const vowels = run.match(/[aeiouy]/gi)?.length ?? 0
  const letters = run.replace(/\d/g, '').length
  // Long German words have few vowels too, but hardly ever a digit or one of these letters.
  return (
    turns >= 5 ||
    (letters >= 12 && vowels < letters / 3 && /[\djx]|q(?!u)/.test(run)) ||
    isMixedCaseNoise(run)
  )
}

/** Words in camel case change between capitals, small letters and digits far less often than chance does. */
function isMixedCaseNoise(text: string): boolean {
  if (text.length < MIN_RANDOM_CHARS - 3 || !/[a-z]/.test(text) || !/[A-Z].*[A-Z].*[A-Z]/.test(text))
    return false
  const runs = text.match(/[A-Z][a-z]{2,}|[A-Z]+|[a-z]+|\d+/g) ?? []
  return runs.length >= text.length / 3
}

/** What an origin's answer allows. */
export interface Permission {
  /** No hop on the way to it said `private` or `no-store`. */
  shared: boolean
  /** It said `public`. */
  isPublic?: boolean | undefined
  freshForMs: number
}

/** Whether the answer for an address that no shared page holds may go to peers and disks. */
export function mayShare(secrecy: Secrecy, { shared, isPublic, freshForMs }: Permission): boolean {
  // Web frameworks send "public, max-age=0" with everything, so that says nothing about one page.
  const isMeantForAll = isPublic === true && freshForMs > 0
  return shared && (secrecy === 'ordinary' || (secrecy === 'doubtful' && isMeantForAll))
}

/** The pictures of such a page are secret too, however they look, since they tell what it holds. */
export function isSecretPage(page: { shared: boolean; record: PageRecord; contents: Contents }): boolean {
  return (
    !page.shared && [page.record.url, page.contents.head.url].some((url) => secrecyOf(url) !== 'ordinary')
  )
}

/**
 * What becomes of the last copy when a fetch fails.
 *
 * - `show`: it stands in, labelled with its age.
 * - `link`: the reader gets the error, with a link to it. The refusal may be a passing fault, or be meant.
 * - `retire`: the origin means it, so the page is no longer shown at its address.
 * - `hide`: the reader gets the error alone.
 */
export function fateOfLastCopy(error: unknown): 'show' | 'link' | 'retire' | 'hide' {
  if (hasCode(error, 'refused-host')) return 'hide'
  const status = error instanceof W2mError ? error.originStatus : undefined
  if (status === 410 || status === 451) return 'retire'
  if (hasCode(error, 'bot-check')) return 'show'
  return status === 401 || status === 403 || status === 404 ? 'link' : 'show'
}

/** Less than this part of the last snapshot is almost nothing. */
const ALMOST_NOTHING = 0.1

/** Whether a new snapshot looks like another page altogether, as the login page of a captive portal does. */
export function sharesAlmostNothing(next: Contents, last: Contents): boolean {
  if (next.snapshot === last.snapshot) return false
  // An error page may have the site's menus, so only the main content counts.
  const [before, after] = [mainBlocksOf(last), mainBlocksOf(next)]
  const digests = new Set(after.map(({ digest }) => digest))
  const least = ALMOST_NOTHING * bytesOf(before)
  if (bytesOf(before.filter(({ digest }) => digests.has(digest))) >= least) return false
  // One edit can move the borders of all blocks, so the same title over a like amount of text counts too.
  return last.head.title === '' || next.head.title !== last.head.title || bytesOf(after) < least
}

function mainBlocksOf({ leaves }: Contents): Contents['leaves'] {
  const main = leaves.filter(({ role }) => role === 'main')
  return main.length > 0 ? main : leaves
}

function bytesOf(blocks: Contents['leaves']): number {
  return blocks.reduce((sum, { bytes }) => sum + bytes, 0)
}

/** After this long, a page that was wholly replaced is taken to be meant. It is the default lease. */
const EARLIER_LINKED_MS = 30 * 24 * 3600_000

/** The copies that a new snapshot links to, the newest first. A second login page must not push the good copy out. */
export function earlierCopies(
  next: Contents,
  last: { record: PageRecord; contents: Contents | undefined },
  now: number,
): EarlierCopy[] {
  const { snapshot, fetchedAt, earlier = [] } = last.record
  const titleOf = (contents: Contents | undefined): string =>
    contents?.head.title.slice(0, MAX_EARLIER_TITLE_CHARS) ?? ''
  const isBack = (copy: EarlierCopy): boolean =>
    copy.snapshot === next.snapshot || (copy.title !== '' && copy.title === titleOf(next))
  const kept = earlier.filter((copy) => now - copy.replacedAt < EARLIER_LINKED_MS)
  if (snapshot === null || !last.contents || !sharesAlmostNothing(next, last.contents)) return kept
  const replaced = { snapshot, title: titleOf(last.contents), replacedAt: Math.max(now, fetchedAt) }
  const copies = [replaced, ...kept.filter((copy) => !isBack(copy))]
  // The oldest stays, since it is the one from before the trouble began.
  return copies.length > MAX_EARLIER_COPIES ? copies.toSpliced(-2, 1) : copies
}
