import { W2mError } from './errors.ts'
import { MAX_URL_BYTES, type PageUrl, parsePageUrl } from './page-url.ts'

/** What a reader meant by the text in the address box. */
export interface Address {
  url: PageUrl
  /** Where no scheme was typed: the http address to try if the https one does not answer. */
  fallback: PageUrl | undefined
  /** Without its `#`, percent-encoded. */
  fragment: string
}

/** Copying from a message brings these along: soft hyphens, zero-width spaces and direction marks. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g
const WRAPPED = /^[<"'“‘「](.*)[>"'”’」]$/s
const WEB_SCHEME = /^(https?)\s*(?::\s*[/\\]+|:(?!\d)|\/\/)\s*/i
/** `host:port` is no scheme. */
const OTHER_SCHEME = /^[a-z][a-z\d+-]*:(?!\s*\d+\s*(?:[/?#]|$))/i

/** Takes an address as people type and paste it: bare, spaced, in quotes, or in full-width characters. */
export function parseAddress(typed: string): Address {
  if (typed.length > 2 * MAX_URL_BYTES) return addressOf(typed)
  let text = typed.replace(INVISIBLE, '').trim().replace(WRAPPED, '$1').trim()
  if (text === '') throw new W2mError('bad-url', 'type the address of a page, such as example.com')
  // A path may well hold full-width characters. They are folded only if the slashes before it are such too.
  if (/^(?:https?:\/\/)?[^/?]*[／：]/i.test(text)) text = text.normalize('NFKC')

  const scheme = WEB_SCHEME.exec(text)
  if (scheme === null && OTHER_SCHEME.test(text)) return addressOf(text)
  const rest = scheme === null ? text.replace(/^\/\//, '') : text.slice(scheme[0].length)
  const end = rest.search(/[/\\?#]|$/)
  const host = rest
    .slice(0, end)
    .split(/([.。．:])/)
    .map((part) => part.trim())
    .join('')
  const address = host + rest.slice(end)
  if (scheme !== null) return addressOf(`${scheme[1]}://${address}`)

  const isHost = !/\s/.test(host) && (/[.。．:]/.test(host) || host.toLowerCase() === 'localhost')
  if (!isHost || !isUrl(`http://${address}`)) {
    const cause = `"${text.slice(0, 200)}" is not a web address; type one such as example.com`
    throw new W2mError('bad-url', cause)
  }
  const plain = addressOf(`http://${address}`)
  return host.endsWith(':80') ? plain : { ...addressOf(`https://${address}`), fallback: plain.url }
}

/** The reader page runs this too, and `URL.canParse` is too new for old phones. */
function isUrl(text: string): boolean {
  try {
    return Boolean(new URL(text))
  } catch {
    return false
  }
}

function addressOf(text: string): Address {
  return { url: parsePageUrl(text), fallback: undefined, fragment: new URL(text).hash.slice(1) }
}
