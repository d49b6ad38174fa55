import type { PageFacts } from '../client/types.ts'
import { W2mError } from '../model/errors.ts'
import { parsePageUrl } from '../model/page-url.ts'
import { contentsOf } from '../model/snapshot/contents.ts'
import type { Role } from '../model/snapshot/outline.ts'
import { type Adapted, adaptPage } from './adapt.ts'
import { checkPageInput } from './page-input.ts'

export interface AdaptOptions {
  /** The page's address, against which its links are resolved. */
  url: string
  /** The `Content-Type` header, with its charset. Without it, both are told from the bytes. */
  contentType?: string | undefined
}

export interface AdaptedPage extends PageFacts {
  /** Why the page has nothing to read. */
  notice?: 'bot-check' | 'needs-script'
  /** In the page's order. */
  blocks: Array<{ id: string; role: Role; label: string; html: string }>
}

/**
 * Splits a page into clean blocks, on the calling thread and with no network. A node gives the same
 * snapshot for the same bytes.
 *
 * @example const { title, blocks } = await adapt(await readFile('page.html'), { url: 'https://example.com/a' })
 */
export async function adapt(
  input: Uint8Array | ArrayBuffer | string,
  options: AdaptOptions,
): Promise<AdaptedPage> {
  const source = input instanceof ArrayBuffer ? new Uint8Array(input) : input
  if (typeof source !== 'string' && !ArrayBuffer.isView(source)) {
    throw new W2mError('bad-request', 'adapt takes a page as bytes or as a string')
  }
  if (options?.url == null) throw new W2mError('bad-url', "adapt needs the page's address: pass { url }")
  // `headers.get` gives null for a header that is absent.
  const contentType = options.contentType ?? undefined
  checkPageInput(source, contentType)
  return describePage(adaptPage(source, { url: parsePageUrl(String(options.url)), contentType }))
}

/** A snapshot in the form that the library and `adapt --format json` give. */
export function describePage({ snapshot, notice }: Adapted): AdaptedPage {
  const { head, leaves } = contentsOf(snapshot)
  const { url, title, language, direction, author, date, next } = head
  const bodies = new Map(snapshot.rows.map(({ id, body }) => [id, body]))
  const utf8 = new TextDecoder('utf-8', { ignoreBOM: true })
  return {
    ...{ url, snapshot: snapshot.id, title, language, direction },
    ...(author && { author }),
    ...(date && { date }),
    ...(next && { next }),
    ...(notice && { notice }),
    blocks: leaves.map(({ id, role, label }) => ({ id, role, label, html: utf8.decode(bodies.get(id)) })),
  }
}
