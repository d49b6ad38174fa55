import { existsSync } from 'node:fs'
import { type Command, Option } from 'commander'
import { describePage } from '../../ingest/adapted-page.ts'
import { extract, seal } from '../../ingest/convert.ts'
import type { Extracted } from '../../ingest/formats/format.ts'
import { checkReadable, PROBLEM_MESSAGES } from '../../ingest/problems.ts'
import { hasCode, W2mError } from '../../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../../model/page-url.ts'
import { renderMarkdown } from '../../render/formats/markdown.ts'
import { renderStandalonePage } from '../../render/formats/standalone-page.ts'
import { renderText } from '../../render/formats/text.ts'
import { harmless } from '../../usage/harmless.ts'
import { readSavedPage } from '../adapt-source.ts'
import { addSettingsOptions, ORIGIN_SETTINGS } from '../settings-flags.ts'

const RENDERERS = { text: renderText, markdown: renderMarkdown, html: renderStandalonePage }

/** Reserved by RFC 2606, so a link that was resolved against it leads nowhere rather than astray. */
const UNKNOWN_ADDRESS = parsePageUrl('https://unknown.invalid/')

const NOTICES = {
  'bot-check': 'this is a check for robots, not the page itself',
  'needs-script': 'the page is empty without scripts: save it in a browser, and adapt the file',
}

interface Options {
  url?: string
  format: keyof typeof RENDERERS | 'json'
  all?: boolean
}

export function define(command: Command): void {
  command
    .argument('<FILE|URL|->', 'A saved page, text, feed or PDF, a web address, or - for standard input.')
    .option('--url <URL>', "A file's address, against which its links are resolved.")
    .addOption(
      new Option('--format <FORMAT>', 'What to print.')
        .choices([...Object.keys(RENDERERS), 'json'])
        .default('text'),
    )
    .option('--all', 'Prints every block, not only the main ones. JSON always has them all.')
  addSettingsOptions(command, ORIGIN_SETTINGS)
  command.action(async (source: string, options: Options) => {
    const page = await load(source, options, command)
    checkReadable(page.head, source === '-' ? 'standard input' : source)
    const output = print(page, options)
    process.stdout.write(output)
    if (page.head.problem !== undefined) warn(`${source} ${PROBLEM_MESSAGES[page.head.problem]}`)
    if (page.notice !== undefined) warn(NOTICES[page.notice])
    if (options.format !== 'text' && output.includes(UNKNOWN_ADDRESS)) {
      warn(`the page's address is unknown, so ${UNKNOWN_ADDRESS} stands for it; give it with --url`)
    }
  })
}

async function load(source: string, options: Options, command: Command): Promise<Extracted> {
  if (/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(source)) {
    if (options.url !== undefined)
      throw new W2mError('bad-request', "--url names a file's address, so it cannot go with a URL")
    return fetchPage(parsePageUrl(source), command)
  }
  if (
    /^(?:[\w-]+\.)+(?!x?html?$|txt$|md$|pdf$|rss$|atom$|rdf$|xml$|json$)[a-z]{2,}(?:$|\/)/i.test(source) &&
    !existsSync(source)
  ) {
    throw new W2mError('bad-file', `${source}: no such file; for a web page, write https://${source}`)
  }
  const given = options.url === undefined ? undefined : parsePageUrl(options.url)
  const saved = await readSavedPage(source)
  return extract({ ...saved, url: given ?? saved.url ?? UNKNOWN_ADDRESS })
}

/** Fetches as a node does: with the address guard, the host lists and the limits. */
async function fetchPage(url: PageUrl, command: Command): Promise<Extracted> {
  // These take longer to load than a file takes to adapt.
  const { settingsFrom } = await import('../settings-options.ts')
  const { download } = await import('../../ingest/download.ts')
  const { Origins } = await import('../../origin/origins.ts')
  const { Meter } = await import('../../usage/meter.ts')
  const origins = new Origins({ meter: new Meter({ clock: Date }, {}), clock: Date }, settingsFrom(command))
  try {
    const { output } = await download(origins, { url, opensAttachments: true }, (resource) =>
      extract(resource),
    )
    return output as Extracted
  } catch (error) {
    if (!hasCode(error, 'bot-check')) throw error
    throw new W2mError('bot-check', `${url} checks for robots: save it in a browser, and adapt the file`)
  } finally {
    await origins.stop()
  }
}

function print(page: Extracted, { format, all = false }: Options): string {
  if (format !== 'json') return RENDERERS[format]({ head: page.head, regions: page.regions, all })
  const json = JSON.stringify(describePage(seal(page)), null, 2)
  return `${json.split('\n').map(harmless).join('\n')}\n`
}

function warn(message: string): void {
  process.stderr.write(`w2m-node: ${message}\n`)
}
