import { availableParallelism, homedir } from 'node:os'
import { join } from 'node:path'
import type { z } from 'zod'
import { FETCH_TIMEOUT_SECONDS } from '../origin/request.ts'
import type { Schemas } from './settings-values.ts'

export interface Setting<T = unknown> {
  help: string
  /** The schemas are passed in, so that a command can list its flags without loading zod. */
  schema: (is: Schemas) => z.ZodType<T>
  /** What the flag takes. A switch takes nothing. */
  argument?: string
  repeatable?: boolean
  /** The help of a `--no-` flag that turns off a setting with an argument. */
  off?: string
  /** As a user would type it. */
  default?: string | number | boolean
  /** For a default that depends on the machine. `default` then only describes it. */
  findDefault?: () => unknown
}

function one<T>(
  argument: string,
  schema: Setting<T>['schema'],
  byDefault: string | number,
  help: string,
): Setting<T> {
  return { argument, schema, default: byDefault, help }
}

function optional(argument: string, kind: 'text' | 'path', help: string): Setting<string | undefined> {
  return { argument, schema: (is) => is[kind], help }
}

function list(argument: string, item: Setting<string>['schema'], help: string): Setting<string[]> {
  return { argument, schema: (is) => is.listOf(item(is)), repeatable: true, findDefault: () => [], help }
}

function toggle(byDefault: boolean, help: string): Setting<boolean> {
  return { schema: (is) => is.onOrOff, default: byDefault, help }
}

function size(byDefault: string, help: string): Setting<number> {
  return one('SIZE', (is) => is.bytes, byDefault, help)
}

const DEFAULT_LISTEN = '/ip4/127.0.0.1/tcp/4080'

/** The one table behind flags, `W2M_*` variables, `--config` files, `createNode`, its types and the docs. */
const TABLE = {
  http: one(
    'HOST:PORT',
    (is) => is.http,
    '127.0.0.1:8080',
    'Where browsers connect. Port 0 takes any free port, and "off" serves no HTTP.',
  ),
  portalName: one(
    'TEXT',
    (is) => is.portalName,
    'w2m',
    "The portal's name, on its home page and every screen.",
  ),
  portalHost: list('NAME', (is) => is.portalHost, 'A host name under which the portal answers.'),
  allowOrigin: list(
    'ORIGIN',
    (is) => is.origin,
    'A web origin whose pages may read from this portal, or "*" for all.',
  ),
  data: {
    ...one(
      'DIR',
      (is) => is.path,
      "w2m in the user's data folder",
      "The folder for the node's identity and store.",
    ),
    findDefault: () => join(userDataFolder(), 'w2m'),
  },
  listen: {
    ...list('MULTIADDR', (is) => is.multiaddr, 'Where peers connect.'),
    default: DEFAULT_LISTEN,
    findDefault: () => DEFAULT_LISTEN,
  },
  announce: list(
    'MULTIADDR',
    (is) => is.multiaddr,
    'The address that peers should dial, behind a forwarded port.',
  ),
  bootstrap: list('MULTIADDR', (is) => is.multiaddr, 'A peer to join through. There is no built-in one.'),
  join: optional(
    'INVITATION',
    'text',
    'Joins with an invitation from "w2m-node invite", which holds addresses and a credential.',
  ),
  networkKey: optional('FILE', 'path', 'Only holders of this key can connect.'),
  trust: list('PEER_ID', (is) => is.signer, 'Whose records the node believes besides its own, or "any".'),
  relay: list('MULTIADDR', (is) => is.multiaddr, 'A peer through which others can reach this node.'),
  offerRelay: toggle(false, 'Carries traffic for peers that no one can dial.'),
  mdns: toggle(true, 'Does not look for members on the local network.'),
  fetch: toggle(true, 'Stores and serves, but never contacts an origin.'),
  prefetch: {
    ...one(
      'WHAT',
      (is) => is.prefetch,
      'next',
      'Prepares an article\'s next page ("next"), or also the first links of a viewed block ("links").',
    ),
    off: 'Prepares no page before a reader asks for it.',
  },
  allowPrivate: toggle(false, 'Lets the node fetch from private and loopback addresses.'),
  proxyResolves: toggle(false, 'Leaves names, and the check of their addresses, to the upstream proxy.'),
  allowHost: list('NAME', (is) => is.host, 'Fetches only from this host and its subdomains.'),
  denyHost: list('NAME', (is) => is.host, 'Never fetches, stores or serves this host and its subdomains.'),
  fetchTimeoutSeconds: one(
    'N',
    (is) => is.number(0.1, 600),
    FETCH_TIMEOUT_SECONDS,
    'The time for one fetch, redirects included.',
  ),
  sites: optional('DIR', 'path', 'Serves the site files in this folder.'),
  trustedProxy: list(
    'ADDRESS',
    (is) => is.proxyAddress,
    'A web server in front, whose forwarded client address and scheme are believed.',
  ),
  acceptCrawls: toggle(false, 'Takes crawl work from peers that the node trusts.'),
  crawlConcurrency: one('N', (is) => is.whole(1, 10_000), 16, 'How many hosts the node crawls at once.'),
  clientRate: one(
    'N',
    (is) => is.number(0, 1_000_000),
    100,
    'Requests a second for one client address; 0 is no limit.',
  ),
  peerRate: one('N', (is) => is.number(0, 1_000_000), 1000, 'Requests a second for one peer; 0 is no limit.'),
  maxStoreBytes: size('1GB', 'The size of the store on disk; 0 is no limit.'),
  maxUploadBytesPerDay: size('0', 'What the node sends to readers and peers in a day; 0 is no limit.'),
  maxOriginBytesPerDay: size('0', 'What the node fetches from origins in a day; 0 is no limit.'),
  workers: {
    ...one('N', (is) => is.whole(1, 256), 'one a core, 4 at most', 'Threads that adapt pages and images.'),
    findDefault: () => Math.min(4, availableParallelism()),
  },
  leaseDays: one('N', (is) => is.number(0.00001, 3650), 30, 'How long a row that no one reads is kept.'),
  splitBytes: size('5MB', 'A page of this size or more is split on several peers; 0 turns that off.'),
  logLevel: one(
    'LEVEL',
    (is) => is.oneOf('trace', 'debug', 'info', 'warn', 'error', 'silent'),
    'info',
    'One of trace, debug, info, warn, error and silent.',
  ),
  logRequests: toggle(false, "Logs each request, with the reader's address and the URL."),
}

type Table = typeof TABLE
export type SettingName = keyof Table
type Values = { [Name in SettingName]: Table[Name] extends Setting<infer T> ? T : never }
type Optional = { [Name in SettingName]: undefined extends Values[Name] ? Name : never }[SettingName]

/** A node's settings, checked and complete. Paths are absolute. `docs/settings.md` describes each. */
export type Settings = Omit<Values, Optional> & { [Name in Optional]?: string }

export const SETTINGS: Record<SettingName, Setting> = TABLE
export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[]

/** `--allow-host` of `allowHost`. A switch that is on by default has the flag that turns it off. */
export function flagOf(name: SettingName): string {
  const words = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)
  return SETTINGS[name].default === true ? `--no-${words}` : `--${words}`
}

export function variableOf(name: SettingName): string {
  return `W2M_${flagOf(name).slice(2).replaceAll('-', '_').toUpperCase()}`
}

function userDataFolder(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local')
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support')
  return process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share')
}
