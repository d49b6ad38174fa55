import ipaddr from 'ipaddr.js'
import { ENGINE_VERSION } from '../../../engine/version.ts'
import { digestOf } from '../../../model/snapshot/digest.ts'
import type { OriginHeaders } from '../../../origin/headers.ts'
import type { RequestHeaders } from '../../../origin/request.ts'

/** Origins that take a key in a header of their own seldom name it in `Vary`. */
const CREDENTIAL_HEADER = /auth|credential|key|passw|secret|session|token/

/** What chooses among the answers that are stored for one address. */
export interface Selector {
  /** As the origin gets them. */
  readonly headers: RequestHeaders
  /** The visitor's. */
  readonly address: string
  /** Whatever else makes two answers differ, such as a picture's size. */
  readonly form: string
}

/** The headers that chose an answer. Gives nothing for `Vary: *`, which no later request matches. */
export function varyOf({ vary = '' }: OriginHeaders): string[] | undefined {
  const names: string[] = vary.toLowerCase().match(/[^\s,]+/g) ?? []
  // The cache asks for one coding, and decodes for a visitor who does not take it.
  return names.includes('*') ? undefined : names.filter((name) => name !== 'accept-encoding')
}

/**
 * Equal for two requests that may have the same answer: RFC 9111 section 4.1. It is a digest, so that no
 * visitor's header is stored or reaches a peer.
 *
 * Origins show some pages only to their own machine or network, and say nothing of that. So an answer
 * that is not public stays within the kind of network that it was fetched for.
 */
export function variantOf({ headers, address, form }: Selector, vary: string[], isPublic: boolean): string {
  const names = [...vary, ...Object.keys(headers).filter(isCredentialHeader)]
  const values = names
    .sort()
    .map((name) => [name, Object.hasOwn(headers, name) ? normalised(name, headers[name]) : null])
  // Another engine makes other pages of the same bytes.
  return digestOf(JSON.stringify([ENGINE_VERSION, form, isPublic || networkOf(address), values]))
}

/** Browsers spell one list of languages in several ways. */
function normalised(name: string, value: RequestHeaders[string]): RequestHeaders[string] {
  return name === 'accept-language' ? String(value).toLowerCase().replace(/\s+/g, '') : value
}

export function isCredentialHeader(name: string): boolean {
  return CREDENTIAL_HEADER.test(name)
}

export function networkOf(address: string): string {
  return address === '127.0.0.1' || address === '::1' ? 'this machine' : ipaddr.parse(address).range()
}
