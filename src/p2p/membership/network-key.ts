import { randomBytes } from 'node:crypto'
import { fromString } from 'uint8arrays/from-string'
import { toString as encode } from 'uint8arrays/to-string'
import { readUserText } from '../../files/user-text.ts'
import { W2mError } from '../../model/errors.ts'

const KEY_BYTES = 32

/** The first two lines of libp2p's key file, which carry its version. */
const HEADER = '/key/swarm/psk/1.0.0/\n/base16/\n'

export function makeNetworkKey(): Uint8Array {
  return randomBytes(KEY_BYTES)
}

/** The text of a key file. */
export function formatNetworkKey(key: Uint8Array): string {
  return `${HEADER}${encode(key, 'base16')}\n`
}

/** Reads a key file, or a file that holds only the key's 64 hexadecimal digits. */
export function readNetworkKey(path: string): Uint8Array {
  const text = readUserText(path).replace(/\s+/g, '').toLowerCase()
  const digits = text.replace(HEADER.replaceAll('\n', ''), '')
  if (digits.length !== KEY_BYTES * 2 || /[^\da-f]/.test(digits)) {
    throw new W2mError(
      'bad-settings',
      `${path} is not a network key, which has ${KEY_BYTES * 2} hexadecimal digits: make one with "w2m-node key"`,
    )
  }
  return fromString(digits, 'base16')
}
