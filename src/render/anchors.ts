import { unescape as percentDecode } from 'node:querystring'
import { unescapeCanonical } from '../model/block/allow-list.ts'

/** Tells whether a fragment names an element of this block. As in a browser, it is tried raw, then decoded. */
export function holdsAnchor(block: string): (fragment: string) => boolean {
  let ids: Set<string> | undefined
  return (fragment) => {
    ids ??= valuesOf(block, /<[a-z][^<>]*? id="([^"<>]*)"/g)
    return ids.has(fragment) || ids.has(percentDecode(fragment))
  }
}

/** The addresses that a block links to, in order, each once. */
export function linksOf(block: string): string[] {
  return [...valuesOf(block, /<a(?: [^<>]*?)? href="([^"<>]*)"/g)]
}

/** The addresses of the pictures that a block shows, in order, each once. */
export function picturesOf(block: string): string[] {
  return [...valuesOf(block, /<img(?: [^<>]*?)? src="([^"<>]*)"/g)]
}

/** Whether a block links to this address, or shows the picture that is there. */
export function holdsAddress(block: string, url: string): boolean {
  const addresses = valuesOf(block, /<(?:a|img)(?: [^<>]*?)? (?:href|src)="([^"<>#]*)/g)
  return addresses.has(url)
}

function valuesOf(block: string, pattern: RegExp): Set<string> {
  return new Set(Array.from(block.matchAll(pattern), ([, value = '']) => unescapeCanonical(value)))
}
