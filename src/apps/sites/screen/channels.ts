import { matchesTarget } from '../site-file/site.ts'
import type { Channel } from '../site-file/site-schema.ts'

/** A channel as a template sees it. */
export interface MenuEntry {
  name: string
  url: string | undefined
  /** From 1. */
  level: number
  /** The page belongs to this very channel. */
  current: boolean
  /** It is the current channel, or one of its parents. */
  active: boolean
  channels: MenuEntry[]
}

export interface Menu {
  channels: MenuEntry[]
  /** The current channel's parents from the top down, then the channel itself. */
  trail: MenuEntry[]
}

const EXACT = Number.MAX_SAFE_INTEGER
const BY_PATTERN = EXACT - 1

/** `link` gives the address that a visitor follows for one of the origin's. */
export function menuFor(
  channels: Channel[],
  origin: string,
  page: string,
  link: (url: string) => string,
): Menu {
  const pageUrl = new URL(page)
  let best: { nearness: number; trail: MenuEntry[] } = { nearness: 0, trail: [] }

  const build = (channel: Channel, parents: MenuEntry[]): MenuEntry => {
    const url = channel.url === undefined ? undefined : new URL(channel.url, origin)
    const level = parents.length + 1
    const entry: MenuEntry = {
      name: channel.name,
      url: url && link(url.href),
      level,
      current: false,
      active: false,
      channels: [],
    }
    const trail = [...parents, entry]
    const byPattern = channel.match !== undefined && matchesTarget(channel.match, pageUrl) ? BY_PATTERN : 0
    const nearness = Math.max(byPattern, url ? nearnessOf(url, pageUrl) : 0)
    // A parent often shares its address with its first child, which is the more exact of the two.
    const isDeeper = nearness > 0 && nearness === best.nearness && level > best.trail.length
    if (nearness > best.nearness || isDeeper) best = { nearness, trail }
    entry.channels = (channel.channels ?? []).map((child) => build(child, trail))
    // A channel that only groups others leads to the first of them.
    entry.url ??= entry.channels[0]?.url
    return entry
  }

  const entries = channels.map((channel) => build(channel, []))
  for (const entry of best.trail) Object.assign(entry, { active: true, current: entry === best.trail.at(-1) })
  return { channels: entries, trail: best.trail }
}

/** 0 unless the page lies under the channel: in its folder, or at its path with all of its parameters. */
function nearnessOf(channel: URL, page: URL): number {
  if (channel.host !== page.host) return 0
  const [path, pagePath] = [folded(channel), folded(page)]
  if (path === pagePath && channel.search === page.search) return EXACT
  const parameters = [...channel.searchParams]
  if (!parameters.every(([name, value]) => page.searchParams.getAll(name).includes(value))) return 0
  // The home page is above everything, which makes it the channel of nothing but itself.
  const isUnder = path === pagePath || (path !== '' && pagePath.startsWith(`${path}/`))
  return isUnder ? 1 + path.length + parameters.length : 0
}

/** `/news`, `/news/` and `/news/index.html` are one place. */
function folded({ pathname }: URL): string {
  return pathname.replace(/\/(?:(?:index|default)\.\w+)?$/i, '')
}
