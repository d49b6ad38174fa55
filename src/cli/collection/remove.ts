import type { Command } from 'commander'
import { removeCollection } from '../../collections/commands.ts'
import { runOnNode } from '../run-on-node.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { folderSettings } from './folder-node.ts'

export function define(command: Command): void {
  addSettingsOptions(command, ['data'])
    .description('Removes a collection from this node, and frees its room. Followers keep their copies.')
    .argument('<NAME>', 'Or NAME@PUBLISHER, where two publishers use one name.')
    .action(async (typed: string) => {
      const { name } = await runOnNode(folderSettings(command), removeCollection, { name: typed })
      process.stdout.write(`Removed "${name}".\n`)
    })
}
