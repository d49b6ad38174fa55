import { availableParallelism, homedir } from 'node:os'
import { join } from 'node:path'
import { parseHostEntry } from '../origin/host-list.ts'
import { FETCH_TIMEOUT_SECONDS } from '../origin/request.ts'
import * as values from './settings-values.ts'

/** A node's settings, checked and complete. Paths are absolute. `docs/settings.md` describes each. */
export interface Settings {
  /** `false` starts no HTTP server. */
  http: { host: string; port: number } | false
  portalHost: string[]
  /** Origins as a browser writes them, or `*`. */
  allowOrigin: string[]
  data: string
  listen: string[]
  announce: string[]
  bootstrap: string[]
  /** An invitation, given now or kept in the data folder. It stands for `bootstrap` and `networkKey`. */
  join?: string
  /** The path of the key's file. */
  networkKey?: string
  /** Peer IDs, or `['any']`. Empty only in a closed network, where every signer is believed. */
  trust: string[]
  relay: string[]
  offerRelay: boolean
  fetch: boolean
  prefetch: 'next' | 'links' | false
  allowPrivate: boolean
  allowHost: string[]
  denyHost: string[]
  fetchTimeoutSeconds: number
  sites?: string
  trustedProxy: string[]
  acceptCrawls: boolean
  crawlConcurrency: number
  clientRate: number
  peerRate: number
  maxStoreBytes: number
  maxUploadBytesPerDay: number
  maxOriginBytesPerDay: number
  workers: number
  leaseDays: number
  splitBytes: number
  logLevel: 'trace' | 'debug' | 'info' | 'warn' | 'error' | 'silent'
  logRequests: boolean
}

export type SettingName = keyof Settings

export interface Setting<T = unknown> {
  help: string
  read: values.Reader<T>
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

function list(argument: string, readItem: (item: string) => string, help: string): Setting<string[]> {
  return { argument, read: values.listOf(readItem), repeatable: true, findDefault: () => [], help }
}

function toggle(byDefault: boolean, help: string): Setting<boolean> {
  return { read: values.readSwitch, default: byDefault, help }
}

function size(byDefault: string, help: string): Setting<number> {
  return { argument: 'SIZE', read: values.readBytes, default: byDefault, help }
}

function count(byDefault: number, read: values.Reader<number>, help: string): Setting<number> {
  return { argument: 'N', read, default: byDefault, help }
}

const DEFAULT_LISTEN = '/ip4/127.0.0.1/tcp/4080'
const readRate = values.numberFrom(0, 1_000_000, 'any')

/** The one table behind flags, `W2M_*` variables, `--config` files, `createNode` and the docs. */
export const SETTINGS: { [Name in SettingName]-?: Setting<NonNullable<Settings[Name]>> } = {
  http: {
    argument: 'HOST:PORT',
    read: values.readHttp,
    default: '127.0.0.1:8080',
    help: 'Where browsers connect. Port 0 takes any free port, and "off" serves no HTTP.',
  },
  portalHost: list('NAME', values.readPortalHost, 'A host name under which the portal answers.'),
  allowOrigin: list(
    'ORIGIN',
    values.readOrigin,
    'A web origin whose pages may read from this portal, or "*" for all.',
  ),
  data: {
    argument: 'DIR',
    read: values.readPath,
    default: "w2m in the user's data folder",
    findDefault: () => join(userDataFolder(), 'w2m'),
    help: "The folder for the node's identity and store.",
  },
  listen: {
    ...list('MULTIADDR', values.readMultiaddr, 'Where peers connect.'),
    default: DEFAULT_LISTEN,
    findDefault: () => DEFAULT_LISTEN,
  },
  announce: list(
    'MULTIADDR',
    values.readMultiaddr,
    'The address that peers should dial, behind a forwarded port.',
  ),
  bootstrap: list('MULTIADDR', values.readMultiaddr, 'A peer to join through. There is no built-in one.'),
  join: {
    argument: 'INVITATION',
    read: values.readText,
    help: 'Joins with an invitation from "w2m-node invite", which holds addresses and the network key.',
  },
  networkKey: { argument: 'FILE', read: values.readPath, help: 'Only holders of this key can connect.' },
  trust: list('PEER_ID', values.readSigner, 'Whose records the node believes besides its own, or "any".'),
  relay: list('MULTIADDR', values.readMultiaddr, 'A peer through which others can reach this node.'),
  offerRelay: toggle(false, 'Carries traffic for peers that no one can dial.'),
  fetch: toggle(true, 'Stores and serves, but never contacts an origin.'),
  prefetch: {
    argument: 'WHAT',
    read: values.readPrefetch,
    default: 'next',
    help: 'Prepares an article\'s next page ("next"), or also the first links of a viewed block ("links").',
    off: 'Prepares no page before a reader asks for it.',
  },
  allowPrivate: toggle(false, 'Lets the node fetch from private and loopback addresses.'),
  allowHost: list('NAME', parseHostEntry, 'Fetches only from this host and its subdomains.'),
  denyHost: list('NAME', parseHostEntry, 'Never fetches, stores or serves this host and its subdomains.'),
  fetchTimeoutSeconds: count(
    FETCH_TIMEOUT_SECONDS,
    values.numberFrom(0.1, 600, 'any'),
    'The time for one fetch, redirects included.',
  ),
  sites: { argument: 'DIR', read: values.readPath, help: 'Serves the site files in this folder.' },
  trustedProxy: list(
    'ADDRESS',
    values.readProxyAddress,
    'A web server in front, whose forwarded client address and scheme are believed.',
  ),
  acceptCrawls: toggle(false, 'Takes crawl work from peers that the node trusts.'),
  crawlConcurrency: count(
    16,
    values.numberFrom(1, 10_000, 'whole'),
    'How many hosts the node crawls at once.',
  ),
  clientRate: count(100, readRate, 'Requests a second for one client address; 0 is no limit.'),
  peerRate: count(1000, readRate, 'Requests a second for one peer; 0 is no limit.'),
  maxStoreBytes: size('1GB', 'The size of the store on disk; 0 is no limit.'),
  maxUploadBytesPerDay: size('0', 'What the node sends to readers and peers in a day; 0 is no limit.'),
  maxOriginBytesPerDay: size('0', 'What the node fetches from origins in a day; 0 is no limit.'),
  workers: {
    argument: 'N',
    read: values.numberFrom(1, 256, 'whole'),
    default: 'one a core, 4 at most',
    findDefault: () => Math.min(4, availableParallelism()),
    help: 'Threads that adapt pages and images.',
  },
  leaseDays: count(30, values.numberFrom(0.00001, 3650, 'any'), 'How long a row that no one reads is kept.'),
  splitBytes: size('5MB', 'A page of this size or more is split on several peers; 0 turns that off.'),
  logLevel: {
    argument: 'LEVEL',
    read: values.oneOf('trace', 'debug', 'info', 'warn', 'error', 'silent'),
    default: 'info',
    help: 'One of trace, debug, info, warn, error and silent.',
  },
  logRequests: toggle(false, "Logs each request, with the reader's address and the URL."),
}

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
