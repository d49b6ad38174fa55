import type { Command } from 'commander'
import { followCollection } from '../../collections/peers/commands.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { printResult } from './add.ts'
import { folderSettings, PEER_SETTINGS } from './folder-node.ts'
import { runWithSteps } from './steps.ts'

export function define(command: Command): void {
  command
    .description("Keeps a whole copy of a peer's collection, and keeps it current.")
    .argument('<NAME>', 'One that "collection list" shows.')
    .option('--publisher <PEER_ID>', 'Whose, where two publishers use the name.')
  addSettingsOptions(command, ['data', 'maxStoreBytes', ...PEER_SETTINGS]).action(
    async (name: string, { publisher }: { publisher?: string }) => {
      const result = await runWithSteps(folderSettings(command), followCollection, { name, publisher })
      printResult(result, [
        'While the node runs, it gets new versions by itself.',
        `Read it in the portal at ${result.collection.start}`,
      ])
    },
  )
}
