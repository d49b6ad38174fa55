import { FEATURES } from '../../src/engine/scorer/features.ts'

export interface Example {
  row: Float32Array
  label: number
  weight: number
}

export interface Boosting {
  /** How many of the leading features the trees may test. */
  columns: number
  trees: number
  leaves: number
  rate: number
}

interface Branch {
  members: Int32Array
  /** The sums of gradients and of curvatures, for each bin of each chosen column. */
  histogram: Float64Array
  split: { gain: number; column: number; bin: number }
  value: number
  children?: [Branch, Branch]
}

const BINS = 32
/** In mean example weights. A leaf must rest on several pages, or it learns one site's habits. */
const SMOOTHING = 150
const MIN_CURVATURE = 40
const COLUMN_SHARE = 0.4

/**
 * More of these can only speak for a line (1), or against it (-1). A split that says otherwise has found
 * the habit of a few sites.
 */
const TRENDS = FEATURES.map((name) =>
  /^(?:names|words)|\.(?:words|firstWords|chance)$|^(?:chance|inCore|inMain|inBody|inDescription)$/.test(
    name,
  ) && name !== 'core.chance'
    ? 1
    : /^(?:in(?:Nav|Aside|Footer|Hidden)|isRepeat|proseToComments|stretch\.gap|likelier\..*|lines(?:Since|Until)Main)$/.test(
          name,
        )
      ? -1
      : 0,
)

/** Gradient boosting of the logistic loss, on binned features, growing the best leaf first. Gives the text that `Forest` reads. */
export function boost(examples: Example[], settings: Boosting, random: () => number): string {
  const count = examples.length
  const edges = FEATURES.slice(0, settings.columns).map((_, column) => edgesOf(examples, column))
  const bins = new Uint8Array(count * settings.columns)
  examples.forEach(({ row }, index) => {
    edges.forEach((limits, column) => {
      let bin = 0
      while (bin < limits.length && (row[column] as number) >= (limits[bin] as number)) bin++
      bins[index * settings.columns + column] = bin
    })
  })
  const meanWeight = examples.reduce((sum, { weight }) => sum + weight, 0) / count
  const odds = new Float64Array(count)
  const slopes = new Float64Array(2 * count)
  const trees: string[] = []
  for (let tree = 0; tree < settings.trees; tree++) {
    examples.forEach(({ label, weight }, index) => {
      const chance = 1 / (1 + Math.exp(-(odds[index] as number)))
      slopes[2 * index] = ((label - chance) * weight) / meanWeight
      slopes[2 * index + 1] = (chance * (1 - chance) * weight) / meanWeight
    })
    const columns = Int32Array.from(edges.keys()).filter(() => random() < COLUMN_SHARE)
    const histogramOf = (members: Int32Array): Float64Array =>
      sumBins(members, columns, bins, settings.columns, slopes)
    const all = Int32Array.from(examples.keys())
    const root = branchOf(all, histogramOf(all), columns)
    const leaves = [root]
    while (leaves.length < settings.leaves) {
      const leaf = leaves.reduce((a, b) => (b.split.gain > a.split.gain ? b : a))
      const { gain, column, bin } = leaf.split
      if (gain <= 0) break
      const isYes = (index: number): boolean => (bins[index * settings.columns + column] as number) <= bin
      const [yes, no] = partition(leaf.members, isYes)
      const smaller = histogramOf(yes.length < no.length ? yes : no)
      const larger = leaf.histogram.map((sum, index) => sum - (smaller[index] as number))
      leaf.children = [
        branchOf(yes, yes.length < no.length ? smaller : larger, columns),
        branchOf(no, yes.length < no.length ? larger : smaller, columns),
      ]
      leaves.splice(leaves.indexOf(leaf), 1, ...leaf.children)
    }
    for (const leaf of leaves) {
      leaf.value = Number((leaf.value * settings.rate).toFixed(2))
      for (const index of leaf.members) odds[index] = (odds[index] as number) + leaf.value
    }
    const write = ({ children, split, value }: Branch): string =>
      children
        ? `${FEATURES[split.column]}<${Number(edges[split.column]?.[split.bin]?.toPrecision(2))} ${children.map(write).join(' ')}`
        : `${value}`
    trees.push(write(root))
  }
  return trees.join('\n')
}

/** Quantiles, rounded so that the weights are short to write. */
function edgesOf(examples: Example[], column: number): number[] {
  const sample = Float32Array.from(
    examples.filter((_, index) => index % 7 === 0),
    ({ row }) => row[column] as number,
  ).sort()
  const quantiles = Array.from(
    { length: BINS - 1 },
    (_, index) => sample[Math.floor(((index + 1) * (sample.length - 1)) / (BINS - 1))] as number,
  )
  return [...new Set(quantiles.map((value) => Math.fround(Number(value.toPrecision(2)))))]
}

function partition(members: Int32Array, isYes: (index: number) => boolean): [Int32Array, Int32Array] {
  const [yes, no] = [new Int32Array(members.length), new Int32Array(members.length)]
  let [yesCount, noCount] = [0, 0]
  for (let at = 0; at < members.length; at++) {
    const index = members[at] as number
    if (isYes(index)) yes[yesCount++] = index
    else no[noCount++] = index
  }
  return [yes.subarray(0, yesCount), no.subarray(0, noCount)]
}

function sumBins(
  members: Int32Array,
  columns: Int32Array,
  bins: Uint8Array,
  width: number,
  slopes: Float64Array,
): Float64Array {
  const histogram = new Float64Array(columns.length * BINS * 2)
  for (let at = 0; at < members.length; at++) {
    const index = members[at] as number
    const gradient = slopes[2 * index] as number
    const curvature = slopes[2 * index + 1] as number
    for (let chosen = 0; chosen < columns.length; chosen++) {
      const cell = 2 * (chosen * BINS + (bins[index * width + (columns[chosen] as number)] as number))
      histogram[cell] = (histogram[cell] as number) + gradient
      histogram[cell + 1] = (histogram[cell + 1] as number) + curvature
    }
  }
  return histogram
}

function branchOf(members: Int32Array, histogram: Float64Array, columns: Int32Array): Branch {
  let [gradient, curvature] = [0, 0]
  for (let bin = 0; bin < BINS; bin++) {
    gradient += histogram[2 * bin] as number
    curvature += histogram[2 * bin + 1] as number
  }
  const worth = (sum: number, weight: number): number => (sum * sum) / (weight + SMOOTHING)
  let split = { gain: 0, column: 0, bin: 0 }
  columns.forEach((column, chosen) => {
    let [yesGradient, yesCurvature] = [0, 0]
    for (let bin = 0; bin < BINS - 1; bin++) {
      yesGradient += histogram[2 * (chosen * BINS + bin)] as number
      yesCurvature += histogram[2 * (chosen * BINS + bin) + 1] as number
      if (yesCurvature < MIN_CURVATURE || curvature - yesCurvature < MIN_CURVATURE) continue
      const rise =
        (gradient - yesGradient) / (curvature - yesCurvature + SMOOTHING) -
        yesGradient / (yesCurvature + SMOOTHING)
      if (rise * (TRENDS[column] as number) < 0) continue
      const gain =
        worth(yesGradient, yesCurvature) +
        worth(gradient - yesGradient, curvature - yesCurvature) -
        worth(gradient, curvature)
      if (gain > split.gain) split = { gain, column, bin }
    }
  })
  return { members, histogram, split, value: gradient / (curvature + SMOOTHING) }
}
