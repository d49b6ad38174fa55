import type { Words } from '../../../i18n/words.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import type { Item } from '../../../rules/take.ts'
import type { Menu, MenuEntry } from './channels.ts'

// The markup of the parts that a template can use as they are, or write for itself.

/** One row for the top channels, and one more below each channel on the way to the current one. */
export function menuHtml({ channels, trail }: Menu): Content {
  const link = ({ name, url, active, current }: MenuEntry): Html =>
    html`<a${url !== undefined && html` href="${url}"`}${active && html` class="s-on"`}${current && html` aria-current="true"`}>${name}</a>`
  const rows = [channels, ...trail.map((entry) => entry.channels)].filter((row) => row.length > 0)
  return (
    rows.length > 0 && html`<nav class="s-menu">${rows.map((row) => html`<div>${row.map(link)}</div>`)}</nav>`
  )
}

export function listHtml(items: Item[]): Html {
  const entry = ({ title, link, image, summary, ...others }: Item): Html => {
    const picture = image !== undefined && html`<img src="${image}" alt="" loading="lazy">`
    const name = html`${picture}${title ?? (!image && link)}`
    const remarks = Object.values(others).join(' · ')
    return html`<li>${link === undefined ? name : html`<a href="${link}">${name}</a>`}
      ${summary !== undefined && html`<p>${summary}</p>`}
      ${remarks !== '' && html`<p class="w-small">${remarks}</p>`}</li>`
  }
  return html`<ul class="items">${items.map(entry)}</ul>`
}

export interface Pager {
  number: number
  count: number
  previous: string | undefined
  next: string | undefined
}

export function pagerHtml({ number, count, previous, next }: Pager, words: Words): Content {
  if (previous === undefined && next === undefined) return undefined
  return html`<nav class="s-pager">
    ${previous !== undefined && html`<a rel="prev" href="${previous}">${words.say('previous')}</a>`}
    ${count > 1 && html`<span class="w-small">${number}/${count}</span>`}
    ${next !== undefined && html`<a rel="next" href="${next}">${words.say(number < count ? 'next' : 'nextPage')}</a>`}
    </nav>`
}

export type AsideView = { label: string; isOpen: boolean } & ({ html: Html } | { link: string })

/** Small parts unfold on a tap, and large ones are links. */
export function asidesHtml(asides: AsideView[]): Content {
  const part = (aside: AsideView): Html =>
    'link' in aside
      ? html`<a href="${aside.link}">${aside.label} ›</a>`
      : html`<details${aside.isOpen && html` open`}><summary>${aside.label}</summary>${aside.html}</details>`
  return asides.length > 0 && html`<div class="s-more" id="s-more">${asides.map(part)}</div>`
}
