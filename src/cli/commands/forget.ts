import type { Command } from 'commander'
import { forgetPage } from '../../collections/commands.ts'
import { parseAddress } from '../../model/address.ts'
import { folderSettings } from '../collection/folder-node.ts'
import { runOnNode } from '../run-on-node.ts'
import { addSettingsOptions } from '../settings-options.ts'

export function define(command: Command): void {
  addSettingsOptions(command, ['data'])
    .argument('<URL>', 'The page or picture. Peers keep their own copies.')
    .action(async (typed: string) => {
      // A slip is named before any node is started for it.
      parseAddress(typed)
      const { url, copies, collections } = await runOnNode(folderSettings(command), forgetPage, {
        url: typed,
      })
      const lines = [
        copies > 0 ? `Dropped ${url} from this node's cache.` : `${url} is not in this node's cache.`,
        ...collections.map(
          (name) =>
            `The collection "${name}" lists it, and keeps it until: w2m-node collection remove "${name}"`,
        ),
      ]
      process.stdout.write(`${lines.join('\n')}\n`)
    })
}
