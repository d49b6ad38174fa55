import { createHmac } from 'node:crypto'
import type { Identity } from '../../network/identity.ts'

/**
 * Opens the private part of the status. Coming from the identity, it needs no file of its own, and only
 * someone who can read the data folder can work it out.
 */
export function statusKeyOf({ privateKey }: Identity): string {
  return createHmac('sha256', privateKey.raw).update('w2m-status-key:1').digest('hex').slice(0, 32)
}
