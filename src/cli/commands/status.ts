import { once } from 'node:events'
import { get as getHttp, type IncomingMessage } from 'node:http'
import { get as getHttps } from 'node:https'
import type { Command } from 'commander'
import type { Status } from '../../apps/portal/status/status.ts'
import { statusKeyOf } from '../../apps/portal/status/status-key.ts'
import { statusReport } from '../../apps/portal/status/status-report.ts'
import { portalUrl } from '../../http/portal-url.ts'
import { messageOf, W2mError } from '../../model/errors.ts'
import { loadIdentity, readRunningNode } from '../../node/data-folder.ts'
import { defaultSettings, type Settings } from '../../node/settings.ts'
import { reportText } from '../../render/report.ts'
import { harmless } from '../../usage/harmless.ts'
import { addSettingsOptions, givenSettings } from '../settings-options.ts'

const ANSWER_TIMEOUT_MS = 10_000
const MAX_ANSWER_BYTES = 4_000_000

interface Target {
  url: string
  /** Empty, or the query that opens the private part. */
  query: string
}

export function define(command: Command): void {
  addSettingsOptions(command, ['data', 'http'])
    .argument('[URL]', "A node's portal. Default: the node that runs on the data folder.")
    .option('--json', 'Prints the answer of /api/status.')
    .action(async (typed: string | undefined, { json }: { json?: boolean }) => {
      const target =
        typed === undefined ? ownNode(givenSettings(command)) : { url: portalOf(typed), query: '' }
      const { status, text } = await fetchStatus(target)
      const page = `\nWith charts: ${target.url}/status${target.query}\n`
      process.stdout.write(json ? `${harmless(JSON.stringify(status))}\n` : text + page)
    })
}

function ownNode(given: Partial<Settings>): Target {
  const { data, http } = { ...defaultSettings(), ...given }
  const running = readRunningNode(data)
  const isElsewhere = given.data === undefined && given.http && !running?.url?.endsWith(`:${given.http.port}`)
  if (running?.url && !isElsewhere)
    return { url: running.url, query: `?key=${statusKeyOf(loadIdentity(data))}` }
  if (given.data === undefined && http) return { url: portalUrl(http.host, http.port), query: '' }
  throw new W2mError(
    'peer-unreachable',
    running
      ? `the node on ${data} serves no HTTP, so it cannot be asked`
      : `no node runs on ${data}, or this user may not read that folder`,
  )
}

function portalOf(typed: string): string {
  const text = typed.includes('://') ? typed : `http://${typed}`
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text).origin
  throw new W2mError('bad-url', `"${typed}" is not the address of a portal, such as http://127.0.0.1:8080`)
}

async function fetchStatus({ url, query }: Target): Promise<{ status: Status; text: string }> {
  const body = await download(url, `/api/status${query}`)
  let refusal: unknown
  try {
    const status = JSON.parse(body)
    refusal = status.error?.message
    return { status, text: reportText(statusReport(status)) }
  } catch {
    const cause =
      typeof refusal === 'string'
        ? `refused: ${harmless(refusal)}`
        : 'does not answer as a w2m node of this version'
    throw new W2mError('bad-message', `${url} ${cause}`)
  }
}

/** Not through `Origins`: the user named this address, and it is usually a private one. */
async function download(url: string, path: string): Promise<string> {
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS)
  try {
    const request = (url.startsWith('https:') ? getHttps : getHttp)(url + path, { signal, agent: false })
    const [response] = (await once(request, 'response')) as [IncomingMessage]
    let body = ''
    for await (const text of response.setEncoding('utf8')) {
      body += text
      if (body.length > MAX_ANSWER_BYTES) return ''
    }
    return body
  } catch (cause) {
    const reason = signal.aborted ? `it was silent for ${ANSWER_TIMEOUT_MS / 1000} s` : messageOf(cause)
    throw new W2mError(
      'peer-unreachable',
      `no node answers at ${url} (${reason}). Start one, or name yours with --data DIR or by its URL`,
      { cause },
    )
  }
}
