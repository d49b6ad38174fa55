import type { Command } from 'commander'
import { type Limits, limitsOf } from '../../node/data-folder.ts'
import { defaultSettings, resolveSettings, type Settings } from '../../node/settings.ts'
import type { SettingName } from '../../node/settings-table.ts'
import { settingsTakenBy } from '../settings-flags.ts'
import { givenSettings } from '../settings-options.ts'

/** For the node that a command starts where none runs on the data folder. It takes no fixed port, and is quiet. */
export const FOLDER_NODE_DEFAULTS = { http: false, listen: '/ip4/127.0.0.1/tcp/0', logLevel: 'warn' } as const

/** By which such a node finds peers, beside those that the folder remembers. */
export const PEER_SETTINGS: SettingName[] = ['join', 'bootstrap', 'networkKey', 'trust']

/** What the user set, over the limits of the node that last ran on the folder. */
export function folderSettings(command: Command): Settings {
  const given = givenSettings(command)
  const limits = folderLimits(given)
  // No flag undoes `--no-fetch`, and whoever adds or refreshes a site means it to be fetched.
  const fetch = limits.fetch || settingsTakenBy(command).includes('fetchTimeoutSeconds')
  return resolveSettings({ ...FOLDER_NODE_DEFAULTS, ...limits, fetch, ...given })
}

export function folderLimits(given: Partial<Settings>): Limits {
  const usual = defaultSettings()
  return limitsOf(given.data ?? usual.data, usual)
}
