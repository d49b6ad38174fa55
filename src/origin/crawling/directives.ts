import type { ParsedPage } from '../../engine/parse/parse.ts'
import { ROBOT_NAME } from '../robots.ts'

/** What an `X-Robots-Tag` header and a page's `meta` elements tell all robots, or this one, in lower case. */
export function directivesOf(header: string, page?: ParsedPage): string {
  const forUs = (page?.elements.meta ?? []).filter((meta) =>
    ['robots', ROBOT_NAME].includes(meta.attribute('name')?.toLowerCase() ?? ''),
  )
  const [, robot = ROBOT_NAME] = /^\s*(?!max-|unavailable_after)([\w-]+):/.exec(header.toLowerCase()) ?? []
  return [robot === ROBOT_NAME ? header : '', ...forUs.map((meta) => meta.attribute('content'))]
    .join(',')
    .toLowerCase()
    .replace(/max-[\w-]+: ?\w+/g, '')
}

/** Whether a robot is asked not to offer its copy to others. */
export function saysNoArchive(header: string, page?: ParsedPage): boolean {
  return /\bnoarchive\b/.test(directivesOf(header, page))
}
