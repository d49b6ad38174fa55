import type { Words } from '../../../i18n/words.ts'

/** What a template sees as `words`. Its names are public. */
export function templateWords(words: Words) {
  return {
    home: words.say('site.home'),
    top: words.say('site.top'),
    more: words.say('site.more'),
    original: words.say('site.original'),
    previous: words.say('previous'),
    next: words.say('next'),
    nextPage: words.say('nextPage'),
    stale: words.say('site.stale'),
    changed: words.say('site.changed'),
  }
}
