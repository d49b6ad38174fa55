import { hashOf } from '../../src/engine/parse/characters.ts'
import { countsOf } from '../engine-scores.ts'

const RUN = 4

export const tokenise = (text: string): string[] =>
  text.toLowerCase().match(/[\u3040-\ud7af]|[\w\xc0-\u1fff]+/g) ?? []

function runsOf(tokens: string[]): number[] {
  const hashes = tokens.map(hashOf)
  return hashes.slice(RUN - 1).map((_, start) => {
    let run = 0
    for (let index = start; index < start + RUN; index++)
      run = (Math.imul(run, 1_000_003) + (hashes[index] as number)) & 0x3fffffff
    return run
  })
}

/**
 * The share of each line that is in the labelled text. A text that the page has more often than the label
 * is shared out among its copies.
 */
export function labelLines(lines: string[][], labelled: string): number[] {
  const tokens = lines.flat()
  const wanted = tokenise(labelled)
  const runs = runsOf(tokens)
  const [inPage, inLabel] = [countsOf(runs), countsOf(runsOf(wanted))]
  const cover = new Float32Array(tokens.length)
  runs.forEach((run, start) => {
    const part = Math.min(1, (inLabel.get(run) ?? 0) / (inPage.get(run) as number))
    for (let index = start; index < start + RUN; index++)
      cover[index] = Math.max(cover[index] as number, part)
  })

  // Labels reorder and reword short lines, so the words that no run explains are matched one by one.
  const unexplained = countsOf(wanted)
  const spare = new Map<string, number>()
  tokens.forEach((token, index) => {
    unexplained.set(token, (unexplained.get(token) ?? 0) - (cover[index] as number))
    spare.set(token, (spare.get(token) ?? 0) + 1 - (cover[index] as number))
  })
  let position = 0
  const labels = lines.map((line) => {
    let [covered, loose] = [0, 0]
    for (const token of line) {
      const part = cover[position++] as number
      covered += part
      loose +=
        (1 - part) * Math.max(0, Math.min(1, (unexplained.get(token) as number) / (spare.get(token) || 1)))
    }
    return (covered + (covered + loose > line.length * 0.4 ? loose : 0)) / (line.length || 1)
  })
  return settleCopies(lines, labels)
}

/** Of a line that the page repeats, the copies that stand among labelled lines take the whole label. */
function settleCopies(lines: string[][], labels: number[]): number[] {
  const copies = new Map<string, number[]>()
  for (const [index, line] of lines.entries()) {
    const text = line.join(' ')
    if (line.length >= RUN && !copies.get(text)?.push(index)) copies.set(text, [index])
  }
  const company = (index: number): number =>
    labels.slice(Math.max(0, index - 2), index + 3).reduce((sum, label) => sum + label, 0)
  const settled = [...labels]
  for (const indexes of copies.values()) {
    let left = indexes.reduce((sum, index) => sum + (labels[index] as number), 0)
    for (const index of indexes.sort((a, b) => Math.round(company(b)) - Math.round(company(a)))) {
      settled[index] = Math.min(1, left)
      left -= settled[index]
    }
  }
  return settled
}
