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

interface Group {
  agents: Set<string>
  rules: Rule[]
  /** A `Crawl-delay` is meant for the agents above it, and not for those that join the group later. */
  delaySeconds: Map<string, number>
}

interface Rule {
  allows: boolean
  /** The pattern, cut at each `*`. */
  pieces: string[]
  /** The pattern ends in `$`. */
  isAnchored: boolean
  length: number
}

/** Reads a robots.txt by RFC 9309. */
export function parseRobots(robotsUrl: string, body: Uint8Array = new Uint8Array()): Robots {
  // A line that the limit cuts is dropped whole: half of "Disallow: /private" would forbid far more.
  const end = body.length > MAX_ROBOTS_BYTES ? body.lastIndexOf(0x0a, MAX_ROBOTS_BYTES) + 1 : body.length
  const { groups, sitemaps } = readLines(Buffer.from(body.subarray(0, end)).toString('latin1'))
  const agent = groups.some(({ agents }) => agents.has(ROBOT_NAME)) ? ROBOT_NAME : '*'
  const ours = groups.filter(({ agents }) => agents.has(agent))
  // Section 2.2.2: the longest match decides, and `Allow` wins a tie.
  const rules = ours
    .flatMap((group) => group.rules)
    .sort((a, b) => b.length - a.length || Number(b.allows) - Number(a.allows))
  const { origin } = new URL(robotsUrl)
  return {
    allows(url) {
      const parsed = URL.parse(url)
      if (parsed?.origin !== origin) return false
      // Unlike `search`, this keeps the "?" of an empty query.
      const path = canonical(parsed.href.slice(parsed.href.indexOf('/', 8)).split('#', 1)[0] as string)
      return path === '/robots.txt' || (rules.find((rule) => matches(rule, path))?.allows ?? true)
    },
    crawlDelayMs:
      ours.reduce((longest, group) => Math.max(longest, group.delaySeconds.get(agent) ?? 0), 0) * 1000,
    sitemaps: sitemaps.flatMap((sitemap) => URL.parse(sitemap, robotsUrl)?.href ?? []),
    bytes: end,
  }
}

/** `text` has one character a byte, so that a path in any charset is compared by its bytes. */
function readLines(text: string): { groups: Group[]; sitemaps: string[] } {
  const groups: Group[] = []
  const sitemaps: string[] = []
  let takesAgents = false
  for (const line of text.replace(/^\xef\xbb\xbf/, '').split(/[\r\n]+/)) {
    const escaped = line.replace(/[\x80-\xff]/g, escapeByte)
    const [, key = '', rest = ''] = /^\s*([\w-]+)\s*:([^#]*)/.exec(escaped) ?? []
    const [name, value] = [key.toLowerCase(), rest.trim()]
    const group = groups.at(-1)
    if (name === 'user-agent') {
      if (!takesAgents) groups.push({ agents: new Set(), rules: [], delaySeconds: new Map() })
      groups.at(-1)?.agents.add(/^[\w-]*\*?/.exec(value.toLowerCase())?.[0] ?? '')
      takesAgents = true
    } else if (name === 'allow' || name === 'disallow') {
      // Section 2.2.4: only a rule ends a group's list of agents, and no other kind of line does.
      takesAgents = false
      if (value !== '') group?.rules.push(ruleOf(name === 'allow', value))
    } else if (name === 'crawl-delay' && group !== undefined && Number.isFinite(Number(value))) {
      for (const agent of [ROBOT_NAME, '*']) {
        if (group.agents.has(agent) && !group.delaySeconds.has(agent))
          group.delaySeconds.set(agent, Number(value))
      }
    } else if (name === 'sitemap' && value !== '') {
      sitemaps.push(value)
    }
  }
  return { groups, sitemaps }
}

function ruleOf(allows: boolean, pattern: string): Rule {
  const isAnchored = pattern.endsWith('$')
  const pieces = (isAnchored ? pattern.slice(0, -1) : pattern).split(/\*+/).map(canonical)
  return { allows, pieces, isAnchored, length: pieces.join('*').length + Number(isAnchored) }
}

/**
 * One spelling for a path and a pattern (section 2.2.2). A character that parts a URL differs from its
 * escape. Any other is the same either way, so letters and `-._~` are unescaped, and the rest escaped.
 */
function canonical(text: string): string {
  return text.replace(/%([\da-f]{2})|[^\w.~/?&=;+-]/gi, (found, hex: string | undefined) => {
    const character = hex === undefined ? found : String.fromCharCode(Number.parseInt(hex, 16))
    return /[\w.~-]/.test(character) ? character : escapeByte(character)
  })
}

function escapeByte(byte: string): string {
  return `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`
}

/** Each piece is taken at its first place, which never needs undoing, so no pattern can take long. */
function matches({ pieces, isAnchored }: Rule, path: string): boolean {
  let at = 0
  for (const [index, piece] of pieces.entries()) {
    const mustEnd = isAnchored && index === pieces.length - 1
    const start = index === 0 ? 0 : mustEnd ? path.length - piece.length : path.indexOf(piece, at)
    if (start < at || !path.startsWith(piece, start)) return false
    at = start + piece.length
  }
  return !isAnchored || at === path.length
}
