import { existsSync, realpathSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { isLoopbackAddress, type Settings } from '../node/settings.ts'

const LAUNCHER = fileURLToPath(new URL('../../bin/w2m-node.js', import.meta.url))

/** The words that run this program from any folder. */
function ownCommand(): string {
  // npm and npx add folders to PATH that the user's own shell lacks.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
  const found = folders.map((folder) => join(folder, 'w2m-node')).find((path) => existsSync(path))
  return found !== undefined && realpathSync(found) === LAUNCHER ? 'w2m-node' : `node ${quoted(LAUNCHER)}`
}

/** The command by which a second node on this machine joins. Gives nothing for a node that listens nowhere. */
export function joinCommand(settings: Settings, peerId: string, addresses: string[]): string | undefined {
  // An announced address may work only from outside the router.
  const listening = settings.listen
    .filter((address) => !address.endsWith('/tcp/0'))
    .map((address) => `${address.replace('/0.0.0.0/', '/127.0.0.1/').replace('/::/', '/::1/')}/p2p/${peerId}`)
  const known = [...addresses, ...listening]
  const address = known.find(isLoopbackAddress) ?? known[0]
  if (address === undefined) return undefined

  const flag = (name: string, ...values: Array<string | undefined>): string[] =>
    values.flatMap((value) => (value === undefined ? [] : [name, quoted(value)]))
  return [
    ownCommand(),
    ...flag('--bootstrap', address),
    ...flag('--http', '127.0.0.1:0'),
    ...flag('--listen', '/ip4/127.0.0.1/tcp/0'),
    ...flag('--data', unusedFolder(settings.data)),
    ...flag('--network-key', settings.networkKey),
    // The invitation is a secret, and this line may end up in a log.
    ...(settings.join === undefined ? [] : [`--join "$(cat ${quoted(join(settings.data, 'invitation'))})"`]),
    ...flag('--trust', settings.trust.length > 0 ? peerId : undefined),
    // Either node may be a page's home, so both must read the same hosts.
    ...(settings.allowPrivate ? ['--allow-private'] : []),
    ...flag('--allow-host', ...settings.allowHost),
    ...flag('--deny-host', ...settings.denyHost),
  ].join(' ')
}

function unusedFolder(data: string): string {
  const stem = data.replace(/-\d{1,3}$/, '')
  let number = 2
  while (existsSync(`${stem}-${number}`)) number++
  return `${stem}-${number}`
}

export function quoted(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", String.raw`'\''`)}'`
}
