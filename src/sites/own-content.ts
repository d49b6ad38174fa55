import type { Box } from '../engine/clean/flow.ts'
import { findMain, Verdict } from '../engine/extract/main-content.ts'
import type { Survey } from '../engine/extract/survey.ts'

/** The engine looks for a text to read. A site's visitor also came for the rest of the page's `main` element. */
export function findOwnContent(survey: Survey): Uint8Array {
  const verdicts = findMain(survey)
  const { from = 0, to = 0 } = survey.flow.boxes.find(isMainLandmark) ?? {}
  for (let index = from; index < to; index++) verdicts[index] ||= Verdict.main
  return verdicts
}

function isMainLandmark({ source }: Box): boolean {
  return source.tag === 'main' || source.attribute('role') === 'main'
}
