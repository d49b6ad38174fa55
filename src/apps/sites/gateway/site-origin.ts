import { MAX_IMAGE_BYTES } from '../../../engine/image/image-source.ts'
import { hasCode, W2mError } from '../../../model/errors.ts'
import { timeoutError } from '../../../origin/faults.ts'
import { MAX_PAGE_BYTES } from '../../../origin/limits.ts'
import { decodeBody, type Opened, type OpenOptions, type Origins } from '../../../origin/origins.ts'
import type { RequestHeaders } from '../../../origin/request.ts'
import { Addresses } from '../addresses.ts'
import { isOwn, nameOf, type Site } from '../site-file/site.ts'
import { anonymousHeaders } from './headers.ts'
import { kindOf, redirectOf } from './origin-answer.ts'

/** Another host has no say in anything else on the site's domain, such as its cookies. */
const PICTURE_HEADERS =
  /^(?:content-(?:type|length|encoding)|cache-control|pragma|expires|date|age|etag|last-modified|vary)$/

/** These end a request before it has a connection. */
const CONNECT_FAULT = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/

/** Whether it is certain that a request which failed so never reached the origin. */
export function wasNeverSent(error: unknown): boolean {
  if (!(error instanceof W2mError)) return false
  const { code = '', syscall } = (error.cause ?? {}) as NodeJS.ErrnoException
  const isUnconnected = syscall === 'connect' || CONNECT_FAULT.test(code)
  return isUnconnected || hasCode(error, 'refused-host', 'no-fetcher', 'quota-exceeded')
}

/** One site's outgoing requests. */
export class SiteOrigin {
  constructor(
    private readonly origins: Origins,
    private readonly site: Site,
    private readonly timeoutSeconds: number,
  ) {}

  /** Whether `--deny-host` rules the address out, stored copies included. */
  denies(url: string): boolean {
    return this.origins.denies(url)
  }

  /** Asks for one of the site's own addresses. Redirects are the visitor's to follow. */
  async request(url: string, options: OpenOptions): Promise<Opened> {
    const answer = await this.origins.open(url, { ...options, redirect: 'manual', ownOrigin: url })
    const location = redirectOf(answer)
    const isRepeatable = options.body === undefined && /^(?:GET|HEAD)$/.test(options.method ?? 'GET')
    if (location === undefined || !isRepeatable || !this.#isTwin(url, location)) return answer
    const hasSecrets = (options.headers?.cookie ?? options.headers?.authorization) !== undefined
    // What a visitor entrusted to an https origin must not go out in the clear.
    if (hasSecrets && url.startsWith('https:') && location.startsWith('http:')) return answer
    // From http to https, say. The visitor has one address for both, and would be sent round for ever.
    answer.body.destroy()
    const isNamed = isOwn(this.site, location) || new URL(location).hostname === new URL(url).hostname
    const second = await this.origins.open(location, {
      ...options,
      redirect: 'manual',
      ownOrigin: isNamed ? location : url,
    })
    const cookies = [answer, second].flatMap(({ headers }) => headers['set-cookie'] ?? [])
    return cookies.length === 0
      ? second
      : { ...second, headers: { ...second.headers, 'set-cookie': cookies } }
  }

  /** Asks another host, such as a content network, for a picture. This must pass the address guard. */
  async requestPicture(url: string, validators: RequestHeaders): Promise<Opened> {
    const headers = { ...anonymousHeaders(this.site), accept: 'image/*', referer: `${this.site.origin}/` }
    const answer = await this.origins.open(url, { headers: { ...headers, ...validators } })
    const kept = Object.entries(answer.headers).filter(([name]) => PICTURE_HEADERS.test(name))
    if (kindOf(answer) === 'image' || answer.status === 304)
      return { ...answer, headers: Object.fromEntries(kept) }
    answer.body.destroy()
    throw new W2mError('bad-image', 'it is not a picture that can be scaled')
  }

  /** Reads and decodes the body of a page or an image. `sourceBytes` is its size on the wire. */
  async read(answer: Opened): Promise<{ bytes: Buffer; sourceBytes: number }> {
    let sourceBytes = 0
    async function* counted(): AsyncGenerator<Buffer> {
      for await (const chunk of answer.body) {
        sourceBytes += chunk.length
        yield chunk
      }
    }
    // A stream is ended only by silence, and an origin that drips a page would hold its readers for ever.
    const expire = (): void =>
      void answer.body.destroy(timeoutError(new URL(answer.url).host, this.timeoutSeconds))
    const timer = setTimeout(expire, this.timeoutSeconds * 1000)
    try {
      const maxBytes = kindOf(answer) === 'image' ? MAX_IMAGE_BYTES : MAX_PAGE_BYTES
      const bytes = await decodeBody(counted(), answer.headers['content-encoding'], maxBytes)
      return { bytes, sourceBytes }
    } finally {
      clearTimeout(timer)
    }
  }

  #isTwin(url: string, location: string): boolean {
    const addresses = new Addresses(this.site, { scheme: 'http', domain: nameOf(this.site), port: '' })
    return (
      new URL(location).origin !== new URL(url).origin &&
      addresses.toMobile(location) === addresses.toMobile(url)
    )
  }
}
