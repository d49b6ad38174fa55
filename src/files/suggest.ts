/** Gives the known word that `word` is most likely a slip for, or nothing when none is near. */
export function suggest(word: string, known: Iterable<string>): string | undefined {
  const typed = fold(word)
  let best: string | undefined
  let bestDistance = Math.max(1, Math.floor(typed.length / 3)) + 1
  let extension: string | undefined
  for (const candidate of known) {
    const folded = fold(candidate)
    if (typed.length >= 4 && folded.startsWith(typed)) extension ??= candidate
    if (Math.abs(folded.length - typed.length) >= bestDistance) continue
    const distance = editDistance(typed, folded)
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance]
  }
  return best ?? extension
}

/** The end of a message about an unknown word: `; did you mean "x"?`, or nothing. */
export function didYouMean(word: string, known: Iterable<string>): string {
  const meant = suggest(word, known)
  return meant === undefined ? '' : `; did you mean "${meant}"?`
}

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_\s]/g, '')
}

/** Optimal string alignment: two letters that changed places count as one slip. */
function editDistance(a: string, b: string): number {
  const width = b.length + 1
  const cells: number[] = []
  const at = (i: number, j: number): number => cells[i * width + j] as number
  for (let i = 0; i <= a.length; i++) {
    for (let j = 0; j <= b.length; j++) {
      if (i === 0 || j === 0) {
        cells.push(i + j)
        continue
      }
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]
      const diagonal = swapped ? Math.min(at(i - 1, j - 1), at(i - 2, j - 2)) : at(i - 1, j - 1)
      const same = a[i - 1] === b[j - 1]
      cells.push(same ? at(i - 1, j - 1) : 1 + Math.min(diagonal, at(i - 1, j), at(i, j - 1)))
    }
  }
  return at(a.length, b.length)
}
