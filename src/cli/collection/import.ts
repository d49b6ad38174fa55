import { resolve } from 'node:path'
import type { Command } from 'commander'
import { type ImportResult, importCollection } from '../../collections/archives/commands.ts'
import { harmless } from '../../usage/harmless.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { reasonLines, sizeOf } from './add.ts'
import { folderSettings } from './folder-node.ts'
import { runWithSteps } from './steps.ts'

export function define(command: Command): void {
  addSettingsOptions(command, ['data', 'maxStoreBytes', 'workers'])
    .description('Makes a collection of an archive.')
    .argument('<FILE>', 'A .w2m, .zim, .warc, .warc.gz or .wacz file, or a part of a split ZIM file.')
    .option('--name <NAME>', "The collection's name. Default: the file's, or the one that a .w2m file holds.")
    .option('--force', 'Replaces a collection of that name, even if the archive lacks most of its pages.')
    .action(async (file: string, { name, force }: { name?: string; force?: boolean }) => {
      const result = await runWithSteps(folderSettings(command), importCollection, {
        file: resolve(file),
        name,
        force,
      })
      process.stdout.write(`${linesOf(result).map(harmless).join('\n')}\n`)
    })
}

function linesOf({ collection, isNew, unused, failures }: ImportResult): string[] {
  const { name, start } = collection
  return [
    `${isNew ? `Imported "${name}"` : `"${name}" is unchanged`}: ${sizeOf(collection)}.`,
    ...(unused > 0
      ? [`Scripts, style sheets and fonts, which are not needed: ${unused.toLocaleString('en')}.`]
      : []),
    ...reasonLines('Not kept', failures),
    `Read it in the portal at ${start}`,
  ]
}
