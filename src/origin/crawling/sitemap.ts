import { gunzipSync } from 'node:zlib'
import { decodeXML } from 'entities'
import { W2mError } from '../../model/errors.ts'

/** The Sitemaps protocol's limit, which holds after decompression. */
export const MAX_SITEMAP_BYTES = 52_428_800

const ROOT = /<(\w{1,20}:|)(urlset|sitemapindex)[\s>]/

/** An index names `sitemaps`, and any other has `listed` pages. */
export interface Sitemap {
  listed?: string[]
  sitemaps?: string[]
}

export function isSitemap(body: Uint8Array): boolean {
  return ROOT.test(new TextDecoder().decode(body.subarray(0, 2048)))
}

/** Reads a sitemap or an index of sitemaps: XML or one address a line, gzipped or not. */
export function readSitemap(body: Uint8Array): Sitemap {
  const text = new TextDecoder().decode(body[0] === 0x1f && body[1] === 0x8b ? unzip(body) : body)
  const [, prefix, root] = ROOT.exec(text) ?? []
  if (root === undefined) {
    const lines = Array.from(text.matchAll(/^[ \t]{0,20}(https?:\/\/\S+)/gm), ([, url = '']) => url)
    if (lines.length > 0 && !text.includes('<')) return { listed: lines }
    throw new W2mError('origin-error', 'it is not a sitemap')
  }
  // With the root's own prefix only, so that `image:loc` is left out.
  const locations = text.matchAll(new RegExp(`<${prefix}loc>\\s*(?:<!\\[CDATA\\[([^<\\]]*)|([^<]*))`, 'g'))
  const urls = Array.from(locations, ([, raw, escaped = '']) => (raw ?? decodeXML(escaped)).trim())
  return root === 'urlset' ? { listed: urls } : { sitemaps: urls }
}

function unzip(body: Uint8Array): Uint8Array {
  try {
    return gunzipSync(body, { maxOutputLength: MAX_SITEMAP_BYTES })
  } catch (cause) {
    throw new W2mError('too-large', 'the sitemap is damaged, or larger than the limit of 50 MiB', { cause })
  }
}
