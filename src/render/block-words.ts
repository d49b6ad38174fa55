// The few words that w2m adds inside a block, in the reader's language and marked as such.

import type { Words } from '../i18n/words.ts'
import { escapeText, unescapeCanonical } from '../model/block/allow-list.ts'
import { explanationOf, openExplanation } from '../model/block/explanations.ts'
import { AUDIO_SIGN, mediaAt, PLAY_SIGN } from '../model/block/media-link.ts'

const MEDIA_LINK = new RegExp(`<a href="(http[^"<>]*)">${PLAY_SIGN}(${AUDIO_SIGN})?([^<>]*)`, 'g')

export function marked({ language }: Words, text: string): string {
  return `<span lang="${language}">${escapeText(text)}</span>`
}

/** Gives a block that must still pass `renderBlock`. */
export function wordBlock(block: string, words: Words): string {
  const cause = explanationOf(block)
  const explained = cause
    ? `<p lang="${words.language}" dir="${words.direction}">${escapeText(words.say(`explain.${cause}`))}${block.slice(openExplanation(cause).length)}`
    : block
  if (!explained.includes(PLAY_SIGN)) return explained
  return explained.replace(MEDIA_LINK, (link, href: string, audioSign: string | undefined, name: string) => {
    const media = mediaAt(unescapeCanonical(href))
    const kind = audioSign ? 'audio' : media.kind
    if (kind === undefined) return link
    // The first release named a file by its host alone.
    const isHost = href.split('/')[2]?.replace(/:\d+$/, '').endsWith(name.replace(/:\d+$/, ''))
    const shown = isHost && media.file ? escapeText(media.file) : name
    const text = words.parts('label.named', { kind: marked(words, words.say(kind)), name: shown })
    return `<a href="${href}">${PLAY_SIGN}${text.join('')}`
  })
}
