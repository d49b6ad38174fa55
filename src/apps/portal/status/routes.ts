import type { IncomingMessage } from 'node:http'
import {
  type Answer,
  API_HEADERS,
  HTML_TYPE,
  JSON_TYPE,
  PAGE_HEADERS,
  sendAnswer,
  TEXT_TYPE,
} from '../../../http/answer.ts'
import type { Routes, Visit } from '../../../http/handler.ts'
import type { Audience, StatusReader } from './status.ts'
import { showsStatusKey } from './status-key.ts'
import { statusPage } from './status-page.ts'
import { dailyTrends, hourlyTrends } from './trends.ts'

export function statusRoutes(reader: StatusReader, key: string, readMetrics: () => Promise<Answer>): Routes {
  return {
    '/status': (request, response, visit) => {
      const status = reader.read(audienceOf(request, visit, key))
      const { counts, now } = reader.hours()
      const trends = [
        ...hourlyTrends(counts, now),
        ...(status.details ? dailyTrends(status.details.days, now) : []),
      ]
      const body = statusPage(status, trends)
      return sendAnswer(request, response, { contentType: HTML_TYPE, headers: PAGE_HEADERS, body })
    },

    '/api/status': (request, response, visit) => {
      const body = JSON.stringify(reader.read(audienceOf(request, visit, key)))
      return sendAnswer(request, response, { contentType: JSON_TYPE, headers: API_HEADERS, body })
    },

    '/metrics': async (request, response) => sendAnswer(request, response, await readMetrics()),

    '/healthz': (request, response) => {
      const problem = reader.problem()
      const body = problem ? `the store cannot write: ${problem}\n` : 'ok\n'
      return sendAnswer(request, response, { status: problem ? 503 : 200, contentType: TEXT_TYPE, body })
    },
  }
}

function audienceOf(request: IncomingMessage, visit: Visit, key: string): Audience {
  if (showsStatusKey(request, key)) return 'volunteer'
  // Other origins may use the API, so a script in the volunteer's own browser is a stranger too.
  return visit.isLocal && request.headers.origin === undefined ? 'local' : 'stranger'
}
