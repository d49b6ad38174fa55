import { percentile } from '../scenario/quantities.ts'
import type { Bounds, Phase } from '../scenario/scenario-format.ts'
import {
  accusersOf,
  firstAnswers,
  MEASURE_NAMES,
  MEASURES,
  type MeasureName,
  type Observed,
} from './measures.ts'

/** What `simulate --json` prints, so every key is public. Times are milliseconds, and shares run from 0 to 1. */
export interface Results {
  version: 1
  title: string
  seed: number
  passed: boolean
  runs: RunResult[]
}

export interface RunResult {
  name: string
  mode: string
  nodes: number
  pages: number
  phases: PhaseResult[]
  /** About one a second, from the start of the first phase. */
  timeline: Moment[]
}

export interface Moment {
  at: number
  nodes: number
  /** Since the moment before. */
  served: number
  failed: number
  fewestCopies: number | null
}

export interface PhaseResult {
  name: string
  startedAt: number
  /** Only those that apply. A time that never ended is infinite, which JSON writes as null. */
  measures: Partial<Record<MeasureName, number>>
  expectations: Verdict[]
  /** How many reads failed of each cause. */
  failures: Record<string, number>
  /** Of first answers: the fastest, every percentile, and the slowest. */
  latencies: number[]
  /** The fullest first. */
  blocksByNode: number[]
  liars: Array<{ lie: string; told: number; avoidedBy: number }>
}

export interface Verdict extends Omit<Bounds, 'run'> {
  measure: MeasureName
  /** Null if the phase had nothing to measure, which fails. */
  actual: number | null
  passed: boolean
}

export function summarise(phase: Phase, runName: string, startedAt: number, observed: Observed): PhaseResult {
  const { reads, serving, liars } = observed
  const measures: PhaseResult['measures'] = {}
  for (const name of MEASURE_NAMES) {
    const value = MEASURES[name].of(observed)
    if (value !== undefined) measures[name] = value
  }
  const failures = new Map<string, number>()
  for (const { failure } of reads)
    if (failure !== undefined) failures.set(failure, (failures.get(failure) ?? 0) + 1)
  const times = firstAnswers(observed)
    .map(({ ms }) => ms)
    .sort((a, b) => a - b)
  return {
    name: phase.name,
    startedAt,
    measures,
    expectations: judge(phase, runName, measures),
    failures: Object.fromEntries(failures),
    latencies: Array.from({ length: 101 }, (_, rank) => percentile(times, rank / 100) ?? []).flat(),
    blocksByNode: serving.map(({ node }) => node.store.stats().blocks).sort((a, b) => b - a),
    liars: liars.map((liar) => ({
      lie: String(liar.lie),
      told: liar.liesTold,
      avoidedBy: accusersOf(liar, serving),
    })),
  }
}

function judge({ expect }: Phase, runName: string, measures: PhaseResult['measures']): Verdict[] {
  return MEASURE_NAMES.flatMap((measure) => {
    if (expect[measure] === undefined) return []
    const { atLeast, atMost, run = runName } = expect[measure]
    if (run !== runName) return []
    const actual = measures[measure] ?? null
    const passed = actual !== null && actual >= (atLeast ?? actual) && actual <= (atMost ?? actual)
    return { measure, atLeast, atMost, actual, passed }
  })
}
