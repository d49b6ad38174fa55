import { hash } from 'node:crypto'
import {
  chownSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { multiaddr } from '@multiformats/multiaddr'
import { fromString } from 'uint8arrays/from-string'
import { toString as toText } from 'uint8arrays/to-string'
import { placeOnce } from '../files/place-once.ts'
import { readUserText } from '../files/user-text.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import type { Credential } from '../p2p/membership/member.ts'
import { peerIdOfKey, publicKeyOfPeer } from '../p2p/peers/peer-id.ts'

/** Version 1 has no credential. */
const VERSION = 2
const KEY_BYTES = 32
const CHECK_BYTES = 4
const MAX_INVITATION_ADDRESSES = 8
const MAX_PASTED_CHARACTERS = 32_768

/** The file in the data folder that makes a restart need no `--join`. */
const KEPT_FILE = 'invitation'

/** What mail, chat and shells put around and inside a long word: spaces, quotes, `>`, `\` and hyphens. */
const WRAPPING = /[\s\p{Cf}\p{Pd}\p{Pi}\p{Pf}\p{Ps}\p{Pe}"'`<>\\*.,;。]/gu

/** All that a newcomer needs. Whoever holds it is a trusted member, so it is as secret as the key. */
export interface Invitation {
  /** Multiaddrs of members. */
  bootstrap: string[]
  networkKey: Uint8Array
  /** Absent in a network without a founder. */
  credential?: Credential
}

/** docs/protocol.md has the format. Base 32 has nothing that a shell or a chat program acts on. */
export function encodeInvitation({ bootstrap, networkKey, credential }: Invitation): string {
  const addresses = bootstrap.slice(0, MAX_INVITATION_ADDRESSES).map((address) => multiaddr(address).bytes)
  const head = credential
    ? [publicKeyOfPeer(credential.founder), credential.secret, Uint8Array.of(credential.chain.length)]
    : []
  const parts = [...(credential?.chain ?? []), ...addresses].flatMap((bytes) => [
    Uint8Array.of(bytes.length >> 8, bytes.length & 0xff),
    bytes,
  ])
  const body = Buffer.concat([networkKey, ...head, ...parts])
  return `w2m${credential ? VERSION : 1}:${toText(Buffer.concat([body, checkOf(body)]), 'base32')}`
}

/** Reads an invitation as people paste it: in quotes, over several lines, or with the command before it. */
export function decodeInvitation(text: string): Invitation {
  if (text.length > MAX_PASTED_CHARACTERS) throw refusal('it is far too long')
  const bare = text.normalize('NFKC').replace(WRAPPING, '').toLowerCase()
  const [, version, letters = ''] = /w2m(\d+):(.*)$/.exec(bare) ?? []
  if (version === undefined) throw refusal(`it does not start with "w2m${VERSION}:" or "w2m1:"`)
  if (Number(version) !== 1 && Number(version) !== VERSION) {
    throw new W2mError(
      'bad-settings',
      `the invitation is of version ${version}, and this w2m reads versions 1 and ${VERSION}: update w2m`,
    )
  }
  try {
    const bytes = Buffer.from(fromString(letters, 'base32'))
    const body = bytes.subarray(0, -CHECK_BYTES)
    if (body.length < KEY_BYTES || !checkOf(body).equals(bytes.subarray(-CHECK_BYTES))) throw new Error()
    return readBody(body, Number(version))
  } catch {
    throw refusal('it is cut short or mistyped')
  }
}

/** The invitation that this data folder joined with or made, if any. */
export function keptInvitation(data: string): string | undefined {
  const path = join(data, KEPT_FILE)
  if (!existsSync(path)) return undefined
  const text = readUserText(path)
  try {
    return encodeInvitation(decodeInvitation(text))
  } catch (error) {
    throw new W2mError('bad-settings', `${path}: ${messageOf(error)}`, { cause: error })
  }
}

/** Keeps an invitation in the data folder, for its owner's eyes only, and gives the file's path. */
export function keepInvitation(data: string, text: string, ifThere: 'replace' | 'leave' = 'replace'): string {
  const path = join(data, KEPT_FILE)
  const draft = `${path}.${process.pid}`
  const line = `${encodeInvitation(decodeInvitation(text))}\n`
  try {
    if (existsSync(path) && ifThere === 'replace') {
      if (readFileSync(path, 'utf8') === line) return path
      // It may hold the only copy of another network's key.
      copyFileSync(path, `${path}.old`)
    }
    mkdirSync(data, { recursive: true, mode: 0o700 })
    writeFileSync(draft, line, { mode: 0o600, flush: true })
    giveToOwnerOf(data, draft)
    if (ifThere === 'replace') renameSync(draft, path)
    else placeOnce(draft, path)
    rmSync(draft, { force: true })
  } catch (error) {
    throw new W2mError('store-failed', `cannot keep the invitation in ${path}: ${messageOf(error)}`, {
      cause: error,
    })
  }
  return path
}

/** `sudo w2m-node invite` must not leave a service a file that it cannot read. */
export function giveToOwnerOf(folder: string, path: string): void {
  const { uid, gid } = statSync(folder)
  if (process.getuid?.() === 0 && uid !== 0) chownSync(path, uid, gid)
}

function readBody(body: Buffer, version: number): Invitation {
  const key = (index: number): Uint8Array =>
    Uint8Array.from(body.subarray(index * KEY_BYTES, (index + 1) * KEY_BYTES))
  const chainLength = version === 1 ? 0 : body.readUInt8(3 * KEY_BYTES)
  const parts = readParts(body.subarray(version === 1 ? KEY_BYTES : 3 * KEY_BYTES + 1))
  const bootstrap = parts.slice(chainLength).map((bytes) => multiaddr(bytes).toString())
  if (version === 1) return { bootstrap, networkKey: key(0) }
  const credential = { founder: peerIdOfKey(key(1)), secret: key(2), chain: parts.slice(0, chainLength) }
  return { bootstrap, networkKey: key(0), credential }
}

function readParts(bytes: Buffer): Uint8Array[] {
  const parts: Uint8Array[] = []
  for (let at = 0; at < bytes.length; ) {
    const end = at + 2 + bytes.readUInt16BE(at)
    if (end > bytes.length) throw new RangeError('a part runs past the end')
    parts.push(Uint8Array.from(bytes.subarray(at + 2, end)))
    at = end
  }
  return parts
}

function checkOf(body: Uint8Array): Buffer {
  return hash('sha256', body, 'buffer').subarray(0, CHECK_BYTES)
}

/** It never quotes the text, which holds the key. */
function refusal(cause: string): W2mError {
  return new W2mError(
    'bad-settings',
    `the invitation cannot be read: ${cause}. Copy all of it, as "w2m-node invite" printed it`,
  )
}
