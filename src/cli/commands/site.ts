import { existsSync, statSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { type Command, Option } from 'commander'
import { originFor } from '../../apps/sites/addresses.ts'
import type { DraftJob, draftSite } from '../../apps/sites/draft/draft.ts'
import type { previewPage } from '../../apps/sites/draft/preview.ts'
import { anonymousHeaders } from '../../apps/sites/gateway/headers.ts'
import type { Site } from '../../apps/sites/site-file/site.ts'
import { loadSite } from '../../apps/sites/site-file/site-file.ts'
import { SiteFolder } from '../../apps/sites/site-file/site-folder.ts'
import { domainOf } from '../../apps/sites/site-file/site-schema.ts'
import { doubtsOnTemplates, undefinedBlocks } from '../../apps/sites/site-file/template-doubts.ts'
import { fileError } from '../../files/user-text.ts'
import { messageOf, W2mError } from '../../model/errors.ts'
import { parsePageUrl } from '../../model/page-url.ts'
import { defaultSettings } from '../../node/settings.ts'
import { tooLarge } from '../../origin/body.ts'
import { MAX_PAGE_BYTES } from '../../origin/limits.ts'
import { errorForStatus, Origins } from '../../origin/origins.ts'
import { Meter } from '../../usage/meter.ts'
import { type Task, task, Workers } from '../../workers/workers.ts'
import { describePreview, describeSite } from '../site-report.ts'

const previewTask = task<typeof previewPage>(import.meta.url, '../../apps/sites/draft/preview', 'previewPage')
const draftTask = task<typeof draftSite>(import.meta.url, '../../apps/sites/draft/draft', 'draftSite')

const WEB_ADDRESS = /^https?:\/\//i

export function define(command: Command): void {
  command
    .command('check')
    .description('Checks site files and their templates. A folder is checked as --sites would read it.')
    .argument('<FILE...>', 'A site file, or a folder of them.')
    .action(check)
  command
    .command('preview')
    .description(
      'Shows the rule that matches a page, and what each block and field takes. Exits 1 if the rule fails.',
    )
    .argument('<FILE>', 'The site file.')
    .argument('[PAGE]', "A path, an address on the origin or a mobile domain, or a saved page's file.", '/')
    .option('--url <URL>', "A saved page's address or path, which chooses the rule.")
    .option('--cookie <TEXT>', 'Sends these cookies, for a page behind a log-in.')
    .addOption(new Option('--json', 'Prints JSON.').conflicts('html'))
    .option('--html', 'Prints the whole mobile page.')
    .action(preview)
  command
    .command('draft')
    .description(
      "Prints a first site file, with the name, the channels and rules for one of the site's pages.",
    )
    .argument('<PAGE>', "A page's address, or a saved page's file.")
    .option('--url <URL>', "A saved page's address.")
    .option('--domain <NAME>', "The mobile domain. Default: the origin's, with m. for www.")
    .action(draft)
}

async function check(paths: string[]): Promise<void> {
  const faults: string[] = []
  for (const path of paths) {
    try {
      const folder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
        ? new SiteFolder(path)
        : undefined
      const found = (await folder?.refresh()) ?? []
      const sites = folder?.sites ?? [loadSite(path)]
      faults.push(...(found.length + sites.length > 0 ? found : [`${path}: it holds no .yaml file`]))
      for (const site of sites) {
        const lacking = undefinedBlocks(site).map((fault) => `${site.file}: ${fault}`)
        faults.push(...lacking)
        if (lacking.length === 0) console.log(describeSite(site))
        warn(site, doubtsOnTemplates(site))
      }
    } catch (error) {
      faults.push(messageOf(error))
    }
  }
  if (faults.length > 0) throw new W2mError('bad-file', faults.join('\nw2m-node: '))
}

async function preview(
  file: string,
  page: string,
  options: { url?: string; cookie?: string; json?: true; html?: true },
): Promise<void> {
  const site = loadSite(file)
  warn(site, [...undefinedBlocks(site), ...doubtsOnTemplates(site)])
  const isSaved =
    options.url !== undefined ||
    (!WEB_ADDRESS.test(page) && statSync(page, { throwIfNoEntry: false })?.isFile())
  if (!isSaved && !WEB_ADDRESS.test(page) && !page.startsWith('/')) {
    throw new W2mError('bad-request', `"${page}" is not a file, an address, or a path that starts with /`)
  }
  const source = isSaved
    ? await readSaved(page, originAddress(site, options.url ?? '/'))
    : await fetchPage(originAddress(site, page), options.cookie)
  const { html, ...result } = await inWorker(previewTask, { site, ...source, usesRules: true })
  if (options.html) console.log(html)
  else console.log(options.json ? JSON.stringify(result, null, 2) : describePreview(result))
  const hasFailed = result.shownBy === 'engine' && Object.keys(result.blocks).length > 0
  if (hasFailed || result.templateFault !== undefined) process.exitCode = 1
}

async function draft(page: string, options: { url?: string; domain?: string }): Promise<void> {
  const domain = options.domain && domainOf(options.domain)
  if (options.domain !== undefined && !domain)
    throw new W2mError('bad-request', `"${options.domain}" is not a domain name`)
  if (options.url === undefined && !WEB_ADDRESS.test(page) && existsSync(page)) {
    throw new W2mError('bad-request', 'a saved page needs its address: add --url')
  }
  const source =
    options.url === undefined
      ? await fetchPage(WEB_ADDRESS.test(page) ? page : `http://${page}`)
      : await readSaved(page, options.url)
  process.stdout.write(await inWorker(draftTask, { ...source, domain }))
}

function warn(site: Site, doubts: string[]): void {
  for (const doubt of doubts) process.stderr.write(`w2m-node: ${site.file}: warning: ${doubt}\n`)
}

/** The origin's address for a path, or for an address on one of the mobile domains. */
function originAddress(site: Site, text: string): string {
  const url = new URL(parsePageUrl(text, site.origin))
  return (originFor(site, url.hostname) ?? url.origin) + url.pathname + url.search
}

async function readSaved(path: string, url: string): Promise<DraftJob> {
  const address = parsePageUrl(url)
  try {
    if ((await stat(path)).size > MAX_PAGE_BYTES) throw tooLarge(MAX_PAGE_BYTES)
    return { url: address, bytes: await readFile(path), contentType: 'text/html' }
  } catch (error) {
    throw fileError(path, error)
  }
}

/** Asks as the node would. The owner named the address, so it may be a private one; a redirect elsewhere may not. */
async function fetchPage(url: string, cookie?: string): Promise<DraftJob> {
  const settings = defaultSettings()
  const origins = new Origins({ meter: new Meter({ clock: Date }, settings), clock: Date }, settings)
  try {
    const fetched = await origins.get(url, {
      ownOrigin: parsePageUrl(url),
      headers: { ...anonymousHeaders(), cookie },
    })
    if (fetched.status >= 300 || fetched.body === undefined) throw errorForStatus(fetched)
    if (!/html/i.test(fetched.contentType ?? 'html')) {
      throw new W2mError('origin-error', `${url} is not a page, but ${fetched.contentType}`)
    }
    return { url: fetched.url, bytes: fetched.body, contentType: fetched.contentType }
  } finally {
    await origins.stop()
  }
}

/** As on a node, a selector or template that never ends is stopped. */
async function inWorker<Input, Output>(job: Task<Input, Output>, input: Input): Promise<Output> {
  const workers = new Workers(1)
  try {
    return await workers.run(job, input)
  } finally {
    await workers.stop()
  }
}
