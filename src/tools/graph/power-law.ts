/**
 * The discrete power-law fit of Clauset, Shalizi and Newman, "Power-law distributions in empirical
 * data" (2009): P(x) = x^-alpha / zeta(alpha, xMin) for x from xMin.
 */
import { drawBinomial, type Random } from '../../model/random.ts'

/** Distinct values in rising order, each with how often it occurs. */
export type Tally = Array<readonly [value: number, count: number]>

export interface PowerLaw {
  alpha: number
  xMin: number
  /** How many values are xMin or more. */
  tail: number
  /** The Kolmogorov-Smirnov distance between the tail and the law. */
  ks: number
}

export interface TestedPowerLaw extends PowerLaw {
  alphaError: number
  /** The share of samples drawn from the law that fit it no better than the data does. */
  pValue: number
  bootstraps: number
}

/** Any law fits a handful of values, so a shorter tail would always win the choice of xMin. */
const MIN_TAIL = 10
const MAX_ALPHA = 30
const BOOTSTRAPS = 1000
/** From here on, the series of the zeta function is close to its integral. */
const SMOOTH_FROM = 40

export function tally(values: Iterable<number>): Tally {
  const counts = new Map<number, number>()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return [...counts].sort(([a], [b]) => a - b)
}

/** Hurwitz's zeta function, the sum of x^-s from x = q, with an Euler-Maclaurin tail. */
export function zeta(s: number, q: number): number {
  let sum = 0
  let x = q
  for (; x < SMOOTH_FROM; x++) sum += x ** -s
  const correction = (s / (12 * x)) * (1 - ((s + 1) * (s + 2)) / (60 * x * x))
  return sum + x ** -s * (x / (s - 1) + 0.5 + correction)
}

/** Fits alpha by maximum likelihood at each xMin, and keeps the closest fit. Values must be positive. */
export function fitPowerLaw(values: Tally): PowerLaw | undefined {
  let tail = values.reduce((sum, [, count]) => sum + count, 0)
  let logSum = values.reduce((sum, [value, count]) => sum + count * Math.log(value), 0)
  let best: PowerLaw | undefined
  for (let first = 0; first < values.length - 1 && tail >= MIN_TAIL; first++) {
    const [xMin, count] = values[first]!
    const law = { alpha: likeliestAlpha(xMin, logSum / tail), xMin, tail }
    const limit = best?.ks ?? Infinity
    const ks = ksDistance(values, first, law, limit)
    if (ks < limit) best = { ...law, ks }
    tail -= count
    logSum -= count * Math.log(xMin)
  }
  return best
}

/** Fits a law, and tests it on samples that follow the data below xMin and the law from there. */
export function testPowerLaw(values: Tally, random: Random): TestedPowerLaw | undefined {
  const law = fitPowerLaw(values)
  if (law === undefined) return undefined
  const drawSample = samplerFor(values, law, random)
  let worse = 0
  for (let run = 0; run < BOOTSTRAPS; run++) {
    if ((fitPowerLaw(drawSample())?.ks ?? 0) >= law.ks) worse++
  }
  return { ...law, alphaError: standardError(law), pValue: worse / BOOTSTRAPS, bootstraps: BOOTSTRAPS }
}

/** The negative log-likelihood is convex in alpha, so a golden-section search finds its least. */
function likeliestAlpha(xMin: number, meanLog: number): number {
  const cost = (alpha: number): number => Math.log(zeta(alpha, xMin)) + alpha * meanLog
  const ratio = (Math.sqrt(5) - 1) / 2
  let [near, far] = [1, MAX_ALPHA]
  let best = near + ratio * (far - near)
  let bestCost = cost(best)
  while (Math.abs(far - near) > 1e-5) {
    const probe = near + ratio * (best - near)
    const probeCost = cost(probe)
    if (probeCost < bestCost) [far, best, bestCost] = [best, probe, probeCost]
    else [near, far] = [far, probe]
  }
  return best
}

/** From the curvature of the log-likelihood at its peak. */
function standardError({ alpha, xMin, tail }: PowerLaw): number {
  const step = 1e-3
  const at = (offset: number): number => Math.log(zeta(alpha + offset, xMin))
  return step / Math.sqrt(tail * (at(step) - 2 * at(0) + at(-step)))
}

/** Stops early once the distance reaches `limit`. */
function ksDistance(values: Tally, first: number, law: Omit<PowerLaw, 'ks'>, limit: number): number {
  const whole = zeta(law.alpha, law.xMin)
  let left = law.tail
  let distance = 0
  for (let index = first; index < values.length && distance < limit; index++) {
    const [value, count] = values[index]!
    // The data's curve is flat between its values, so the gap is widest just before or after one.
    const from = zeta(law.alpha, value) / whole
    const above = from - value ** -law.alpha / whole
    distance = Math.max(
      distance,
      Math.abs(left / law.tail - from),
      Math.abs((left - count) / law.tail - above),
    )
    left -= count
  }
  return distance
}

/** Draws how often each value occurs, not each vertex's value, so a sample of millions costs little. */
function samplerFor(values: Tally, { alpha, xMin, tail }: PowerLaw, random: Random): () => Tally {
  const size = values.reduce((sum, [, count]) => sum + count, 0)
  const whole = zeta(alpha, xMin)
  const expected = values.filter(([value]) => value < xMin)
  // Beyond these exact weights, rounding a continuous law is as good.
  const smoothFrom = xMin + 10 * SMOOTH_FROM
  for (let value = xMin; value < smoothFrom; value++) expected.push([value, (tail * value ** -alpha) / whole])

  return () => {
    const sample: Tally = []
    let [left, expectedLeft] = [size, size]
    for (const [value, weight] of expected) {
      const count = drawBinomial(left, weight < expectedLeft ? weight / expectedLeft : 1, random)
      if (count > 0) sample.push([value, count])
      left -= count
      expectedLeft -= weight
    }
    const drawLarge = (): number => Math.round((smoothFrom - 0.5) * (1 - random()) ** (-1 / (alpha - 1)))
    return [...sample, ...tally(Array.from({ length: left }, drawLarge))]
  }
}
