import type { Command } from 'commander'
import type { Settings } from '../../node/settings.ts'
import type { SettingName } from '../../node/settings-table.ts'
import { settingsFrom } from '../settings-options.ts'

/** For the node that a command starts where none runs on the data folder. It takes no fixed port, and is quiet. */
export const FOLDER_NODE_DEFAULTS = { http: false, listen: '/ip4/127.0.0.1/tcp/0', logLevel: 'warn' } as const

/** By which such a node finds peers, beside those that the folder remembers. */
export const PEER_SETTINGS: SettingName[] = ['join', 'bootstrap', 'networkKey', 'trust']

export function folderSettings(command: Command): Settings {
  return settingsFrom(command, FOLDER_NODE_DEFAULTS)
}
