import { createHmac } from 'node:crypto'
import type { Site } from '../site-file/site.ts'

/** What a node makes a site's picture keys from. It outlasts edits of the site file, as open pages do. */
export function imageSecretOf(site: Site, nodeSecret: Uint8Array): string {
  return createHmac('sha256', site.secret ?? nodeSecret)
    .update(`pictures of ${site.origin}`)
    .digest('base64url')
}

/** Shows that a page of the site named this picture. */
export function imageKey(secret: string, address: string): string {
  return createHmac('sha256', secret).update(address).digest('base64url').slice(0, 12)
}
