import { KEPT_KINDS } from '../../../model/collection/entry.ts'
import type { PageUrl } from '../../../model/page-url.ts'
import { linksOf, picturesOf } from '../../../render/anchors.ts'
import { splitFragment } from '../links.ts'
import type { ShownPage } from './kept-page.ts'

/** An archive that names no site gets a host under `.invalid` (RFC 6761), where the live web has nothing. */
export function hasOrigin(url: string): boolean {
  return !/^https?:\/\/[^/]*\.invalid[:/]/.test(url)
}

/** The addresses in a block that its collection does not have. None for a page of the live web. */
export async function outsideOf(
  { kept, record }: ShownPage,
  block: string,
): Promise<Set<string> | undefined> {
  if (kept === undefined) return undefined
  const { collection } = kept
  const addressesOf = (hrefs: string[]): PageUrl[] =>
    [...new Set(hrefs.map((href) => splitFragment(href)[0]))].filter((url) =>
      /^https?:\/\//.test(url),
    ) as PageUrl[]
  if (!collection.isHeld) {
    // Asking the peer would cost a round trip for each link, so the host decides. A start may be a feed of other hosts.
    const origin = `${new URL(record.url).origin}/`
    const links = record.url === collection.root.start ? [] : addressesOf(linksOf(block))
    const pictures = new Set(picturesOf(block))
    return new Set(links.filter((url) => !url.startsWith(origin) && !pictures.has(url)))
  }
  const outside = new Set<string>()
  for (const url of addressesOf([...linksOf(block), ...picturesOf(block)]))
    if (!(await collection.lookUp(url, KEPT_KINDS))) outside.add(url)
  return outside
}
