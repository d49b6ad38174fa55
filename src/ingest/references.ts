import { contentsOf } from '../model/snapshot/contents.ts'
import type { Snapshot } from '../model/snapshot/snapshot.ts'
import { linksOf, picturesOf } from '../render/anchors.ts'

/** Web addresses without fragments, each once. */
export interface References {
  links: string[]
  pictures: string[]
}

export function referencesOf(snapshot: Snapshot): References {
  const { head, outlines } = contentsOf(snapshot)
  const blocks = head.kind === 'page' ? snapshot.rows.filter(({ id }) => !outlines.has(id)) : []
  const html = Buffer.concat(blocks.map(({ body }) => body)).toString()
  return {
    links: webAddresses([...linksOf(html), head.next ?? '']),
    pictures: webAddresses(picturesOf(html)),
  }
}

function webAddresses(urls: string[]): string[] {
  return [...new Set(urls.filter((url) => /^https?:/.test(url)).map((url) => url.replace(/#.*/s, '')))]
}
