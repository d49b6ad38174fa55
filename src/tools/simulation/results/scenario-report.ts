import type { Chart, Series } from '../../../render/charts.ts'
import type { Report, ReportPart } from '../../../render/report.ts'
import { formatQuantity } from '../scenario/quantities.ts'
import type { Scenario } from '../scenario/scenario.ts'
import type { Phase } from '../scenario/scenario-format.ts'
import { MEASURES, type MeasureName } from './measures.ts'
import type { Moment, PhaseResult, Results, RunResult, Verdict } from './results.ts'

const SHOWN_BY_DEFAULT: MeasureName[] = [
  'reads',
  'success',
  'medianLatency',
  'p95Latency',
  'originRequests',
  'nodes',
]

/** Past this, reads queue for the thread, and their times say more of the machine than of the network. */
const BUSY_THREAD = 0.8

/** One phase, as it went in one run. */
interface Outcome extends PhaseResult {
  run: string
}

export function scenarioReport(scenario: Scenario, { title, runs }: Results): Report {
  const outcomes = scenario.phases.map((_, index) =>
    runs.map(({ name, phases }): Outcome => ({ ...(phases[index] as PhaseResult), run: name })),
  )
  const verdicts = outcomes.flat().flatMap(({ expectations }) => expectations)
  const failed = verdicts.filter(({ passed }) => !passed).length
  const summary =
    failed > 0
      ? `FAILED: ${failed} of ${verdicts.length} expectations.`
      : `Expectations met: ${verdicts.length} of ${verdicts.length}.`
  return {
    title,
    summary,
    sections: [
      { heading: 'Set-up', parts: setUpParts(scenario, runs) },
      ...scenario.phases.map((phase, index) => ({
        heading: phase.name,
        parts: phaseParts(phase, outcomes[index] ?? []),
      })),
      { heading: 'In time', parts: [{ charts: timeCharts(runs) }] },
      {
        heading: 'Expectations',
        parts: [expectationTable(outcomes.flat(), runs.length > 1), { text: summary }],
      },
    ],
  }
}

function setUpParts({ about, runs, origin, seed }: Scenario, [first]: RunResult[]): ReportPart[] {
  const rows = runs.map(({ name, mode, nodes, dishonest, roundTrip, bandwidth, caches }) => [
    ...(runs.length > 1 ? [name] : []),
    mode,
    nodes,
    dishonest.length,
    formatQuantity(roundTrip, 'time') + (bandwidth > 0 ? ` at ${formatQuantity(bandwidth, 'rate')}` : ''),
    caches ? 'on' : 'off',
  ])
  const columns = [...(runs.length > 1 ? ['Run'] : []), 'Mode', 'Nodes', 'Dishonest', 'Round trip', 'Caches']
  const pages = `${first?.pages} ${origin.folder ? 'real' : 'generated'} pages`
  return [
    ...(about ? [{ text: about.trim() }] : []),
    {
      text: `The origin has ${pages} and answers after ${formatQuantity(origin.delay, 'time')}. The seed is ${seed}.`,
    },
    { table: { columns, rows } },
  ]
}

function phaseParts(phase: Phase, outcomes: Outcome[]): ReportPart[] {
  const names = [
    ...new Set([...(phase.show ?? SHOWN_BY_DEFAULT), ...(Object.keys(phase.expect) as MeasureName[])]),
  ].filter((name) => outcomes.some(({ measures }) => name in measures))
  const rows = names.map((name) => [
    MEASURES[name].label,
    ...outcomes.map(({ measures }) => formatMeasure(name, measures[name])),
  ])
  const inRun = (run: string): string => (outcomes.length > 1 ? `${run}: ` : '')
  const failures = outcomes.flatMap(({ run, failures }) =>
    Object.entries(failures).map(([cause, count]) => [inRun(run) + cause, count]),
  )
  const liars = outcomes.flatMap(({ run, liars }) =>
    liars.map(({ lie, told, avoidedBy }) => [inRun(run) + lie, told, avoidedBy]),
  )
  const showsTimes = names.some((name) => MEASURES[name].unit === 'time')
  const busy = outcomes.filter(({ measures: { threadBusy = 0 } }) => showsTimes && threadBusy > BUSY_THREAD)
  return [
    { table: { columns: ['Measure', ...outcomes.map(({ run }) => run)], rows } },
    { table: { columns: ['Cause of failure', 'Reads'], rows: failures } },
    {
      table: {
        columns: ['Dishonest node', 'Lies so far', 'Avoided by'],
        rows: names.includes('liarsAvoided') ? liars : [],
      },
    },
    ...busy.map(({ run }) => ({
      text: `${inRun(run)}The nodes kept their one thread busy, so times include waiting for it.`,
    })),
    { charts: phaseCharts(names, outcomes) },
  ]
}

