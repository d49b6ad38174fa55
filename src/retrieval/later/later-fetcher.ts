import { referencesOf } from '../../ingest/references.ts'
import { type ErrorCode, hasCode, W2mError } from '../../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import { keyOf } from '../../model/record.ts'
import type { Contents } from '../../model/snapshot/contents.ts'
import { imageVariant, variantName } from '../../model/variant.ts'
import { unlessAborted } from '../../model/waiting.ts'
import type { Origins } from '../../origin/origins.ts'
import type { Trust } from '../../p2p/membership/trust.ts'
import type { PageCopy } from '../../replication/page-copy.ts'
import type { LaterRequest, LaterStore } from '../../storage/later/later-store.ts'
import type { MemoryCache } from '../../storage/memory-cache.ts'
import type { SecretAddresses } from '../secret-addresses.ts'
import { controlAddressOf, isCaptive, type Outcome } from './captive-portal.ts'
import type { LaterCopies } from './later-copies.ts'

const MAX_KEPT_BYTES = 200_000_000
const MAX_REQUEST_BYTES = 8_000_000
const MAX_PAGES = 20
const MAX_PICTURES = 100
/** What a row costs in the store beside its body. */
const ROW_BYTES = 400

/** What most phones are shown. Other widths and formats are made from it. */
const PICTURE = variantName(imageVariant(360, 'webp'))

/** The site was not heard from, so the link may be the cause. */
export const LINK_FAULTS: ErrorCode[] = [
  'origin-unreachable',
  'origin-timeout',
  'no-fetcher',
  'peer-unreachable',
]

/** These may pass. A captive portal's DNS gives a private address for every name, which is `refused-address`. */
const PASSING_FAULTS: ErrorCode[] = [
  ...LINK_FAULTS,
  ...(['origin-busy', 'refused-address', 'wrong-clock', 'overloaded', 'quota-exceeded'] as const),
  ...(['rate-limited', 'declined', 'bad-message', 'store-failed'] as const),
]

/** An answer came, and is not kept. */
export class Refusal extends Error {
  constructor(readonly code: 'captive' | 'no-store' | 'file') {
    super(code)
  }
}

export function mayPass(error: unknown): boolean {
  if (error instanceof Refusal) return error.code === 'captive'
  if (hasCode(error, 'origin-error')) return (error.originStatus ?? 0) >= 500 || error.originStatus === 408
  return hasCode(error, ...PASSING_FAULTS)
}

type WholeCopy = PageCopy & { contents: Contents }

/**
 * Fetches and pins what one request wants. It goes the way of secret addresses, by this node's uplink or a
 * peer's: that way passes every cache, and leaves nothing behind if the answer is a captive portal's.
 */
export class LaterFetcher {
  readonly #limitBytes: number
  /** A captive portal may hold this node's link and not a peer's, or the other way round, so they take turns. */
  #prefersPeer = false

  /** `signal` aborts when the node stops. */
  constructor(
    private readonly later: LaterStore,
    private readonly copies: LaterCopies,
    private readonly secrets: SecretAddresses,
    private readonly memory: MemoryCache,
    private readonly origins: Origins,
    private readonly trust: Trust,
    storeBytes: number,
    private readonly signal: AbortSignal,
  ) {
    this.#limitBytes = Math.min(MAX_KEPT_BYTES, storeBytes / 4 || MAX_KEPT_BYTES)
  }

