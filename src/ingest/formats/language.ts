import { languageOf } from '../../engine/extract/language.ts'
import { parsePage } from '../../engine/parse/parse.ts'
import type { Region } from '../../engine/split/split.ts'

const SAMPLE_CHARS = 20_000

/** The language of what a format wrote, judged as that of a page is: `declared`, unless the script differs. */
export function languageOfHtml(regions: Region[], declared = ''): ReturnType<typeof languageOf> {
  const sample = regions.reduce((html, region) => (html + region.html).slice(0, SAMPLE_CHARS), '')
  return languageOf(parsePage(sample, { url: '' }), new Map([['content-language', declared]]))
}
