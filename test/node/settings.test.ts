import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { Command } from 'commander'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { addSettingsOptions, settingsFrom } from '../../src/cli/settings-options.ts'
import { encodeInvitation, keepInvitation } from '../../src/node/invitation.ts'
import { resolveSettings, type SettingsInput } from '../../src/node/settings.ts'
import { fromConfigFile, fromVariables } from '../../src/node/settings-sources.ts'
import {
  flagOf,
  SETTING_NAMES,
  SETTINGS,
  type SettingName,
  variableOf,
} from '../../src/node/settings-table.ts'
import { tempFolder } from '../support/folder.ts'

const PEER = '12D3KooWDpJ7As7BWAwRMfu1VU2WCqNjvq387JEYKDBj4kx6nXTN'
const OUTSIDE = '/ip4/0.0.0.0/tcp/4080'
const INVITATION = encodeInvitation({ bootstrap: [], networkKey: new Uint8Array(32) })

const configFile = (text: string) => join(tempFolder({ 'w2m.yaml': text }), 'w2m.yaml')

function fromCommandLine(args: string[], names?: SettingName[], defaults?: SettingsInput) {
  const command = addSettingsOptions(new Command().exitOverride(), names).parse(args, { from: 'user' })
  return settingsFrom(command, defaults)
}

describe('values', () => {
  test('with no settings a node stays on loopback and keeps its guard', () => {
    expect(resolveSettings()).toMatchObject({
      http: { host: '127.0.0.1', port: 8080 },
      listen: ['/ip4/127.0.0.1/tcp/4080'],
      allowPrivate: false,
      fetch: true,
      trust: [],
      maxStoreBytes: 1e9,
    })
  })

  test.each<[SettingsInput, object]>([
    [{ http: 9000 }, { http: { host: '127.0.0.1', port: 9000 } }],
    [{ http: 'http://LocalHost:81/' }, { http: { host: 'localhost', port: 81 } }],
    [{ http: '[::1]:0' }, { http: { host: '::1', port: 0 } }],
    [{ http: 'off' }, { http: false }],
    [
      { maxStoreBytes: '1.5 gb', splitBytes: '2MiB' },
      { maxStoreBytes: 1.5e9, splitBytes: 2_097_152 },
    ],
    [{ denyHost: 'A.test, https://b.test/' }, { denyHost: ['a.test', 'b.test'] }],
    [{ trust: ['any', `/ip4/127.0.0.1/tcp/1/p2p/${PEER}`] }, { trust: [PEER] }],
    [
      { noFetch: true, prefetch: false },
      { fetch: false, prefetch: false },
    ],
    [{ data: '~/node' }, { data: join(homedir(), 'node') }],
    [{ listen: [] }, { listen: [] }],
  ])('%j is understood, and resolving again changes nothing', (input, expected) => {
    const settings = resolveSettings(input)
    expect(settings).toMatchObject(expected)
    expect(resolveSettings(settings)).toEqual(settings)
  })

  test.each([
    [{ alowHost: 'a.test' }, 'alowHost: no such setting; did you mean "allowHost"?'],
    [{ http: '127.0.0.1:99999' }, 'is not HOST:PORT'],
    [{ bootstrap: 'peer.test:4080' }, 'such as /dns/peer.test/tcp/4080'],
    [{ bootstrap: `/ip4/127.0.0.1/tcp/1/p2p/${PEER.slice(0, -3)}` }, 'cut short'],
    [{ listen: '/ip4/127.0.0.1/udp/1' }, 'is not a TCP multiaddr'],
    [{ trust: 'everyone' }, 'is not "any" or a peer ID'],
    [{ maxStoreBytes: '1,5GB' }, 'is not a size'],
    [{ workers: 0 }, 'from 1 to 256'],
    [{ allowPrivate: 'perhaps' }, 'is not true or false'],
    [{ allowHost: '' }, 'the value is empty'],
    [{ allowHost: ',' }, 'the value is empty'],
    [{ trustedProxy: 'nginx' }, 'is not an IP address'],
    [{ logLevel: 'debgu' }, 'did you mean "debug"?'],
    [{ fetch: true, noFetch: true }, 'given twice'],
    [{ join: INVITATION.slice(0, -4) }, 'cut short'],
  ])('%j is refused with its cause', (input, message) => {
    expect(() => resolveSettings(input as SettingsInput)).toThrow(message)
  })
})

