import { createHmac, hash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import type { Identity } from '../../../p2p/membership/identity.ts'

/**
 * Opens the private part of the status. Coming from the identity, it needs no file of its own, and only
 * someone who can read the data folder can work it out.
 */
export function statusKeyOf({ privateKey }: Identity): string {
  return createHmac('sha256', privateKey.raw).update('w2m-status-key:1').digest('hex').slice(0, 32)
}

/** Whether a request is for the status, and holds the key. */
export function showsStatusKey({ url = '' }: IncomingMessage, key: string): boolean {
  const given = /^(?:\/api)?\/status\?(?:.*&)?key=(\w+)/.exec(url)?.[1] ?? ''
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', key, 'buffer'))
}
