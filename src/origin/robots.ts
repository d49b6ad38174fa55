import { createRequire } from 'node:module'
import type parseRobotsText from 'robots-parser'

// The package is CommonJS, but its types declare a default export.
const robotsParser: typeof parseRobotsText.default = createRequire(import.meta.url)('robots-parser')

/** The name by which a robots.txt addresses us. */
export const ROBOT_NAME = 'w2m'

/** RFC 9309 section 2.5 asks that at least this much be read. */
const MAX_ROBOTS_BYTES = 500 * 1024

export interface Robots {
  /** False too for a URL on another origin, of which this file says nothing. */
  allows(url: string): boolean
  /** 0 where none is asked for. */
  crawlDelayMs: number
  /** Absolute URLs. */
  sitemaps: string[]
  /** The size of the rules, which bounds the memory that they hold. */
  bytes: number
}

export function parseRobots(robotsUrl: string, body: Uint8Array = new Uint8Array()): Robots {
  // A line that the limit cuts is dropped whole: half of "Disallow: /private" would forbid far more.
  const end = body.length > MAX_ROBOTS_BYTES ? body.lastIndexOf(0x0a, MAX_ROBOTS_BYTES) + 1 : body.length
  const rules = robotsParser(robotsUrl, new TextDecoder().decode(body.subarray(0, end)))
  const delaySeconds = rules.getCrawlDelay(ROBOT_NAME) ?? 0
  return {
    allows: (url) => rules.isAllowed(url, ROBOT_NAME) === true,
    crawlDelayMs: Number.isFinite(delaySeconds) ? Math.max(0, delaySeconds * 1000) : 0,
    sitemaps: rules
      .getSitemaps()
      .filter((sitemap) => URL.canParse(sitemap, robotsUrl))
      .map((sitemap) => new URL(sitemap, robotsUrl).href),
    bytes: end,
  }
}
