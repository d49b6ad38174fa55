import { isIP } from 'node:net'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { didYouMean } from '../files/suggest.ts'
import { parseHostEntry } from '../origin/host-list.ts'
import { isPeerId } from '../p2p/peers/peer-id.ts'

/** The only multiaddrs that a node can use: TCP, to a peer or through a relay. */
const MULTIADDR =
  /^\/(ip[46]|dns[46]?)\/([\w.:-]+)\/tcp\/(\d{1,5})(?:\/p2p\/(\w+))?(?:\/p2p-circuit(?:\/p2p\/(\w+))?)?$/

const IP_RANGE = z.union([z.cidrv4(), z.cidrv6()])

/** Words a refusal as `"fast" is not a number`. */
function not(wanted: string | ((typed: string) => string)): {
  error: (issue: { input?: unknown }) => string
} {
  return {
    error: ({ input }) =>
      `${JSON.stringify(input)} is not ${typeof wanted === 'string' ? wanted : wanted(String(input))}`,
  }
}

/** Flags and variables are always text, so a number from a file or a program is read as text too. */
const text = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string(not('text')).trim().min(1, 'the value is empty'),
)

/** Text that `parse` gives a value for. */
function parsed<T>(parse: (typed: string) => T | undefined, wanted: Parameters<typeof not>[0]) {
  return text
    .pipe(z.string().refine((typed) => parse(typed) !== undefined, not(wanted)))
    .transform((typed) => parse(typed) as T)
}

/** An invitation holds the network key, so no message may repeat it. */
const noInvitation = text.refine(
  (typed) => !/^w2m\d+:[a-z]/i.test(typed),
  'this is an invitation: give it with --join',
)

const onOrOff = z.preprocess(
  (value) => String(value).trim(),
  z.stringbool({
    truthy: ['true', 'yes', 'on', '1'],
    falsy: ['false', 'no', 'off', '0'],
    ...not('true or false'),
  }),
)

function within(range: z.ZodNumber, wanted: string) {
  return parsed(
    (typed) => (/^[\d.]+(e-\d+)?$/.test(typed) ? range.safeParse(Number(typed)).data : undefined),
    wanted,
  )
}

function oneOf<const Word extends string>(...words: Word[]) {
  const wanted = (typed: string): string => `one of ${words.join(', ')}${didYouMean(typed, words)}`
  return text.transform((typed) => typed.toLowerCase()).pipe(z.enum(words, not(wanted)))
}

