import { AUDIO_SIGN, mediaAt, PLAY_SIGN } from '../../model/block/media-link.ts'
import { type Attribute, type Element, findAll, tagSet, textOf } from '../parse/tree.ts'
import { hostIn, type UrlResolver } from '../parse/urls.ts'
import { tidyText } from './line-writer.ts'
import { pixelsOf } from './pictures.ts'

export const EMBED_TAGS = tagSet('iframe frame video audio embed object amp-iframe amp-video')

/** Smaller frames are counters, buttons and banners. */
const MIN_EMBED_PIXELS = 62
const MAX_NAME_CHARS = 120

/** Players that are an element with a video's ID, and where each service shows that video. */
const SERVICES: Array<[RegExp, string]> = [
  [/youtube|(?:^|[\s-])yt(?![a-z])/, 'https://www.youtube.com/watch?v='],
  [/vimeo/, 'https://vimeo.com/'],
  [/dailymotion/, 'https://www.dailymotion.com/video/'],
  [/tiktok/, 'https://www.tiktok.com/embed/v2/'],
  [/wistia/, 'https://fast.wistia.net/embed/iframe/'],
  [/^mux-/, 'https://player.mux.com/'],
]
const ID_ATTRIBUTE = /^(?:data-)?(?:(?:video|media|playback|youtube|vimeo|yt)-?id|embed)$|^data-id$/
const PLAYER_NAME = /video|player|audio|youtube|vimeo|dailymotion|tiktok|wistia|(?:^|-)yt(?:-|$)/

/** The link that stands in for a player which a script would build in a custom element or an empty box. */
export function playerLink(
  element: Element,
  names: string,
  urls: UrlResolver,
): { url: string; text: string } | undefined {
  const isCustom = element.tag.includes('-')
  if (isCustom ? !PLAYER_NAME.test(element.tag) : element.chars > 0) return undefined
  const id = element.attributes.find(isVideoId)
  if (id === undefined && !isCustom) return undefined
  const service = id && SERVICES.find(([name]) => name.test(`${element.tag} ${names} ${id.name}`))?.[1]
  const url = urls.resolve(
    service
      ? service + id.value
      : isCustom
        ? (element.attribute('src') ?? element.attribute('url'))
        : undefined,
    'src',
  )
  // One that holds a real player leaves the link to it.
  if (url === undefined || element.chars > MAX_NAME_CHARS || findAll(element, isEmbed).length > 0)
    return undefined
  const label = ['playlabel', 'videotitle', 'title', 'data-title', 'aria-label'].map((name) =>
    element.attribute(name),
  )
  return { url, text: PLAY_SIGN + (nameIn(label.find(Boolean) ?? textOf(element)) || nameAt(url)) }
}

const isEmbed = ({ tag }: Element): boolean => EMBED_TAGS.has(tag)
const isVideoId = ({ name, value }: Attribute): boolean =>
  ID_ATTRIBUTE.test(name) && /^[\w-]{5,60}$/.test(value)
const nameAt = (url: string): string => mediaAt(url).file ?? hostIn(url)
const nameIn = (label: string): string => tidyText(label).slice(0, MAX_NAME_CHARS).toWellFormed().trim()

/** The link that stands in for a frame, a video or another embedded thing. */
export function embedLink(element: Element, urls: UrlResolver): { url: string; text: string } | undefined {
  const { tag } = element
  const isPlayer = tag.endsWith('video') || tag === 'audio'
  if (
    !isPlayer &&
    (['width', 'height'] as const).some((side) => (pixelsOf(element, side) ?? Infinity) < MIN_EMBED_PIXELS)
  )
    return undefined
  const holders = [element, ...(isPlayer ? element.children : [])].filter((node) => typeof node !== 'string')
  const address = holders
    .flatMap((holder) =>
      ['data-src', 'data-lazy-src', 'src', 'data'].map((name) => holder.attribute(name)?.trim()),
    )
    .find((value) => value && !/^(?:about|data|blob|javascript):/.test(value))
  const url = urls.resolve(address, 'src')
  if (url === undefined) return undefined
  const name = nameIn(element.attribute('title') ?? element.attribute('aria-label') ?? '')
  if (tag === 'frame') return { url, text: name || tidyText(element.attribute('name') ?? '') || url }
  return { url, text: PLAY_SIGN + (tag === 'audio' ? AUDIO_SIGN : '') + (name || nameAt(url)) }
}
