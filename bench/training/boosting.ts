import { FEATURES } from '../../src/engine/scorer/features.ts'
import { unsettled } from '../../src/engine/scorer/forest.ts'
import { BINS, type Examples } from './examples.ts'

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
  children: [Branch, Branch] | undefined
}

/** In mean example weights. A leaf must rest on several pages, or it learns one site's habits. */
const SMOOTHING = 100
const MIN_CURVATURE = 20
const COLUMN_SHARE = 0.3
/** The first trees take longer steps, so that plain cases are soon settled. */
const FIRST_RATE = 0.15
const FAST_TREES = 8
/** An example whose gradient is smaller is sampled, and scaled up when taken. Most are soon, which saves most of the work. */
const SURE_GRADIENT = 0.3

/**
 * More of these can only speak for a line (1), or against it (-1). A split that says otherwise has found
 * the habit of a few sites.
 */
const TRENDS = FEATURES.map((name) =>
  /^(?:names|words)|\.(?:words|firstWords|chance)$|^kin\.topChance$|^(?:chance|inCore|inMain|inBody)$/.test(
    name,
  ) && name !== 'core.chance'
    ? 1
    : /^(?:in(?:Nav|Aside|Footer|Hidden)|isRepeat|proseToComments|stretch\.gap|likelier\..*|lines(?:Since|Until)Main)$/.test(
          name,
        )
      ? -1
      : 0,
)

/** Gradient boosting of the logistic loss, growing the best leaf first. Gives the text that `Forest` reads. */
export function boost(
  examples: Examples,
  allRows: Int32Array,
  settings: Boosting,
  random: () => number,
): string {
  const { bins, edges } = examples
  const odds = new Float64Array(examples.labels.length)
  const slopes = new Float64Array(2 * odds.length)
  const write = ({ children, split: { column, bin }, value }: Branch): string =>
    children
      ? `${FEATURES[column]}<${Number(edges[column]?.[bin]?.toPrecision(2))} ${children.map(write).join(' ')}`
      : `${value}`
  let rows: Int32Array = allRows.slice()
  return Array.from({ length: settings.trees }, (_, tree) => {
    rows = unsettled(rows, odds, tree)
    const rate = settings.rate + FIRST_RATE * Math.exp(-tree / FAST_TREES)
    const members = drawByGradient(examples, rows, odds, slopes, random)
    const columns = Int32Array.from(FEATURES.keys()).filter(
      (column) => column < settings.columns && random() < COLUMN_SHARE,
    )
    const root = grow(members, columns, bins, slopes, { ...settings, rate })
    addTree(root, rows, bins, odds)
    return write(root)
  }).join('\n')
}

/** Gives the rows for one tree, and writes the gradient and the curvature of each into `slopes`. */
function drawByGradient(
  { labels, weights }: Examples,
  rows: Int32Array,
  odds: Float64Array,
  slopes: Float64Array,
  random: () => number,
): Int32Array {
  const members = new Int32Array(rows.length)
  let count = 0
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number
    const chance = 1 / (1 + Math.exp(-(odds[row] as number)))
    const gradient = ((labels[row] as number) - chance) * (weights[row] as number)
    const curvature = chance * (1 - chance) * (weights[row] as number)
    const share = Math.min(1, Math.max(Math.abs(gradient), curvature) / SURE_GRADIENT)
    if (random() >= share) continue
    slopes[2 * row] = gradient / share
    slopes[2 * row + 1] = curvature / share
    members[count++] = row
  }
  return members.subarray(0, count)
}

function grow(
  members: Int32Array,
  columns: Int32Array,
  bins: Uint8Array,
  slopes: Float64Array,
  settings: Boosting,
): Branch {
  const root = branchOf(members, sumBins(members, columns, bins, slopes), columns)
  const leaves = [root]
  while (leaves.length < settings.leaves) {
    const leaf = leaves.reduce((a, b) => (b.split.gain > a.split.gain ? b : a))
    if (leaf.split.gain <= 0) break
    const [yes, no] = partition(leaf, bins)
    const smaller = sumBins(yes.length < no.length ? yes : no, columns, bins, slopes)
    const larger = leaf.histogram
    for (let cell = 0; cell < larger.length; cell++)
      larger[cell] = (larger[cell] as number) - (smaller[cell] as number)
    leaf.children = [
      branchOf(yes, yes.length < no.length ? smaller : larger, columns),
      branchOf(no, yes.length < no.length ? larger : smaller, columns),
    ]
    leaves.splice(leaves.indexOf(leaf), 1, ...leaf.children)
  }
  for (const leaf of leaves) leaf.value = Number((leaf.value * settings.rate).toFixed(2))
  return root
}

const isYes = ({ split }: Branch, row: number, bins: Uint8Array): boolean =>
  (bins[row * FEATURES.length + split.column] as number) <= split.bin

function addTree(root: Branch, rows: Int32Array, bins: Uint8Array, odds: Float64Array): void {
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number
    let branch = root
    while (branch.children !== undefined) branch = branch.children[isYes(branch, row, bins) ? 0 : 1]
    odds[row] = (odds[row] as number) + branch.value
  }
}

function partition(branch: Branch, bins: Uint8Array): [Int32Array, Int32Array] {
  const { members } = branch
  const [yes, no] = [new Int32Array(members.length), new Int32Array(members.length)]
  let [yesCount, noCount] = [0, 0]
  for (let at = 0; at < members.length; at++) {
    const index = members[at] as number
    if (isYes(branch, index, bins)) yes[yesCount++] = index
    else no[noCount++] = index
  }
  return [yes.subarray(0, yesCount), no.subarray(0, noCount)]
}

function sumBins(
  members: Int32Array,
  columns: Int32Array,
  bins: Uint8Array,
  slopes: Float64Array,
): Float64Array {
  const width = FEATURES.length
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
    let yesGradient = 0
    let yesCurvature = 0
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
  return { members, histogram, split, value: gradient / (curvature + SMOOTHING), children: undefined }
}
