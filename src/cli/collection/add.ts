import type { Command } from 'commander'
import {
  type AddOptions,
  addCollection,
  type CollectResult,
  DEFAULT_DELAY_MS,
  MAX_DELAY_MS,
  type Reasons,
} from '../../collections/collect/commands.ts'
import { parseEvery } from '../../collections/collect/duration.ts'
import type { SettingName } from '../../node/settings-table.ts'
import { harmless } from '../../usage/harmless.ts'
import { countOf, formatBytes, formatDuration } from '../../usage/units.ts'
import { wholeNumber } from '../arguments.ts'
import { ORIGIN_SETTINGS } from '../settings-flags.ts'
import { addSettingsOptions } from '../settings-options.ts'
import { folderSettings } from './folder-node.ts'
import { runWithSteps } from './steps.ts'

/** They count where no node runs on the folder. A running node goes by its own. */
export const FETCH_SETTINGS: SettingName[] = ['data', 'maxStoreBytes', 'workers', ...ORIGIN_SETTINGS]

export function define(command: Command): void {
  command
    .description("Keeps a site's pages, pictures and files, or a feed's articles. Run it again to resume.")
    .argument('<NAME>', 'What to call the collection.')
    .argument('<URL>', "Its start page. The pages in this page's folder and below are kept.")
    .option(
      '--max-pages <N>',
      'Keeps at most this many pages. Default: all, or 200 of a feed.',
      wholeNumber(1),
    )
    .option('--depth <N>', 'Follows at most this many links from the start.', wholeNumber(0))
    .option(
      '--delay <MS>',
      `Between requests to one host. Default: ${DEFAULT_DELAY_MS}.`,
      wholeNumber(0, MAX_DELAY_MS),
    )
    .option('--every <DURATION>', 'Has a running node refresh it this often, such as 12h or 7d.')
    .option('--force', 'Replaces a collection of that name, even if most of its pages are lost.')
  addSettingsOptions(command, FETCH_SETTINGS).action(
    async (name: string, url: string, options: AddOptions) => {
      const { maxPages, depth, delay, force } = options
      const every = options.every === undefined ? undefined : parseEvery(options.every)
      const result = await runWithSteps(folderSettings(command), addCollection, {
        name,
        url,
        maxPages,
        depth,
        delay,
        every,
        force,
      })
      printResult(result, [
        ...(every === undefined
          ? []
          : [`While the node runs, it refreshes it every ${formatDuration(every / 1000)}.`]),
        `Read it in the portal at ${result.collection.start}`,
      ])
    },
  )
}

export function printResult(result: CollectResult, more: string[] = []): void {
  const { collection, isNew, changes, failures, stale, downloadedBytes } = result
  const { name } = collection
  const what = !isNew ? `"${name}" is unchanged` : changes ? `Refreshed "${name}"` : `Kept "${name}"`
  const lines = [
    `${what}: ${sizeOf(collection)}. Downloaded ${formatBytes(downloadedBytes)}.`,
    ...(isNew && changes
      ? [`Pages: ${changes.added} new, ${changes.changed} changed, ${changes.removed} gone.`]
      : []),
    ...reasonLines('Not kept', failures),
    ...reasonLines('Kept as it was', stale),
    ...more,
  ]
  process.stdout.write(`${lines.map(harmless).join('\n')}\n`)
}

export function sizeOf({
  pages,
  pictures,
  files,
  bytes,
}: Record<'pages' | 'pictures' | 'files' | 'bytes', number>): string {
  return `${countOf(pages, 'page')}, ${countOf(pictures, 'picture')} and ${countOf(files, 'file')} in ${formatBytes(bytes)}`
}

export function reasonLines(heading: string, reasons: Reasons): string[] {
  return reasons.map(
    ({ reason, count, url }) => `${heading}: ${url}${count > 1 ? ` and ${count - 1} more` : ''}: ${reason}.`,
  )
}
