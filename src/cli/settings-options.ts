import { type Command, Option } from 'commander'
import { resolveSettings, type Settings, type SettingsInput } from '../node/settings.ts'
import { fromConfigFile, fromFlags, fromOptions, fromVariables } from '../node/settings-sources.ts'
import { flagOf, SETTING_NAMES, SETTINGS, type Setting, type SettingName } from '../node/settings-table.ts'

const taken = new WeakMap<Command, readonly SettingName[]>()

/**
 * Gives a command `--config` and the flags of these settings. `defaults` are the command's own, as in
 * `{ listen: '/ip4/127.0.0.1/tcp/0' }`, and only change its help: pass them to `settingsFrom` too.
 */
export function addSettingsOptions(
  command: Command,
  names: readonly SettingName[] = SETTING_NAMES,
  defaults: SettingsInput = {},
): Command {
  taken.set(command, names)
  command.option(
    '--config <FILE>',
    'Reads settings from this YAML file. Flags and W2M_* variables win over it.',
  )
  for (const name of names) {
    const setting: Setting = SETTINGS[name]
    const { argument, repeatable } = setting
    const byDefault = argument === undefined ? undefined : (defaults[name] ?? setting.default)
    const help = [
      setting.help,
      repeatable && 'Repeatable.',
      byDefault !== undefined && `Default: ${byDefault}.`,
    ]
    const option = new Option(
      flagOf(name) + (argument ? ` <${argument}>` : ''),
      help.filter(Boolean).join(' '),
    )
    if (repeatable) option.argParser((value, earlier: string[] = []) => [...earlier, value])
    command.addOption(option)
  }
  return command
}

/**
 * What the user set, of the settings that the command takes: flags win over variables, and those over the
 * file. The others are left out, so a file that is written for `start` also serves `status` or `crawl`.
 */
export function givenSettings(command: Command): Partial<Settings> {
  const names = taken.get(command) ?? []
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
