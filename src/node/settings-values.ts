import { isIP } from 'node:net'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { didYouMean } from '../files/suggest.ts'
import { W2mError } from '../model/errors.ts'
import { isPeerId } from '../p2p/peers/peer-id.ts'

/** Reads one value, as typed or as a program gives it. A relative path starts from `folder`. */
export type Reader<T> = (value: unknown, folder: string) => T

const BYTE_UNITS = 'kmgt'
const ON = /^(true|yes|on|1)$/i
const OFF = /^(false|no|off|0)$/i

function wrong(value: unknown, wanted: string): W2mError {
  return new W2mError('bad-settings', `${JSON.stringify(value)} is not ${wanted}`)
}

export function readText(value: unknown): string {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : undefined
  if (text === '') throw new W2mError('bad-settings', 'the value is empty')
  if (text === undefined) throw wrong(value, 'text')
  return text
}

export function readSwitch(value: unknown): boolean {
  const word = String(value).trim()
  if (ON.test(word)) return true
  if (OFF.test(word)) return false
  throw wrong(value, 'true or false')
}

export function numberFrom(least: number, most: number, step: 'whole' | 'any'): Reader<number> {
  return (value) => {
    const number = typeof value === 'number' || /^[\d.]+$/.test(readText(value)) ? Number(value) : Number.NaN
    if (number >= least && number <= most && (step === 'any' || Number.isInteger(number))) return number
    throw wrong(value, `a ${step === 'whole' ? 'whole ' : ''}number from ${least} to ${most}`)
  }
}

/** kB, MB, GB and TB are powers of 1,000; KiB, MiB, GiB and TiB of 1,024. */
export function readBytes(value: unknown): number {
  const [, amount, unit, binary] =
    /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(i)?)?(?:b|bytes)?$/i.exec(readText(value)) ?? []
  if (amount === undefined) throw wrong(value, 'a size, such as 500MB or 1.5 GB')
  const power = unit === undefined ? 0 : BYTE_UNITS.indexOf(unit.toLowerCase()) + 1
  return Math.round(Number(amount) * (binary === undefined ? 1000 : 1024) ** power)
}

export function readPath(value: unknown, folder: string): string {
  const path = readText(value)
  refuseInvitation(path)
  return /^~([/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path)
}

export function oneOf<const T extends string>(...words: T[]): Reader<T> {
  return (value) => {
    const word = readText(value).toLowerCase()
    if (words.includes(word as T)) return word as T
    throw wrong(value, `one of ${words.join(', ')}${didYouMean(word, words)}`)
  }
}

/** Also a switch, where "true" stands for all that there is. */
export function readPrefetch(value: unknown): 'next' | 'links' | false {
  const word = String(value).trim()
  if (ON.test(word)) return 'links'
  return OFF.test(word) ? false : oneOf('next', 'links')(value, '.')
}

/** Takes a list, one item, or items with commas or spaces between them. */
export function listOf(readItem: (item: string) => string): Reader<string[]> {
  return (value) => {
    const items = [value].flat().flatMap((item) => readText(item).match(/[^\s,，]+/g) ?? readText(''))
    return [...new Set(items.map(readItem))]
  }
}

export function readHttp(value: unknown): { host: string; port: number } | false {
  if (value === false || /^(off|false|none)$/i.test(String(value))) return false
  const { host: givenHost, port: givenPort } = Object(value)
  const text = givenPort === undefined ? readText(value) : `${bracketed(givenHost ?? '')}:${givenPort}`
  const [, host, port] = /^(?:http:\/\/)?(?:(\[[\da-f:.]+\]|[\w.-]*):)?(\d{1,5})\/?$/i.exec(text) ?? []
  if (port === undefined || Number(port) > 65_535) throw wrong(value, 'HOST:PORT, such as 127.0.0.1:8080')
  return { host: host?.replace(/[[\]]/g, '').toLowerCase() || '127.0.0.1', port: Number(port) }
}

function bracketed(host: string): string {
  return isIP(host) === 6 ? `[${host}]` : host
}

/** People paste the portal's whole address. Only its name counts, as a browser would send it. */
export function readPortalHost(text: string): string {
  const url = webAddressOf(text.includes('://') ? text : `http://${bracketed(text)}`)
  if (url === undefined) throw wrong(text, 'one host name, such as portal.example.org')
  return url.hostname.replace(/\.$/, '')
}

export function readOrigin(text: string): string {
  if (text === '*') return text
  const url = webAddressOf(text)
  if (url === undefined)
    throw wrong(text, '"*" or an origin with its scheme, such as https://app.example.org')
  return url.origin
}

function webAddressOf(text: string): URL | undefined {
  return /^https?:\/\/[^*]+$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined
}

/** The only multiaddrs that a node can use: TCP, to a peer or through a relay. */
const MULTIADDR =
  /^\/(ip[46]|dns[46]?)\/([\w.:-]+)\/tcp\/(\d{1,5})(?:\/p2p\/(\w+))?(?:\/p2p-circuit(?:\/p2p\/(\w+))?)?$/

/** An invitation holds the network key, so no message may repeat it. */
function refuseInvitation(typed: string): void {
  if (/^w2m\d+:[a-z]/i.test(typed))
    throw new W2mError('bad-settings', 'this is an invitation: give it with --join')
}

export function readMultiaddr(typed: string): string {
  refuseInvitation(typed)
  const text = typed.replace(/\/$/, '')
  const [, kind, host = '', port, ...peers] = MULTIADDR.exec(text) ?? []
  if (kind === undefined || Number(port) > 65_535 || (kind.startsWith('ip') && kind !== `ip${isIP(host)}`)) {
    const [, meantHost = '127.0.0.1', meantPort = 4080] = /^([\w.-]+):(\d+)$/.exec(text) ?? []
    throw wrong(
      typed,
      `a TCP multiaddr, such as /${isIP(meantHost) === 4 ? 'ip4' : 'dns'}/${meantHost}/tcp/${meantPort}`,
    )
  }
  if (peers.every((id) => id === undefined || isPeerId(id))) return text
  throw wrong(typed, 'a whole address: its peer ID is cut short or mistyped')
}

export function readSigner(text: string): string {
  if (text.toLowerCase() === 'any') return 'any'
  // People paste the peer's whole address, which ends in its ID.
  const id = text.replace(/^\/.*\/p2p\//, '')
  if (isPeerId(id)) return id
  throw wrong(text, '"any" or a peer ID, which starts with 12D3KooW and has 52 characters')
}

export function readProxyAddress(text: string): string {
  const [address = '', bits, ...rest] = text.replace(/[[\]]/g, '').split('/')
  const family = isIP(address)
  const fits = bits === undefined || (/^\d+$/.test(bits) && Number(bits) <= (family === 4 ? 32 : 128))
  if (family !== 0 && fits && rest.length === 0) return bits === undefined ? address : `${address}/${bits}`
  throw wrong(text, 'an IP address or range, such as 127.0.0.1 or 10.0.0.0/8')
}
