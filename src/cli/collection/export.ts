import { resolve } from 'node:path'
import type { Command } from 'commander'
import { exportCollection } from '../../collections/archives/commands.ts'
import { formatBytes } from '../../usage/units.ts'
import { runOnNode } from '../run-on-node.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { folderSettings } from './folder-node.ts'
import { countOf } from './list.ts'
import { withSteps } from './steps.ts'

export function define(command: Command): void {
  addSettingsOptions(command, ['data', 'maxStoreBytes'])
    .description('Writes a collection to a file.')
    .argument('<NAME>', 'Or NAME@PUBLISHER, where two publishers use one name.')
    .argument('<FILE>', 'An .epub file, for e-readers.')
    .action(async (name: string, file: string) => {
      const [settings, input] = [folderSettings(command), { name, file: resolve(file) }]
      const { pages, pictures, bytes } = await withSteps((onProgress) =>
        runOnNode(settings, exportCollection, input, onProgress),
      )
      process.stdout.write(
        `Wrote ${file}: ${countOf(pages, 'page')} and ${countOf(pictures, 'picture')} in ${formatBytes(bytes)}.\n`,
      )
    })
}
