import { type Html, html } from '../../../render/html.ts'
import { formatCell } from '../../../render/report.ts'
import { HOUR_MS, type HourCount, KEPT_HOURS } from '../../../storage/usage-table.ts'
import { DAY_MS } from '../../../usage/days.ts'
import { formatBytes } from '../../../usage/units.ts'
import { type Details, dateOf, servedIn } from './status.ts'
import { roughShare } from './status-report.ts'

const SHOWN_DAYS = 30
const CHART_HEIGHT = 40

/** One value for each step of time, oldest first. */
export interface Trend {
  title: string
  /** Names the left end. The right end is now. */
  since: string
  values: number[]
  format(value: number): string
}

export function hourlyTrends(counts: HourCount[], now: number): Trend[] {
  const hours = lastSteps(KEPT_HOURS, now / HOUR_MS).map((hour) =>
    servedIn(counts.filter((count) => count.hour === hour)),
  )
  const since = `${KEPT_HOURS} hours ago`
  return [
    { title: 'Reads an hour', since, values: hours.map(({ reads }) => reads), format: formatCell },
    {
      title: 'Hit rate',
      since,
      values: hours.map(({ reads, hits }) => hits / (reads || 1)),
      format: roughShare,
    },
    { title: 'Saved an hour', since, values: hours.map(({ bytesSaved }) => bytesSaved), format: formatBytes },
  ]
}

export function dailyTrends(used: Details['days'], now: number): Trend[] {
  const days = lastSteps(SHOWN_DAYS, now / DAY_MS).map((day) => used.find(({ date }) => date === dateOf(day)))
  const common = { since: `${SHOWN_DAYS} days ago`, format: formatBytes }
  return [
    { ...common, title: 'Sent a day', values: days.map((day) => day?.uploadBytes ?? 0) },
    { ...common, title: 'Fetched a day', values: days.map((day) => day?.originBytes ?? 0) },
  ]
}

/** Columns in one path. The reports' chart library would stall a serving node for half a second to load. */
export function drawTrend({ title, since, values, format }: Trend): Html {
  const peak = Math.max(...values)
  const columns = values.map((value, step) =>
    value > 0 ? `M${step}.5 ${CHART_HEIGHT}v-${Math.ceil((value / peak) * CHART_HEIGHT)}` : '',
  )
  const [latest, highest] = [format(values.at(-1) ?? 0), format(peak)]
  return html`<figure class="w-trend">
    <figcaption><b>${title}</b> <span>peak ${highest}</span></figcaption>
    <svg viewBox="0 0 ${values.length} ${CHART_HEIGHT}" preserveAspectRatio="none" role="img" aria-label="${title} since ${since}">
      <path d="${columns.join('')}"/>
    </svg>
    <div class="w-small">${since} <span>now ${latest}</span></div>
  </figure>`
}

function lastSteps(count: number, now: number): number[] {
  return Array.from({ length: count }, (_, step) => Math.floor(now) - count + 1 + step)
}
