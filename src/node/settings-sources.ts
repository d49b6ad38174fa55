import { dirname, resolve } from 'node:path'
import { didYouMean, suggest } from '../files/suggest.ts'
import { YamlFile } from '../files/yaml-file.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import {
  flagOf,
  SETTING_NAMES,
  SETTINGS,
  type SettingName,
  type Settings,
  variableOf,
} from './settings-table.ts'
import { schemasFrom } from './settings-values.ts'

/** Where values come from, and how a fault in one of them is named. */
interface Source {
  folder: string
  fault(key: string, cause: string): string
  /** How this source would spell a setting, for suggestions. */
  spell(name: SettingName): string
}

const CONFIG_VARIABLE = 'W2M_CONFIG'

function fold(key: string): string {
  return key.replace(/^W2M_/, '').replace(/[-_]/g, '').toLowerCase()
}

/** `allowHost`, `allow-host` and `W2M_ALLOW_HOST` are one key. `noFetch: true` means `fetch: false`. */
const KEYS = new Map<string, { name: SettingName; isNegated: boolean }>([
  ...SETTING_NAMES.map((name) => [fold(name), { name, isNegated: false }] as const),
  ...SETTING_NAMES.filter(canBeOff).map((name) => [`no${fold(name)}`, { name, isNegated: true }] as const),
])

function canBeOff(name: SettingName): boolean {
  return SETTINGS[name].default === true || SETTINGS[name].off !== undefined
}

function readAll(given: object, source: Source): Partial<Settings> {
  const settings: Record<string, unknown> = {}
  const schemas = schemasFrom(source.folder)
  for (const [key, value] of Object.entries(given)) {
    if (value === undefined) continue
    try {
      const known = KEYS.get(fold(key))
      if (known === undefined)
        throw new Error(`no such setting${didYouMean(key, SETTING_NAMES.map(source.spell))}`)
      if (value === null) throw new Error('it has no value')
      if (known.name in settings) throw new Error('this setting is given twice')
      const { schema, default: usual } = SETTINGS[known.name]
      const { data, error } = (known.isNegated ? schemas.onOrOff : schema(schemas)).safeParse(value)
      if (error) throw new Error(error.issues[0]?.message)
      settings[known.name] = known.isNegated ? !data && usual : data
    } catch (error) {
      throw new W2mError('bad-settings', source.fault(key, messageOf(error)))
    }
  }
  return settings
}

/** The settings that a program passes. */
export function fromOptions(options: object): Partial<Settings> {
  return readAll(options, { folder: '.', fault: (key, cause) => `${key}: ${cause}`, spell: (name) => name })
}

/** The settings of the command line, under their names in camelCase. */
export function fromFlags(flags: object): Partial<Settings> {
  const fault = (key: string, cause: string): string => `${flagOf(key as SettingName)}: ${cause}`
  return readAll(flags, { folder: '.', fault, spell: flagOf })
}

/**
 * An empty variable counts as unset. One that resembles no setting is only warned of, since container
 * platforms define variables such as W2M_SERVICE_HOST on their own.
 */
export function fromVariables(env: NodeJS.ProcessEnv, warn: (message: string) => void): Partial<Settings> {
  const known = [...SETTING_NAMES.map(variableOf), 'W2M_NO_PREFETCH', CONFIG_VARIABLE]
  const given = Object.entries(env).filter(([key, value]) => {
    if (!key.startsWith('W2M_') || key === CONFIG_VARIABLE || !value?.trim()) return false
    if (KEYS.has(fold(key))) return true
    const meant = suggest(
      fold(key),
      known.map((variable) => variable.slice('W2M_'.length)),
    )
    if (meant) throw new W2mError('bad-settings', `${key}: no such setting; did you mean "W2M_${meant}"?`)
    warn(`${key} is not a setting, and is ignored`)
    return false
  })
  const fault = (key: string, cause: string): string => `${key}: ${cause}`
  return readAll(Object.fromEntries(given), { folder: '.', fault, spell: variableOf })
}

/** Paths in the file start from its own folder, so it works from wherever the node is started. */
export function fromConfigFile(path: string): Partial<Settings> {
  try {
    const file = new YamlFile(path)
    if (typeof file.value !== 'object' || Array.isArray(file.value)) {
      throw file.error([], 'settings are written one a line, as in "http: 127.0.0.1:8080"')
    }
    const { version = 1, ...given } = file.value as Record<string, unknown>
    if (String(version) !== '1') throw file.error(['version'], 'version: must be 1')
    return readAll(given, {
      folder: dirname(resolve(path)),
      fault: (key, cause) => file.error([key], `${key}: ${cause}`).message,
      spell: (name) => flagOf(name).slice(2),
    })
  } catch (error) {
    throw new W2mError('bad-settings', messageOf(error))
  }
}