/** The schemas that the rows of the settings table choose from. A relative path starts from `folder`. */
export function schemasFrom(folder: string) {
  return {
    text,
    onOrOff,
    oneOf,
    number: (least: number, most: number) =>
      within(z.number().min(least).max(most), `a number from ${least} to ${most}`),
    whole: (least: number, most: number) =>
      within(z.int().min(least).max(most), `a whole number from ${least} to ${most}`),
    bytes: parsed(parseBytes, 'a size, such as 500MB or 1.5 GB'),
    path: noInvitation.transform((path) =>
      /^~([/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(folder, path),
    ),
    /** It is also a switch, where "true" stands for the most that can be prepared. */
    prefetch: z
      .preprocess(
        (value) => ({ true: 'links', false: 'off' })[String(onOrOff.safeParse(value).data)] ?? value,
        oneOf('next', 'links', 'off'),
      )
      .transform((word) => word !== 'off' && word),
    /** A list, one item, or items with commas or spaces between them. */
    listOf: (item: z.ZodType<string>) =>
      z
        .preprocess((value) => [value].flat(), z.array(text))
        .transform((texts): unknown[] => texts.flatMap((typed) => typed.match(/[^\s,，]+/g) ?? ''))
        .pipe(z.array(item))
        .transform((items) => [...new Set(items)]),
    http: z.preprocess(httpAsText, parsed(parseHttp, 'HOST:PORT, such as 127.0.0.1:8080')),
    host: text.transform((typed) => parseHostEntry(typed)),
    /** It is on every screen, whose size is bounded. */
    portalName: text.refine((typed) => typed.length <= 60, 'a name may have at most 60 characters'),
    /** People paste the portal's whole address. Only its name counts, as a browser would send it. */
    portalHost: parsed(
      (typed) =>
        webAddressOf(typed.includes('://') ? typed : `http://${bracketed(typed)}`)?.hostname.replace(
          /\.$/,
          '',
        ),
      'one host name, such as portal.example.org',
    ),
    origin: parsed(
      (typed) => (typed === '*' ? typed : webAddressOf(typed)?.origin),
      '"*" or an origin with its scheme, such as https://app.example.org',
    ),
    multiaddr: noInvitation
      .transform((typed): unknown => typed.replace(/\/$/, ''))
      .pipe(parsed(parseMultiaddr, (typed) => `a TCP multiaddr, such as ${multiaddrLike(typed)}`))
      .refine(
        (address) => address.match(/(?<=\/p2p\/)\w+/g)?.every(isPeerId) ?? true,
        not('a whole address: its peer ID is cut short or mistyped'),
      ),
    signer: parsed(parseSigner, '"any" or a peer ID, which starts with 12D3KooW and has 52 characters'),
    proxyAddress: text
      .transform((typed) => typed.replace(/[[\]]/g, ''))
      .refine(
        (typed) => isIP(typed) !== 0 || IP_RANGE.safeParse(typed).success,
        not('an IP address or range, such as 127.0.0.1 or 10.0.0.0/8'),
      ),
  }
}

export type Schemas = ReturnType<typeof schemasFrom>

/** kB, MB, GB and TB are powers of 1,000; KiB, MiB, GiB and TiB of 1,024. */
function parseBytes(typed: string): number | undefined {
  const [, amount, unit, binary] = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(i)?)?(?:b|bytes)?$/i.exec(typed) ?? []
  const power = unit === undefined ? 0 : 'kmgt'.indexOf(unit.toLowerCase()) + 1
  return amount === undefined ? undefined : Math.round(Number(amount) * (binary ? 1024 : 1000) ** power)
}

/** A program may pass `false`, or `{ host, port }`. */
function httpAsText(value: unknown): unknown {
  const { host, port } = Object(value)
  return value === false ? 'off' : port === undefined ? value : `${bracketed(host ?? '')}:${port}`
}

function parseHttp(typed: string): { host: string; port: number } | false | undefined {
  if (/^(off|false|none)$/i.test(typed)) return false
  const [, host, port] = /^(?:http:\/\/)?(?:(\[[\da-f:.]+\]|[\w.-]*):)?(\d{1,5})\/?$/i.exec(typed) ?? []
  if (port === undefined || Number(port) > 65_535) return undefined
  return { host: host?.replace(/[[\]]/g, '').toLowerCase() || '127.0.0.1', port: Number(port) }
}

function bracketed(host: string): string {
  return isIP(host) === 6 ? `[${host}]` : host
}

function webAddressOf(typed: string): URL | undefined {
  return /^https?:\/\/[^*]+$/i.test(typed) && URL.canParse(typed) ? new URL(typed) : undefined
}

function parseMultiaddr(typed: string): string | undefined {
  const [, kind = '', host = '', port] = MULTIADDR.exec(typed) ?? []
  return Number(port) <= 65_535 && (kind.startsWith('dns') || kind === `ip${isIP(host)}`) ? typed : undefined
}

/** What someone who typed HOST:PORT meant. */
function multiaddrLike(typed: string): string {
  const [, host = '127.0.0.1', port = 4080] = /^([\w.-]+):(\d+)$/.exec(typed) ?? []
  return `/${isIP(host) === 4 ? 'ip4' : 'dns'}/${host}/tcp/${port}`
}

/** People paste the peer's whole address, which ends in its ID. */
function parseSigner(typed: string): string | undefined {
  const id = typed.replace(/^\/.*\/p2p\//, '')
  return typed.toLowerCase() === 'any' ? 'any' : isPeerId(id) ? id : undefined
}
