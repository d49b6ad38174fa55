import * as Plot from '@observablehq/plot'
import { parseHTML } from 'linkedom'

export interface Series {
  name: string
  points: Array<readonly [x: number, y: number]>
}

interface Axes {
  title: string
  x: string
  y: string
}

export type Chart =
  /** `marks` are moments on the x axis, drawn as thin rules. */
  | (Axes & { kind: 'line'; series: Series[]; marks?: number[] })
  /** Points that are not positive are left out. `lines` are drawn over the dots. */
  | (Axes & { kind: 'log-log'; dots: Series[]; lines?: Series[] })
  /** With `log`, bins widen by equal factors, and values that are not positive are left out. */
  | (Axes & { kind: 'histogram'; values: ArrayLike<number>; log?: boolean })
  /** `text` is written in place of the value. */
  | { kind: 'bar'; title: string; bars: Array<{ label: string; value: number; text?: string }> }

/** Each has a contrast of 3:1 or more on white and on near black, so one drawing serves both themes. */
const COLOURS = ['#3b7dd8', '#d9711a', '#2e9e6b', '#c4508f', '#8a6fd1', '#8a8a3a'] as const

/** A phone's width, so that text is not scaled down to nothing there. */
const WIDTH_PX = 360
const HEIGHT_PX = 230
const BAR_ROW_PX = 34
const MAX_BAR_LABEL_CHARS = 44
const HISTOGRAM_BINS = { least: 4, most: 24 }

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format

export function colourOf(seriesIndex: number): string {
  return COLOURS[seriesIndex % COLOURS.length] as string
}

/** The names that a chart's legend needs, in the order of their colours. */
export function legendOf(chart: Chart): string[] {
  const names = seriesOf(chart).map(({ name }) => name)
  return names.length > 1 ? names : []
}

/** Draws a chart as SVG whose text takes the page's colour. Gives nothing when there is nothing to draw. */
export function drawChart(chart: Chart): string | undefined {
  const options = optionsFor(chart)
  if (options === undefined) return undefined
  const svg = Plot.plot({
    document: parseHTML('<html><body></body></html>').document,
    width: WIDTH_PX,
    height: HEIGHT_PX,
    marginLeft: 42,
    marginTop: 26,
    marginBottom: 38,
    ...options,
  })
  svg.querySelector('style')?.remove()
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg')
  svg.setAttribute('role', 'img')
  svg.setAttribute('aria-label', chart.title)
  svg.setAttribute('font-size', '12')
  return svg.outerHTML
}

function seriesOf(chart: Chart): Series[] {
  if (chart.kind === 'line') return chart.series
  return chart.kind === 'log-log' ? [...chart.dots, ...(chart.lines ?? [])] : []
}

function optionsFor(chart: Chart): Plot.PlotOptions | undefined {
  switch (chart.kind) {
    case 'line':
      return lineOptions(chart)
    case 'log-log':
      return logLogOptions(chart)
    case 'histogram':
      return histogramOptions(chart)
    case 'bar':
      return barOptions(chart)
  }
}

function axes({ x, y }: Axes): { x: Plot.ScaleOptions; y: Plot.ScaleOptions } {
  const axis = { labelArrow: false, ticks: 5, tickFormat: compact }
  return { x: { ...axis, label: x }, y: { ...axis, label: y, grid: true, nice: true } }
}

/** Powers of ten; over a short range, also their doubles and fivefolds. */
function logScale(values: number[]): Plot.ScaleOptions {
  const [low, high] = [Math.min(...values), Math.max(...values)]
  const ticks: number[] = []
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
    ticks.push(...(high / low > 100 ? [1] : [1, 2, 5]).map((factor) => factor * 10 ** power))
  }
  const inside = ticks.filter((tick) => tick >= low && tick <= high)
  return { type: 'log', nice: false, inset: 6, ticks: inside.length > 1 ? inside : [low, high] }
}

