import type { Command } from 'commander'
import type { Settings } from '../../node/settings.ts'
import { settingsFrom } from '../settings-options.ts'

/** For the node that a command starts where none runs on the data folder. It takes no fixed port, and is quiet. */
export const FOLDER_NODE_DEFAULTS = { http: false, listen: '/ip4/127.0.0.1/tcp/0', logLevel: 'warn' } as const

export function folderSettings(command: Command): Settings {
  return settingsFrom(command, FOLDER_NODE_DEFAULTS)
}
