import { type Command, Option } from 'commander'
import type { SettingsInput } from '../node/settings.ts'
import { flagOf, SETTING_NAMES, SETTINGS, type Setting, type SettingName } from '../node/settings-table.ts'

// This file loads no parser, so a command that seldom reads its settings, such as `adapt`, starts quickly.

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
    if (setting.off) command.option(flagOf(name).replace('--', '--no-'), setting.off)
  }
  return command
}

export function settingsTakenBy(command: Command): readonly SettingName[] {
  return taken.get(command) ?? []
}

/** For a command that fetches: where it may connect, and for how long. */
export const ORIGIN_SETTINGS = [
  'allowPrivate',
  'proxyResolves',
  'allowHost',
  'denyHost',
  'fetchTimeoutSeconds',
] as const
