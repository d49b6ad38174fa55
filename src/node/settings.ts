import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'
import { W2mError } from '../model/errors.ts'
import { decodeInvitation, keptInvitation } from './invitation.ts'
import { fromOptions } from './settings-sources.ts'
import { SETTING_NAMES, SETTINGS, type Settings } from './settings-table.ts'

export type { Settings }

type Typed<T> = T extends string[] ? string | readonly string[] : T extends number ? number | string : T

/** Each value as a user writes it, or already resolved, so that settings can be changed and resolved again. */
export type SettingsInput = {
  [Name in Exclude<keyof Settings, 'http' | 'prefetch'>]?: Typed<Settings[Name]> | undefined
} & {
  http?: Settings['http'] | string | number | undefined
  prefetch?: Settings['prefetch'] | true | undefined
  noFetch?: boolean | undefined
  noPrefetch?: boolean | undefined
}

/** Checks the values, fills in defaults, and refuses unsafe combinations. Throws `bad-settings`. */
export function resolveSettings(input: SettingsInput = {}): Settings {
  const settings = { ...defaultSettings(), ...fromOptions(input) }
  // Naming peers always narrows trust to them.
  if (settings.trust.length > 1) settings.trust = settings.trust.filter((signer) => signer !== 'any')
  // A folder that once joined a network stays in it.
  const join =
    settings.join ?? (settings.networkKey === undefined ? keptInvitation(settings.data) : undefined)
  if (join !== undefined) {
    decodeInvitation(join)
    settings.join = join
  }
  const refusal = refusalOf(settings)
  if (refusal !== undefined) throw new W2mError('bad-settings', refusal)
  return settings
}

export function defaultSettings(): Settings {
  const defaults = SETTING_NAMES.map((name) => [
    name,
    SETTINGS[name].findDefault?.() ?? SETTINGS[name].default,
  ])
  return fromOptions(Object.fromEntries(defaults)) as Settings
}

/** The first address in the settings by which a peer on another machine could be met. */
export function addressBeyondLoopback({ listen, announce, bootstrap, relay }: Settings): string | undefined {
  return [...listen, ...announce, ...bootstrap, ...relay].find((address) => !isLoopbackAddress(address))
}

/** Takes a multiaddr that has passed the settings' check, so it needs no parser from libp2p. */
export function isLoopbackAddress(address: string): boolean {
  return isLoopback(address.split('/')[2] ?? '')
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || (isIP(host) !== 0 && ipaddr.process(host).range() === 'loopback')
}

function refusalOf(settings: Settings): string | undefined {
  const { http, allowPrivate, networkKey, join } = settings
  if (join !== undefined && networkKey !== undefined) {
    return '--join and --network-key cannot go together: the invitation holds the key'
  }
  const open = networkKey === undefined && join === undefined ? addressBeyondLoopback(settings) : undefined
  if (allowPrivate && open !== undefined) {
    return (
      `--allow-private is refused: strangers could become peers through ${open}, and read your private ` +
      'network. Close the network with --network-key, or keep peers on loopback.'
    )
  }
  if (allowPrivate && http !== false && !isLoopback(http.host) && settings.allowHost.length === 0) {
    return (
      `--allow-private is refused: anyone who reaches the portal on ${http.host} could read your private ` +
      'network. Name the hosts with --allow-host, or keep --http on loopback.'
    )
  }
  if (open !== undefined && settings.trust.length === 0) {
    return (
      `strangers could become peers through ${open}, so say whose pages to believe: close the network ` +
      '(with "w2m-node invite", --join or --network-key), name signers with --trust PEER_ID, or believe ' +
      'everyone with --trust any'
    )
  }
  if (!settings.fetch && settings.acceptCrawls) {
    return '--accept-crawls and --no-fetch cannot go together: a crawl fetches from origins'
  }
  return undefined
}
