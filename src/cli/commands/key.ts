import { writeFileSync } from 'node:fs'
import type { Command } from 'commander'
import { messageOf, W2mError } from '../../model/errors.ts'
import { formatNetworkKey, makeNetworkKey } from '../../p2p/membership/network-key.ts'

export function define(command: Command): void {
  command
    .argument('[FILE]', 'A new file, which only you can read. Without it, the key is printed.')
    .action((path: string | undefined) => {
      const text = formatNetworkKey(makeNetworkKey())
      if (path === undefined || path === '-') return void process.stdout.write(text)
      writeKey(path, text)
      process.stderr.write(`Wrote ${path}. Give a copy to each member, who names it with --network-key.\n`)
    })
}

function writeKey(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: 'wx', mode: 0o600, flush: true })
  } catch (cause) {
    const isThere = (cause as NodeJS.ErrnoException).code === 'EEXIST'
    const reason = isThere
      ? 'it exists, and may be the key of a network. Choose another name'
      : messageOf(cause)
    throw new W2mError('bad-file', `${path} was not written: ${reason}`, { cause })
  }
}
