/** Gives numbers in [0, 1). */
export type Random = () => number

/** A counter passed through MurmurHash3's 32-bit finaliser: one seed always gives one sequence. */
export function seededRandom(seed: number): Random {
  let counter = scramble(seed)
  return () => {
    counter = (counter + 0x9e3779b9) | 0
    return scramble(counter) / 2 ** 32
  }
}

function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
  return (bits ^ (bits >>> 16)) >>> 0
}

/** Shuffles in place. */
export function shuffle<List extends { length: number; [index: number]: unknown }>(
  list: List,
  random: Random,
): List {
  for (let last = list.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1))
    const held = list[last]
    list[last] = list[other]
    list[other] = held
  }
  return list
}

/** Picks an index, given the running totals of the indexes' weights. */
export function pickWeighted(totals: ArrayLike<number>, random: Random): number {
  let low = 0
  let high = totals.length - 1
  const point = random() * (totals[high] as number)
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((totals[middle] as number) > point) high = middle
    else low = middle + 1
  }
  return low
}

/** How many of `trials` succeed. Where the variance is large, the normal curve stands in. */
export function drawBinomial(trials: number, chance: number, random: Random): number {
  if (chance > 0.5) return trials - drawBinomial(trials, 1 - chance, random)
  const variance = trials * chance * (1 - chance)
  if (variance > 400) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
    return Math.round(trials * chance + normal * Math.sqrt(variance))
  }
  // The gaps between successes are geometric.
  const drawGap = (): number => 1 + Math.floor(Math.log(1 - random()) / Math.log1p(-chance))
  let successes = 0
  for (let trial = drawGap(); trial <= trials; trial += drawGap()) successes++
  return successes
}
