import { percentDecoded } from '../page-url.ts'

/** The text of a link that stands in for a player or a frame starts with this. */
export const PLAY_SIGN = '▶ '
/** After `PLAY_SIGN`, for an `audio` element, whose address need not tell that it is one. */
export const AUDIO_SIGN = '♪ '

const AUDIO_FILE = /\.(?:mp3|m4a|aac|og[ag]|opus|wav|flac|weba)$/i
const VIDEO_FILE = /\.(?:mp4|m4v|webm|ogv|mov|mkv|3gp|m3u8|mpd)$/i
const AUDIO_PLAYER = /\b(?:soundcloud|spotify|bandcamp|mixcloud|podcasts?|audio)\b/i
const VIDEO_PLAYER = /\b(?:youtube|youtu\.be|vimeo|dailymotion|tiktok|wistia|mux|bilibili|youku|videos?)\b/i
const MAX_NAME_CHARS = 60

/** What an absolute address plays, as far as the address tells, and the name of its file if it is one. */
export function mediaAt(url: string): { kind: 'audio' | 'video' | undefined; file: string | undefined } {
  const place = url.replace(/[?#].*/s, '')
  const name = place.split('/').slice(3).pop() ?? ''
  const file = percentDecoded(name)
    .replace(/[\s\p{C}]+/gu, ' ')
    .trim()
  const short = Array.from(file).slice(-MAX_NAME_CHARS).join('')
  if (AUDIO_FILE.test(file)) return { kind: 'audio', file: short }
  if (VIDEO_FILE.test(file)) return { kind: 'video', file: short }
  return {
    kind: VIDEO_PLAYER.test(place) ? 'video' : AUDIO_PLAYER.test(place) ? 'audio' : undefined,
    file: undefined,
  }
}
