/** The sentences with which the engine opens a page that has no text of its own. Programs get them as they are. */
const EXPLANATIONS = {
  'bot-check': 'This site checks for robots before it shows the page.',
  'needs-script': 'This page is empty without scripts.',
  moved: 'This page leads on to',
  empty: 'This page has nothing to read.',
}

export type Explanation = keyof typeof EXPLANATIONS

/** The start of a paragraph, which may go on with a link. */
export function openExplanation(cause: Explanation): string {
  return `<p lang="en" dir="ltr">${EXPLANATIONS[cause]}`
}

/** The explanation that a block opens with, so that a reader can be given it in their own language. */
export function explanationOf(block: string): Explanation | undefined {
  return (Object.keys(EXPLANATIONS) as Explanation[]).find((cause) =>
    block.startsWith(openExplanation(cause)),
  )
}
