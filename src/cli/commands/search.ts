import type { Command } from 'commander'
import { W2mError } from '../../model/errors.ts'
import { rebuildIndex, type SearchAnswer, searchCollections } from '../../search/commands.ts'
import { harmless } from '../../usage/harmless.ts'
import { countOf } from '../../usage/units.ts'
import { folderSettings } from '../collection/folder-node.ts'
import { runWithSteps } from '../collection/steps.ts'
import { addSettingsOptions } from '../settings-options.ts'

const REASONS = { 'no-answer': 'no peer that holds it answered', indexing: 'its index is not whole yet' }

interface Flags {
  collection?: string
  limit?: number
  json?: boolean
  rebuild?: boolean
}

export function define(command: Command): void {
  addSettingsOptions(command, ['data'])
    .argument('[WORDS...]', 'What to search for. Put -- before words that start with a dash.')
    .option('--collection <NAME>', 'Searches only this collection.')
    .option('--limit <N>', 'Prints so many results, up to 100. Default: 10.', Number)
    .option('--json', 'Prints the answer of /api/search.')
    .option('--rebuild', 'Makes the index anew from the store first. It needs no words.')
    .action(async (words: string[], { collection, limit, json, rebuild }: Flags) => {
      if (words.length === 0 && !rebuild)
        throw new W2mError('bad-request', 'say what to search for, as in: w2m-node search clean water')
      const settings = folderSettings(command)
      if (rebuild) {
        const { pages } = await runWithSteps(settings, rebuildIndex, { collection })
        process.stderr.write(`Indexed ${countOf(pages, 'page')}.\n`)
      }
      if (words.length === 0) return
      const input = { query: words.join(' '), collection, limit }
      const answer = await runWithSteps(settings, searchCollections, input)
      for (const { collection, reason } of answer.leftOut)
        process.stderr.write(`Results from "${harmless(collection)}" may be missing: ${REASONS[reason]}.\n`)
      process.stdout.write(json ? `${harmless(JSON.stringify(answer))}\n` : textOf(answer))
    })
}

function textOf({ results }: SearchAnswer): string {
  if (results.length === 0) return 'No page in the collections has these words.\n'
  return results
    .map(({ title, collection, url, anchor, snippet }) => {
      const lines = [
        `${title || url} (${collection})`,
        `  ${url}${anchor ? `#${anchor}` : ''}`,
        `  ${snippet}`,
      ]
      return `${lines.map((line) => harmless(line.replace(/[\r\n]/g, ' '))).join('\n')}\n`
    })
    .join('\n')
}
