import type { Element } from '../parse/tree.ts'

const PROTECTED_PATH = '/cdn-cgi/l/email-protection'

/** Cloudflare writes an address in hexadecimal, each byte combined by XOR with the first. */
function decode(hex: string | undefined): string | undefined {
  if (hex === undefined || !/^(?:[\da-f]{2}){4,500}$/i.test(hex)) return undefined
  const bytes = Buffer.from(hex, 'hex')
  return Buffer.from(bytes.subarray(1).map((byte) => byte ^ (bytes[0] as number))).toString()
}

/** The address that a script would put in place of an element's text. */
export const encodedEmail = (element: Element): string | undefined =>
  decode(element.attribute('data-cfemail'))

/** A link's `href`, as it is once a script has decoded the e-mail address in it. */
export function plainHref(link: Element): string | undefined {
  const href = link.attribute('href')
  if (!href?.includes(PROTECTED_PATH)) return href
  const address = decode(href.split('#')[1]) ?? encodedEmail(link)
  return address === undefined ? href : `mailto:${address}`
}