  /** Keeps the page itself, or throws the reason why not. */
  async fetchPage(request: LaterRequest): Promise<void> {
    const { url, fallback } = request
    const copy =
      this.#cameFor(request, url, '') ??
      (fallback && this.#cameFor(request, fallback, '')) ??
      (await this.#page(url).catch((error) => {
        if (fallback === null || !hasCode(error, ...LINK_FAULTS)) throw error
        return this.#page(fallback)
      }))
    this.#keep(request, copy)
  }

  /** Keeps its following pages, and then the pictures of all. If some could not be had for now, it throws last. */
  async fetchRest(request: LaterRequest): Promise<void> {
    const kept = this.later.copiesOf(request.ticket)
    const held = new Map(kept.map((copy) => [keyOf(copy), copy]))
    let room = Math.min(MAX_REQUEST_BYTES, this.#limitBytes / 2)
    for (const { bytes } of kept) room -= bytes
    const faults = new Map<string, unknown>()

    const add = async (address: string, variant: string): Promise<PageCopy | undefined> => {
      let host = ''
      try {
        const url = parsePageUrl(address)
        host = new URL(url).host
        const known = held.get(keyOf({ url, variant }))
        if (known) return variant === '' ? this.copies.open(known) : undefined
        if (room <= 0 || faults.has(host) || this.later.get(request.ticket)?.state !== 'partial')
          return undefined
        const copy =
          this.#cameFor(request, url, variant) ??
          (variant === '' ? await this.#page(url) : await this.#picture(url))
        room -= bytesOf(copy)
        if (room >= 0) this.#keep(request, copy)
        return copy
      } catch (error) {
        this.signal.throwIfAborted()
        if (hasCode(error, 'store-full')) room = 0
        // One picture's error must not keep the others of its host from being tried. A dead host is asked once.
        if (mayPass(error)) faults.set(hasCode(error, 'origin-error', 'origin-busy') ? address : host, error)
        return undefined
      }
    }

    const pictures = new Set<string>()
    const pages = new Set<string>()
    for (let page = kept[0] && this.copies.open(kept[0]); page?.contents; ) {
      const { snapshot, head } = page.contents
      for (const url of referencesOf({ id: snapshot, rows: page.rows }).pictures) pictures.add(url)
      pages.add(page.record.url)
      const next = head.next?.replace(/#.*/s, '')
      const follows = next?.startsWith(`${new URL(head.url).origin}/`) && !pages.has(next)
      page = next && follows && pages.size < MAX_PAGES ? await add(next, '') : undefined
    }
    for (const url of [...pictures].slice(0, MAX_PICTURES)) await add(url, PICTURE)
    for (const fault of faults.values()) throw fault
  }

  /** A copy that came for another reader after this one asked. A whole class may ask for one page. */
  #cameFor({ askedAt }: LaterRequest, url: PageUrl, variant: string): WholeCopy | undefined {
    const kept = this.later.copyAt(url, variant)
    const copy = kept && this.copies.open(kept)
    return copy && copy.record.fetchedAt >= askedAt ? (copy as WholeCopy) : undefined
  }

  async #page(url: PageUrl): Promise<WholeCopy> {
    const prefersPeer = this.#prefersPeer
    // Someone may log in, or the session may run out, between two requests. So the control comes on both sides.
    const before = await this.#control(url)
    const answer = await this.#ask(url, '')
    if (hasCode(answer, ...LINK_FAULTS)) throw answer
    if (before && (isCaptive(answer, before) || isCaptive(answer, (await this.#control(url)) as Outcome))) {
      this.#prefersPeer = !prefersPeer
      throw answer instanceof W2mError && mayPass(answer) ? answer : new Refusal('captive')
    }
    const copy = storable(answer)
    if (copy.contents.head.kind !== 'page') throw new Refusal('file')
    return copy
  }

  async #picture(url: PageUrl): Promise<WholeCopy> {
    const answer = await this.#ask(url, PICTURE)
    // A login page in a picture's place is no picture, but the picture may still come.
    const control = hasCode(answer, 'bad-image') ? await this.#control(url) : undefined
    if (control && !(control instanceof W2mError) && isCaptive(await this.#ask(url, ''), control))
      throw new Refusal('captive')
    return storable(answer)
  }

  async #control(url: PageUrl): Promise<Outcome | undefined> {
    const address = controlAddressOf(url)
    const outcome = address && (await this.#ask(address, ''))
    if (hasCode(outcome, ...LINK_FAULTS)) throw outcome
    return outcome
  }

  async #ask(url: PageUrl, variant: string): Promise<Outcome> {
    this.signal.throwIfAborted()
    try {
      this.origins.checkHost(url)
      const query = { url, variant, signers: this.trust.signers(), secrecy: 'secret' } as const
      const copy = await unlessAborted(
        this.secrets.fetch(query, { isPublic: true, prefersPeer: this.#prefersPeer }),
        this.signal,
      )
      this.origins.checkHost(copy.contents?.head.url ?? url)
      return copy
    } catch (error) {
      this.signal.throwIfAborted()
      if (error instanceof W2mError) return error
      throw error
    }
  }

  #keep({ ticket }: LaterRequest, copy: WholeCopy): void {
    const { record, rows, contents } = copy
    const bytes = bytesOf(copy)
    if (bytes > this.#limitBytes) throw new W2mError('store-full', 'the page is too large to keep for later')
    // Another reader's copy takes no more room.
    const added = this.later.copiesWith(contents.snapshot).length > 0 ? 0 : bytes
    while (this.later.bytes() + added > this.#limitBytes && this.later.evict('bytes', ticket));
    this.later.keep(ticket, record, contents.head.url, { id: contents.snapshot, rows }, bytes)
    // The cache may still hold a login page at this address.
    this.memory.see(record)
  }
}

function storable(answer: Outcome): WholeCopy {
  if (answer instanceof W2mError) throw answer
  if (!answer.isStorable) throw new Refusal('no-store')
  return answer as WholeCopy
}

function bytesOf({ rows }: PageCopy): number {
  return rows.reduce((sum, { body }) => sum + body.length + ROW_BYTES, 0)
}