function lineOptions(chart: Chart & { kind: 'line' }): Plot.PlotOptions | undefined {
  if (chart.series.every(({ points }) => points.length === 0)) return undefined
  return {
    ...axes(chart),
    marks: [
      Plot.ruleY([0]),
      Plot.ruleX(chart.marks ?? [], { strokeOpacity: 0.3, strokeDasharray: '2 3' }),
      // The round cap keeps a series of one point visible.
      ...chart.series.map(({ points }, index) =>
        Plot.line(points, { stroke: colourOf(index), strokeWidth: 2, strokeLinecap: 'round' }),
      ),
    ],
  }
}

function logLogOptions(chart: Chart & { kind: 'log-log' }): Plot.PlotOptions | undefined {
  const series = seriesOf(chart).map(({ points }) => points.filter(([x, y]) => x > 0 && y > 0))
  if (series.every((points) => points.length === 0)) return undefined
  const frame = axes(chart)
  return {
    x: { ...frame.x, ...logScale(series.flat().map(([x]) => x)) },
    y: { ...frame.y, ...logScale(series.flat().map(([, y]) => y)) },
    marks: series.map((points, index) =>
      index < chart.dots.length
        ? Plot.dot(points, { fill: colourOf(index), r: 2 })
        : Plot.line(points, { stroke: colourOf(index), strokeWidth: 2 }),
    ),
  }
}

function histogramOptions(chart: Chart & { kind: 'histogram' }): Plot.PlotOptions | undefined {
  const values = Float64Array.from(chart.values)
    .filter((value) => Number.isFinite(value) && (!chart.log || value > 0))
    .sort()
  if (values.length === 0) return undefined
  const [scale, unscale] = chart.log ? [Math.log, Math.exp] : [Number, Number]
  const bins = Math.min(
    HISTOGRAM_BINS.most,
    Math.max(HISTOGRAM_BINS.least, Math.ceil(Math.sqrt(values.length))),
  )
  const low = scale(values[0] as number)
  const step = (scale(values.at(-1) as number) - low || 1) / bins
  const counts = new Array<number>(bins).fill(0)
  for (const value of values) {
    const bin = Math.min(bins - 1, Math.floor((scale(value) - low) / step))
    counts[bin] = (counts[bin] as number) + 1
  }
  const edge = (bin: number): number => unscale(low + bin * step)
  const frame = axes(chart)
  const ticks = [0, 1, 2, 3, 4].map((quarter) => edge((quarter * bins) / 4))
  return {
    x: chart.log ? { ...frame.x, type: 'log', ticks } : frame.x,
    y: { ...frame.y, tickFormat: (count: number) => (Number.isInteger(count) ? compact(count) : '') },
    marks: [
      Plot.rectY(counts, {
        x1: (_, bin) => edge(bin),
        x2: (_, bin) => edge(bin + 1),
        y: (count) => count,
        fill: colourOf(0),
        insetRight: 1,
      }),
      Plot.ruleY([0]),
    ],
  }
}

/** Each label stands above its bar, where a long one has the whole width. */
function barOptions({ bars }: Chart & { kind: 'bar' }): Plot.PlotOptions | undefined {
  if (bars.length === 0) return undefined
  const row = { y: (_: unknown, index: number) => index }
  const text = { ...row, dy: -7 }
  return {
    height: bars.length * BAR_ROW_PX,
    margin: 0,
    marginTop: 0,
    marginBottom: 0,
    marginLeft: 0,
    x: { axis: null, domain: [0, Math.max(...bars.map(({ value }) => value)) || 1] },
    y: { axis: null, type: 'band', padding: 0 },
    marks: [
      Plot.barX(bars, { ...row, x: 'value', fill: colourOf(0), insetTop: 19, insetBottom: 5 }),
      Plot.text(bars, { ...text, frameAnchor: 'left', text: ({ label }) => shorten(label) }),
      Plot.text(bars, { ...text, frameAnchor: 'right', text: (bar) => bar.text ?? compact(bar.value) }),
    ],
  }
}

function shorten(label: string): string {
  const characters = [...label.replace(/\s+/g, ' ')]
  if (characters.length <= MAX_BAR_LABEL_CHARS) return characters.join('')
  return `${characters.slice(0, MAX_BAR_LABEL_CHARS - 1).join('')}…`
}
