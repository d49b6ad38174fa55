import type { IncomingMessage } from 'node:http'
import type { Parts } from '../../pages/parts.ts'
import { API_HEADERS, HTML_TYPE, JSON_TYPE, PAGE_HEADERS, sendAnswer } from '../../serve/answer.ts'
import type { Routes, Visit } from '../../serve/handler.ts'
import { readCounts } from '../../store/usage-table.ts'
import { readStatus } from './status.ts'
import { statusPage } from './status-page.ts'
import { dailyTrends, hourlyTrends } from './trends.ts'

export function statusRoutes(parts: Parts): Routes {
  return {
    '/status': (request, response, visit) => {
      const status = readStatus(parts, { withDetails: isVolunteer(request, visit) })
      const now = parts.clock.now()
      const trends = [
        ...hourlyTrends(readCounts(parts.store.db, parts.meter), now),
        ...(status.details ? dailyTrends(status.details.days, now) : []),
      ]
      const body = statusPage(status, trends)
      return sendAnswer(request, response, { contentType: HTML_TYPE, headers: PAGE_HEADERS, body })
    },

    '/api/status': (request, response, visit) => {
      const body = JSON.stringify(readStatus(parts, { withDetails: isVolunteer(request, visit) }))
      return sendAnswer(request, response, { contentType: JSON_TYPE, headers: API_HEADERS, body })
    },

    '/metrics': async (request, response) => {
      // Loaded on the first scrape, since most nodes never see one.
      const { readMetrics } = await import('./metrics.ts')
      await sendAnswer(request, response, await readMetrics(parts))
    },
  }
}

/** The API allows any origin, so a stranger's script in the volunteer's own browser is a stranger too. */
function isVolunteer(request: IncomingMessage, visit: Visit): boolean {
  return visit.isLocal && request.headers.origin === undefined
}
