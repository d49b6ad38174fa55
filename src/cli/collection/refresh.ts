import type { Command } from 'commander'
import { refreshCollection } from '../../collections/collect/commands.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { FETCH_SETTINGS, printResult } from './add.ts'
import { folderSettings, PEER_SETTINGS } from './folder-node.ts'
import { runWithSteps } from './steps.ts'

export function define(command: Command): void {
  command
    .description('Fetches what has changed: from the site on its publisher, and from peers on a follower.')
    .argument('<NAME>', 'The collection.')
    .option('--force', 'Publishes the new version even if it loses or wholly replaces most pages.')
  addSettingsOptions(command, [...FETCH_SETTINGS, ...PEER_SETTINGS]).action(
    async (name: string, { force }: { force?: boolean }) => {
      printResult(await runWithSteps(folderSettings(command), refreshCollection, { name, force }))
    },
  )
}
