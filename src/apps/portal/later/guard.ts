import { createHmac, hash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import type { Visit } from '../../../http/handler.ts'
import { clientKeyOf } from '../../../http/visit.ts'
import type { Identity } from '../../../p2p/membership/identity.ts'

/** Tells the portal's own forms, and programs, from a form on another site's page. It needs no cookie. */
export class FormGuard {
  constructor(private readonly identity: Identity) {}

  /** Stands for the reader's network address on disk. */
  clientOf(visit: Visit): string {
    return this.#sign('client', visit)
  }

  /** It is bound to the reader's address, so another site cannot fetch one for them. */
  tokenFor(visit: Visit): string {
    return this.#sign('token', visit)
  }

  allows({ headers }: IncomingMessage, visit: Visit, token: string): boolean {
    const { origin, referer, host, 'sec-fetch-site': site } = headers
    const isOwn = (url: string): boolean => URL.parse(url)?.host === host?.toLowerCase()
    // This is sent only over https and to loopback.
    if (site !== undefined && site !== 'none') return site === 'same-origin'
    if (origin !== undefined && origin !== 'null') return isOwn(origin)
    // A program, or a browser too old for either header, which may still name the page that posts.
    if (origin === undefined && site === undefined) return referer === undefined || isOwn(referer)
    // The portal's pages send no referrer, so their `Origin` is "null". Any page can have the same.
    return timingSafeEqual(hash('sha256', token, 'buffer'), hash('sha256', this.tokenFor(visit), 'buffer'))
  }

  #sign(purpose: string, { address }: Visit): string {
    const text = `w2m-later-${purpose}:1:${clientKeyOf(address)}`
    return createHmac('sha256', this.identity.privateKey.raw).update(text).digest('base64url').slice(0, 22)
  }
}
