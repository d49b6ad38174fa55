import { resolve } from 'node:path'
import type { Command } from 'commander'
import { exportCollection } from '../../collections/archives/commands.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { sizeOf } from './add.ts'
import { folderSettings } from './folder-node.ts'
import { runWithSteps } from './steps.ts'

export function define(command: Command): void {
  addSettingsOptions(command, ['data', 'maxStoreBytes'])
    .description('Writes a collection to a file.')
    .argument('<NAME>', 'Or NAME@PUBLISHER, where two publishers use one name.')
    .argument('<FILE>', 'A .w2m file, for another node, or an .epub file, for e-readers.')
    .option('--since <VERSION>', 'Writes only what changed, for a node that has this version.')
    .action(async (name: string, file: string, options: { since?: string }) => {
      const input = { name, file: resolve(file), since: options.since }
      const { version, since, ...size } = await runWithSteps(folderSettings(command), exportCollection, input)
      process.stdout.write(`Wrote ${file}: ${sizeOf(size)}.\n`)
      if (version)
        process.stdout.write(`It gives version ${version}${since ? `, to a node that has ${since}` : ''}.\n`)
    })
}
