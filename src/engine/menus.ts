import { Box, type Flow, Line, type Link, widthOf } from './flow.ts'
import { hostIn, withoutFragment } from './urls.ts'

export interface Channel {
  name: string
  url: string
  channels: Channel[]
}

const MAX_NAME_WIDTH = 26
const MAX_MENU_LINES = 400

/** The site's main menu, as a tree: the best run of short links within the site, near the top of the page. */
export function findChannels({ boxes, lines }: Flow, pageUrl: string): Channel[] {
  const site = hostIn(pageUrl).split('.').slice(-2).join('.')
  const isEntry = ({ url, text }: Link): boolean =>
    text !== '' &&
    !url.startsWith(`${pageUrl}#`) &&
    widthOf(text) <= MAX_NAME_WIDTH &&
    !/^\d+$/.test(text) &&
    hostIn(url).endsWith(site)
  const isMenuLine = ({ links, linkChars, text }: Line): boolean =>
    links.some(isEntry) && linkChars >= text.replace(/[\s|·•/-]/g, '').length * 0.7

  const channelsIn = (box: Box, depth: number): Channel[] =>
    box.children.flatMap((child) => {
      if (child instanceof Line)
        return isMenuLine(child)
          ? child.links
              .filter(isEntry)
              .map(({ text, url }) => ({ name: text, url: withoutFragment(url), channels: [] }))
          : []
      if (depth > 12) return []
      const found = channelsIn(child, depth + 1)
      const [first, ...rest] = found
      const isParent =
        first !== undefined &&
        child.tag === 'li' &&
        child.children.some((below) => below instanceof Box) &&
        lines[child.from]?.links.length === 1
      return isParent ? [{ ...first, channels: [...first.channels, ...rest] }] : found
    })

  const trees = new Map<string, Channel>()
  let best = { channels: [] as Channel[], score: 0 }
  for (const box of boxes) {
    const count = box.to - box.from
    if (count > MAX_MENU_LINES || (box.children.length === 1 && box.children[0] instanceof Box)) continue
    if (lines.slice(box.from, box.to).filter(isMenuLine).length < count * 0.8) continue
    const channels = [...new Map(channelsIn(box, 0).map((channel) => [channel.url, channel])).values()]
    for (const channel of channels)
      if (channel.channels.length > (trees.get(channel.url)?.channels.length ?? 0))
        trees.set(channel.url, channel)
    const isNamed = [box, box.parent].some(
      (at) =>
        at &&
        /nav|menu|channel/i.test(
          `${at.source.tag} ${at.source.attribute('id')} ${at.source.attribute('class')}`,
        ),
    )
    const score = Math.min(channels.length, 12) * (isNamed ? 2 : 1) * (1 - (0.8 * box.from) / lines.length)
    if (channels.length >= 2 && score > best.score) best = { channels, score }
  }
  // A flat top bar often names the channels whose trees are in a side menu.
  return best.channels.map((channel) => ({ ...channel, channels: trees.get(channel.url)?.channels ?? [] }))
}
