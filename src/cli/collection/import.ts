import { resolve } from 'node:path'
import type { Command } from 'commander'
import { type ImportResult, importCollection } from '../../collections/archives/commands.ts'
import { harmless } from '../../usage/harmless.ts'
import { formatBytes } from '../../usage/units.ts'
import { runOnNode } from '../run-on-node.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { folderSettings } from './folder-node.ts'
import { countOf } from './list.ts'
import { withSteps } from './steps.ts'

export function define(command: Command): void {
  addSettingsOptions(command, ['data', 'maxStoreBytes', 'workers'])
    .description('Makes a collection of an archive.')
    .argument('<FILE>', 'A .w2m, .zim, .warc, .warc.gz or .wacz file, or a part of a split ZIM file.')
    .option('--name <NAME>', "The collection's name. Default: the file's. A .w2m file keeps its own.")
    .option('--force', 'Replaces a collection of that name, even if the archive lacks most of its pages.')
    .action(async (file: string, { name, force }: { name?: string; force?: boolean }) => {
      const [settings, input] = [folderSettings(command), { file: resolve(file), name, force }]
      const result = await withSteps((onProgress) => runOnNode(settings, importCollection, input, onProgress))
      process.stdout.write(`${linesOf(result).map(harmless).join('\n')}\n`)
    })
}

function linesOf({ collection, isNew, unused, failures }: ImportResult): string[] {
  const { name, pages, pictures, files, bytes, start } = collection
  const kept = `${countOf(pages, 'page')}, ${countOf(pictures, 'picture')} and ${countOf(files, 'file')} in ${formatBytes(bytes)}`
  return [
    isNew ? `Imported "${name}": ${kept}.` : `"${name}" is unchanged: ${kept}.`,
    ...(unused > 0
      ? [`Scripts, style sheets and fonts, which are not needed: ${unused.toLocaleString('en')}.`]
      : []),
    ...failures.map(
      ({ reason, count, url }) => `Not kept: ${url}${count > 1 ? ` and ${count - 1} more` : ''}: ${reason}.`,
    ),
    `Read it in the portal at ${start}`,
  ]
}
