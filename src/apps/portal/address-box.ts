import type { Words } from '../../i18n/words.ts'
import { parseAddress } from '../../model/address.ts'
import { hasCode } from '../../model/errors.ts'
import { type Content, type Html, html } from '../../render/html.ts'
import { type ImageChoice, pathOf } from './links.ts'

/** Names that no registry lists, but that schools and ships give to their own servers. */
const LOCAL_NAME = /(?:^|\.)(?:localhost|local|lan|home|internal|intranet|corp|test|example|invalid)$/

/**
 * One box for an address or words. It asks `/read`, so an address costs no redirect. It is not
 * `type="url"`, which refuses words, and an address without a scheme.
 */
export function addressBox(words: Words, typed = '', more?: Content): Html {
  return html`<form action="/read">
      <p><label>${words.say('home.box')}<br>
        <input name="url" value="${typed}" dir="auto" placeholder="example.com" autocapitalize="off" autocorrect="off" spellcheck="false" required style="width:100%;padding:.5em">
      </label></p>
      <input type="hidden" name="or" value="search">
      ${more}<p><input type="submit" value="${words.say('home.go')}" style="width:100%;padding:.5em"></p>
    </form>`
}

export function searchPath(typed: string, images: ImageChoice | undefined): string {
  return pathOf('/search', { q: typed.trim(), images })
}

/**
 * Whether what was typed is words to search for. `os.path.join` is, since "join" ends no domain name.
 * `setup.py` could be a site in Paraguay, so it is tried as one, and its error page offers the search.
 */
export async function isSearch(typed: string): Promise<boolean> {
  const text = typed.normalize('NFKC').trim()
  if (text === '' || /^\W*(?:https?\b\s*[:/]\s*[/\\]|[a-z]+:\/\/)/i.test(text)) return false
  // Spaces beside a dot are a slip of a phone's keyboard. Any others before a path part words.
  const host = text.replace(/\/.*/s, '').replace(/\s+/g, ' ')
  if (host.replace(/ ?([.。]) ?/g, '$1').includes(' ')) return true
  let url: URL
  try {
    url = new URL(parseAddress(typed).url)
  } catch (error) {
    return hasCode(error, 'bad-url')
  }
  const name = url.hostname.replace(/\.$/, '')
  // A URL parser takes "3.14" for an IP address too.
  if (/^[\d.]+$/.test(name)) return !text.includes(name)
  if (name.startsWith('[') || (url.port !== '' && /[a-z]/.test(name)) || LOCAL_NAME.test(name)) return false
  const { parse } = await import('tldts')
  return parse(name).isIcann !== true
}
