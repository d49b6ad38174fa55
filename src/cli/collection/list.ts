import type { Command } from 'commander'
import { listCollections } from '../../collections/commands.ts'
import type { CollectionSummary } from '../../model/collection/summary.ts'
import { reportText } from '../../render/report.ts'
import { harmless } from '../../usage/harmless.ts'
import { countOf, formatBytes } from '../../usage/units.ts'
import { runOnNode } from '../run-on-node.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { folderSettings, PEER_SETTINGS } from './folder-node.ts'

export function define(command: Command): void {
  addSettingsOptions(command, ['data', ...PEER_SETTINGS])
    .description('Lists the collections that this node holds, and those that its peers offer.')
    .option('--json', 'Prints the answer of /api/collections.')
    .action(async ({ json }: { json?: boolean }) => {
      const collections = await runOnNode(folderSettings(command), listCollections, {})
      process.stdout.write(json ? `${harmless(JSON.stringify({ collections }))}\n` : textOf(collections))
    })
}

function textOf(collections: CollectionSummary[]): string {
  if (collections.length === 0)
    return 'There are no collections. "w2m-node collection add NAME URL" makes one.\n'
  const sections = collections.map(({ name, title, pages, pictures, files, bytes, held, ...rest }) => {
    const counts = `${countOf(pages, 'page')}, ${countOf(pictures, 'picture')}, ${countOf(files, 'file')}`
    const facts = [
      ['Title', title],
      ['Size', `${counts}; ${formatBytes(bytes)}, ${held ? 'on this node' : 'on a peer'}`],
      ['Version', `${rest.version} of ${rest.updatedAt.slice(0, 16).replace('T', ' ')} UTC`],
      ['Publisher', rest.publisher],
    ] as const
    return { heading: name, parts: [{ facts: [...facts] }] }
  })
  return reportText({ title: countOf(collections.length, 'collection'), sections })
}
