import { getDomain } from 'tldts'
import { Box, type Flow, Line, type Link, widthOf } from '../clean/flow.ts'
import { hostIn, withoutFragment } from '../parse/urls.ts'

export interface Channel {
  name: string
  /** None for the label of a drop-down, which only groups the channels below it. */
  url?: string
  channels: Channel[]
}

const MAX_NAME_WIDTH = 26
const MAX_MENU_LINES = 400
const MAX_BOX_DEPTH = 12
/** A longer run of links is no more likely to be the menu. */
const MAX_COUNTED_CHANNELS = 12
const MIN_MENU_LINE_SHARE = 0.8

/** The site's main menu, as a tree: the best run of short links within the site, near the top of the page. */
export function findChannels(flow: Flow, pageUrl: string): Channel[] {
  const { boxes, lines } = flow
  const reader = new MenuReader(flow, pageUrl)
  const trees = new Map<string | undefined, Channel[]>()
  let best = { channels: [] as Channel[], score: 0 }
  for (const box of boxes) {
    if (!reader.isMenu(box)) continue
    const channels = reader.channelsOf(box)
    for (const { url, channels: below } of channels)
      if (url !== undefined && below.length > (trees.get(url)?.length ?? 0)) trees.set(url, below)
    // Those below count too, or a long drop-down would beat the bar that it hangs from.
    const count = Math.min(countOf(channels), MAX_COUNTED_CHANNELS)
    const score = count * (isNamedAsMenu(box) ? 2 : 1) * (1 - (0.8 * box.from) / lines.length)
    if (channels.length >= 2 && score > best.score) best = { channels, score }
  }
  // A flat top bar often names the channels whose trees are in a side menu.
  return best.channels.map((channel) => ({
    ...channel,
    channels: trees.get(channel.url) ?? channel.channels,
  }))
}

/** The channels of a box that is known to be a menu, whatever else it holds. */
export function channelsIn(box: Box, flow: Flow, pageUrl: string): Channel[] {
  return new MenuReader(flow, pageUrl).channelsOf(box)
}

class MenuReader {
  readonly #lines: Line[]
  /** For each line, the channels that it links to. A line of prose has none. */
  readonly #entries: Link[][]

  constructor({ lines }: Flow, pageUrl: string) {
    const host = hostIn(pageUrl)
    const site = getDomain(host, { allowPrivateDomains: true }) ?? host
    const isEntry = (link: Link): boolean =>
      isName(link.text) && !isJump(link, pageUrl) && `.${hostIn(link.url)}`.endsWith(`.${site}`)
    this.#lines = lines
    this.#entries = lines.map(({ links, linkChars, text }) =>
      links.length > 0 && linkChars >= text.replace(/[\s|·•/-]/g, '').length * 0.7
        ? links.filter(isEntry)
        : [],
    )
  }

  isMenu(box: Box): boolean {
    const count = box.to - box.from
    if (count > MAX_MENU_LINES || (box.children.length === 1 && box.children[0] instanceof Box)) return false
    const fitting = this.#lines
      .slice(box.from, box.to)
      .filter((line) => this.#entries[line.index]?.length || (itemHeadedBy(line) && isName(line.text)))
    return fitting.length >= count * MIN_MENU_LINE_SHARE
  }

  channelsOf(box: Box, depth = 0): Channel[] {
    if (depth > MAX_BOX_DEPTH) return []
    const found = distinct(
      box.children.flatMap((child) =>
        child instanceof Line
          ? (this.#entries[child.index] ?? []).map(({ text, url }) => ({ name: text, url, channels: [] }))
          : this.channelsOf(child, depth + 1),
      ),
    )
    const head = this.#lines[box.from]
    const [first, ...rest] = found
    if (first === undefined || head === undefined || itemHeadedBy(head) !== box) return found
    if (this.#entries[head.index]?.length) return [{ ...first, channels: rest }]
    return isName(head.text) ? [{ name: head.text, channels: found }] : found
  }
}

/** The list item whose first line this is, if more lines of that item lie in boxes below it. */
function itemHeadedBy(line: Line): Box | undefined {
  let item: Box | undefined = line.parent
  while (item !== undefined && item.tag !== 'li' && item.from === line.index) item = item.parent
  if (item?.tag !== 'li' || item.from !== line.index || line.links.length > 1) return undefined
  return item.to > line.index + 1 && item.children.some((child) => child instanceof Box) ? item : undefined
}

function isName(text: string): boolean {
  return text !== '' && widthOf(text) <= MAX_NAME_WIDTH && !/^\d+$/.test(text)
}

/** A tab, a script's button or an anchor of this page. Under a `base`, only its source shows that. */
function isJump({ url, source }: Link, pageUrl: string): boolean {
  const isToThisPage = url.includes('#') && withoutFragment(url) === pageUrl
  return isToThisPage || source.attribute('href')?.trim().startsWith('#') === true
}

function isNamedAsMenu(box: Box): boolean {
  return [box, box.parent].some(
    (at) =>
      at &&
      /nav|menu|channel/i.test(
        `${at.source.tag} ${at.source.attribute('id')} ${at.source.attribute('class')}`,
      ),
  )
}

/** A page may link to a channel twice, as by its logo or in a menu for phones. The shortest name stands, with the fullest tree. */
function distinct(channels: Channel[]): Channel[] {
  const kept = new Map<string, Channel>()
  for (const channel of channels) {
    const key = channel.url ?? channel.name
    const first = kept.get(key) ?? channel
    kept.set(key, {
      ...channel,
      name: (first.name.length < channel.name.length ? first : channel).name,
      channels: (first.channels.length > channel.channels.length ? first : channel).channels,
    })
  }
  return [...kept.values()]
}

function countOf(channels: Channel[]): number {
  return channels.reduce((sum, channel) => sum + 1 + countOf(channel.channels), 0)
}
