import type { Command } from 'commander'
import { resolveSettings, type Settings, type SettingsInput } from '../node/settings.ts'
import { fromConfigFile, fromFlags, fromOptions, fromVariables } from '../node/settings-sources.ts'
import type { SettingName } from '../node/settings-table.ts'
import { addSettingsOptions, settingsTakenBy } from './settings-flags.ts'

export { addSettingsOptions }

/**
 * What the user set, of the settings that the command takes: flags win over variables, and those over the
 * file. The others are left out, so a file that is written for `start` also serves `status` or `crawl`.
 */
export function givenSettings(command: Command): Partial<Settings> {
  const names = settingsTakenBy(command)
  const typed = names.filter((name) => command.getOptionValueSource(name) === 'cli')
  const config: string | undefined = command.getOptionValue('config') ?? (process.env.W2M_CONFIG || undefined)
  const given = {
    ...(config === undefined ? {} : fromConfigFile(config)),
    ...fromVariables(process.env, (warning) => process.stderr.write(`w2m-node: ${warning}\n`)),
    ...fromFlags(Object.fromEntries(typed.map((name) => [name, command.getOptionValue(name)]))),
  }
  return Object.fromEntries(Object.entries(given).filter(([name]) => names.includes(name as SettingName)))
}

/** The complete settings: what the user set, over the command's own `defaults`, over the usual ones. */
export function settingsFrom(command: Command, defaults: SettingsInput = {}): Settings {
  return resolveSettings({ ...fromOptions(defaults), ...givenSettings(command) })
}
