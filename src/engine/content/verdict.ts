/** What becomes of a line. The headline is left out of the blocks, as the title holds it. */
export const Verdict = { other: 0, main: 1, leftOut: 2 } as const
