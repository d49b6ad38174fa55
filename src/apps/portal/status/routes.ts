import type { IncomingMessage } from 'node:http'
import { API_HEADERS, HTML_TYPE, JSON_TYPE, PAGE_HEADERS, sendAnswer } from '../../../http/answer.ts'
import type { Routes, Visit } from '../../../http/handler.ts'
import type { Identity } from '../../../p2p/membership/identity.ts'
import { readCounts } from '../../../storage/usage-table.ts'
import { type Audience, readStatus, type StatusParts } from './status.ts'
import { showsStatusKey, statusKeyOf } from './status-key.ts'
import { statusPage } from './status-page.ts'
import { dailyTrends, hourlyTrends } from './trends.ts'

export function statusRoutes(parts: StatusParts & { identity: Identity }): Routes {
  const key = statusKeyOf(parts.identity)
  return {
    '/status': (request, response, visit) => {
      const status = readStatus(parts, audienceOf(request, visit, key))
      const now = parts.clock.now()
      const trends = [
        ...hourlyTrends(readCounts(parts.store.db, parts.meter), now),
        ...(status.details ? dailyTrends(status.details.days, now) : []),
      ]
      const body = statusPage(status, trends)
      return sendAnswer(request, response, { contentType: HTML_TYPE, headers: PAGE_HEADERS, body })
    },

    '/api/status': (request, response, visit) => {
      const body = JSON.stringify(readStatus(parts, audienceOf(request, visit, key)))
      return sendAnswer(request, response, { contentType: JSON_TYPE, headers: API_HEADERS, body })
    },

    '/metrics': async (request, response) => {
      // Loaded on the first scrape, since most nodes never see one.
      const { readMetrics } = await import('./metrics.ts')
      await sendAnswer(request, response, await readMetrics(parts))
    },
  }
}

function audienceOf(request: IncomingMessage, visit: Visit, key: string): Audience {
  if (showsStatusKey(request, key)) return 'volunteer'
  // Other origins may use the API, so a script in the volunteer's own browser is a stranger too.
  return visit.isLocal && request.headers.origin === undefined ? 'local' : 'stranger'
}