describe('unsafe combinations', () => {
  test.each<[SettingsInput, string]>([
    [{ listen: OUTSIDE }, '--trust'],
    [{ bootstrap: '/dns/peer.test/tcp/4080' }, '--trust'],
    [{ announce: '/ip4/192.0.2.1/tcp/4080' }, '--trust'],
    [{ relay: `/ip4/192.0.2.1/tcp/4080/p2p/${PEER}` }, '--trust'],
    [{ allowPrivate: true, listen: OUTSIDE, trust: PEER }, '--allow-private is refused'],
    [{ allowPrivate: true, http: '0.0.0.0:8080', networkKey: 'key' }, '--allow-host'],
    [{ join: INVITATION, networkKey: 'key' }, 'cannot go together'],
  ])('%j is refused', (input, message) => {
    expect(() => resolveSettings(input)).toThrow(message)
  })

  test.each<SettingsInput>([
    { listen: OUTSIDE, trust: 'any' },
    { listen: OUTSIDE, networkKey: 'key', allowPrivate: true },
    { listen: OUTSIDE, join: INVITATION, allowPrivate: true },
    { allowPrivate: true, bootstrap: ['/ip6/::1/tcp/1', '/dns4/localhost/tcp/1'] },
    { allowPrivate: true, http: '0.0.0.0:8080', allowHost: 'intranet.test' },
  ])('%j is taken', (input) => {
    expect(() => resolveSettings(input)).not.toThrow()
  })

  test('a folder that has joined a network needs no invitation again', () => {
    const data = tempFolder()
    keepInvitation(data, INVITATION)
    expect(resolveSettings({ data, listen: OUTSIDE }).join).toBe(INVITATION)
  })
})

describe('sources', () => {
  test('flags win over variables, and variables over the file', () => {
    onTestFinished(() => void vi.unstubAllEnvs())
    const file =
      'version: 1\nworkers: 1\nclient-rate: 1\npeerRate: 1\nno-prefetch: yes\ndata: here\ndeny-host: [c.test]'
    const path = configFile(file)
    for (const [name, value] of Object.entries({
      CONFIG: path,
      WORKERS: '2',
      CLIENT_RATE: '2',
      NO_FETCH: '1',
      SITES: '',
    })) {
      vi.stubEnv(`W2M_${name}`, value)
    }
    expect(fromCommandLine(['--workers', '3', '--deny-host', 'a.test', '--deny-host=b.test'])).toMatchObject({
      ...{ workers: 3, clientRate: 2, peerRate: 1, fetch: false, prefetch: false },
      data: join(path, '../here'),
      denyHost: ['a.test', 'b.test'],
    })
  })

  test('prefetch takes a word, or a switch', () => {
    const flags = [[], ['--prefetch', 'links'], ['--no-prefetch']]
    expect(flags.map((args) => fromCommandLine(args).prefetch)).toEqual(['next', 'links', false])
    const lines = [
      'prefetch: Next',
      'prefetch: true',
      'prefetch: false',
      'no-prefetch: true',
      'no-prefetch: false',
    ]
    const read = lines.map((line) => fromConfigFile(configFile(line)).prefetch)
    expect(read).toEqual(['next', 'links', false, false, 'next'])
    expect(fromVariables({ W2M_NO_PREFETCH: '1' }, () => {})).toEqual({ prefetch: false })
    expect(() => fromCommandLine(['--prefetch', 'link'])).toThrow('did you mean "links"')
  })

  test('a command reads only its own settings, over its own defaults', () => {
    const args = ['--config', configFile('sites: here\nworkers: 1')]
    const settings = fromCommandLine(args, ['workers'], { http: false, workers: 2 })
    expect([settings.sites, settings.http, settings.workers]).toEqual([undefined, false, 1])
  })

  test('a fault names the flag, the variable, or the file and line', () => {
    expect(() => fromCommandLine(['--client-rate', 'fast'])).toThrow('--client-rate: "fast" is not a number')
    expect(() => fromVariables({ W2M_BOOSTRAP: 'x' }, () => {})).toThrow('did you mean "W2M_BOOTSTRAP"?')
    expect(() => fromConfigFile(configFile('workers: 1\nalow-host: a'))).toThrow(
      'w2m.yaml:2: alow-host: no such setting; did you mean "allow-host"?',
    )
    expect(() => fromConfigFile(configFile('workers=1'))).toThrow('one a line')
    expect(() => fromConfigFile(configFile('version: 2'))).toThrow('needs a newer w2m')
  })

  test('a variable that resembles no setting is only warned of', () => {
    const warnings: string[] = []
    expect(fromVariables({ W2M_SERVICE_HOST: 'x' }, (warning) => warnings.push(warning))).toEqual({})
    expect(warnings).toEqual(['W2M_SERVICE_HOST is not a setting, and is ignored'])
  })
})

test('the table in docs/settings.md is the one in the code', () => {
  const rows = SETTING_NAMES.flatMap((name) => {
    const { argument, repeatable, help, off, default: usual } = SETTINGS[name]
    const flag = [flagOf(name), argument].filter(Boolean).join(' ')
    const shown = argument === undefined ? '' : (usual ?? '')
    const row = `| \`${flag}\` | \`${variableOf(name)}\` | ${shown} | ${help}${repeatable ? ' Repeatable.' : ''} |`
    return off ? [row, `| \`--no-${name}\` | \`W2M_NO_${name.toUpperCase()}\` |  | ${off} |`] : row
  })
  const page = readFileSync(new URL('../../docs/settings.md', import.meta.url), 'utf8')
  expect(page.split('\n').filter((line) => line.includes(' | `W2M_'))).toEqual(rows)
})
