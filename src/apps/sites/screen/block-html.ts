import { escapeValue, unescapeCanonical } from '../../../model/block/allow-list.ts'
import { type Rewrite, renderBlock } from '../../../render/block.ts'

/** Rendered HTML has a canonical form, in which this finds exactly the tags. */
const TAGS = /<(\/?)(?:a|button|label)[ >]|<img [^>]*?(?<= )src="([^"]*)"[^>]*>/g

export interface SiteRewrite extends Rewrite {
  /** Where a picture that `image` scaled down can be seen at its own size. Takes the address that `image` gave. */
  fullSizeOf(src: string): string | undefined
}

/** A block as a site shows it. A tap on a picture that leads nowhere else opens it at its own size. */
export function blockHtml(block: string, rewrite: SiteRewrite): string {
  let depth = 0
  return renderBlock(block, rewrite).replace(TAGS, (tag, slash: string, src: string | undefined) => {
    if (src === undefined) depth += slash === '' ? 1 : -1
    const full = src !== undefined && depth === 0 ? rewrite.fullSizeOf(unescapeCanonical(src)) : undefined
    return full === undefined ? tag : `<a href="${escapeValue(full)}">${tag}</a>`
  })
}