function phaseCharts(names: MeasureName[], outcomes: Outcome[]): Chart[] {
  const line = (
    title: string,
    x: string,
    y: string,
    pointsOf: (outcome: Outcome) => Series['points'],
  ): Chart => {
    return {
      kind: 'line',
      title,
      x,
      y,
      series: outcomes.map((outcome) => ({ name: outcome.run, points: pointsOf(outcome) })),
    }
  }
  const latency = line('Latency of first answers', 'Percentile', 'Milliseconds', ({ latencies }) =>
    latencies.map((ms, rank) => [rank, ms]),
  )
  const storage = line(
    'Spread of storage',
    '% of nodes, the fullest first',
    'Blocks held',
    ({ blocksByNode }) =>
      blocksByNode.flatMap((blocks, rank) =>
        [rank, rank + 1].map((edge) => [(100 * edge) / blocksByNode.length, blocks] as const),
      ),
  )
  const differing = names.filter(
    (name) => new Set(outcomes.map(({ measures }) => formatMeasure(name, measures[name]))).size > 1,
  )
  const bars = differing.map(
    (name): Chart => ({
      kind: 'bar',
      title: MEASURES[name].label,
      bars: outcomes.flatMap(({ run, measures: { [name]: value } }) =>
        value !== undefined && Number.isFinite(value)
          ? { label: run, value, text: formatMeasure(name, value) }
          : [],
      ),
    }),
  )
  return [
    ...(names.includes('medianLatency') ? [latency] : []),
    ...(names.includes('storageSpread') ? [storage] : []),
    ...bars,
  ]
}

function timeCharts(runs: RunResult[]): Chart[] {
  const marks =
    runs.length > 1 ? [] : (runs[0]?.phases.slice(1).map(({ startedAt }) => startedAt / 1000) ?? [])
  const chart = (title: string, y: string, amountOf: (moment: Moment) => number | null): Chart => {
    const series = runs.map(({ name, timeline }) => ({
      name,
      points: timeline.flatMap((moment) => {
        const amount = amountOf(moment)
        return amount === null ? [] : [[moment.at / 1000, amount] as const]
      }),
    }))
    return {
      kind: 'line',
      title,
      x: marks.length > 0 ? 'Seconds; a rule starts each phase' : 'Seconds',
      y,
      series,
      marks,
    }
  }
  const hasFailures = runs.some(({ timeline }) => timeline.some(({ failed }) => failed > 0))
  return [
    chart('Reads served', 'Each second', ({ served }) => served),
    ...(hasFailures ? [chart('Reads failed', 'Each second', ({ failed }) => failed)] : []),
    chart('Honest nodes serving', 'Nodes', ({ nodes }) => nodes),
    chart('Fewest copies of any row', 'Copies', ({ fewestCopies }) => fewestCopies),
  ]
}

function expectationTable(outcomes: Outcome[], namesRuns: boolean): ReportPart {
  const rows = outcomes.flatMap(({ name, run, expectations }) =>
    expectations.map((verdict) => [
      verdict.passed ? 'ok' : 'FAILED',
      namesRuns ? `${name} (${run})` : name,
      verdict.measure,
      wantedOf(verdict),
      verdict.actual === null ? 'not measured' : formatMeasure(verdict.measure, verdict.actual),
    ]),
  )
  return { table: { columns: ['', 'Phase', 'Measure', 'Expected', 'Got'], rows } }
}

function wantedOf({ measure, atLeast, atMost }: Verdict): string {
  if (atLeast === atMost) return formatMeasure(measure, atLeast)
  const bounds = [
    ['at least', atLeast],
    ['at most', atMost],
  ] as const
  return bounds
    .flatMap(([words, bound]) => (bound === undefined ? [] : `${words} ${formatMeasure(measure, bound)}`))
    .join(', ')
}

function formatMeasure(name: MeasureName, value: number | undefined): string {
  if (value === undefined) return '-'
  return Number.isFinite(value) ? formatQuantity(value, MEASURES[name].unit) : 'never'
}
