import type { PageFacts } from '../client/types.ts'
import { type Adapted, adaptPage } from '../engine/adapt.ts'
import { checkPageInput } from '../engine/page-input.ts'
import { englishLabelOf } from '../i18n/labels.ts'
import { W2mError } from '../model/errors.ts'
import { parsePageUrl } from '../model/page-url.ts'
import { contentsOf } from '../model/snapshot/contents.ts'
import type { Problem, Role } from '../model/snapshot/outline.ts'
import { extract, seal } from './convert.ts'
import { file } from './formats/file.ts'
import { formatOf } from './formats/index.ts'
import { page } from './formats/page.ts'
import { checkReadable } from './problems.ts'

export interface AdaptOptions {
  /** The page's address, against which its links are resolved. */
  url: string
  /** The `Content-Type` header, with its charset. Without it, both are told from the bytes. */
  contentType?: string | undefined
}

export interface AdaptedPage extends PageFacts {
  /** Why the page has nothing to read. */
  notice?: 'bot-check' | 'needs-script'
  /** The feed that the page names. */
  feed?: string
  /** Why only a part of a PDF or a feed was read. */
  problem?: Problem
  /** In the page's order. */
  blocks: Array<{ id: string; role: Role; label: string; html: string }>
}

/**
 * Splits a page, a feed or a PDF into clean blocks, with no network. All but a PDF are read on the calling
 * thread. A node gives the same snapshot for the same bytes.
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
  const url = parsePageUrl(String(options.url))
  // The byte order mark overrules whatever charset a feed that is already decoded declares.
  const bytes = typeof source === 'string' ? Buffer.from(`\ufeff${source}`) : source
  const resource = { url, contentType, bytes }
  const isPage = [page, file].includes(formatOf(resource))
  checkPageInput(source, isPage ? contentType : undefined)
  if (isPage) return describePage(adaptPage(source, { url, contentType }))
  const extracted = await extract(resource)
  checkReadable(extracted.head, url)
  return describePage(seal(extracted))
}

/** A snapshot in the form that the library and `adapt --format json` give. */
export function describePage({ snapshot, notice }: Adapted): AdaptedPage {
  const { head, leaves } = contentsOf(snapshot)
  const { url, title, language, direction, author, date, next, feed, problem } = head
  const bodies = new Map(snapshot.rows.map(({ id, body }) => [id, body]))
  const utf8 = new TextDecoder('utf-8', { ignoreBOM: true })
  return {
    ...{ url, snapshot: snapshot.id, title, language, direction },
    ...(author && { author }),
    ...(date && { date }),
    ...(next && { next }),
    ...(feed && { feed }),
    ...(problem && { problem }),
    ...(notice && { notice }),
    blocks: leaves.map((leaf) => ({
      id: leaf.id,
      role: leaf.role,
      label: englishLabelOf(leaf),
      html: utf8.decode(bodies.get(leaf.id)),
    })),
  }
}
