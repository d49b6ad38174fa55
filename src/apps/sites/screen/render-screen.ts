import type { Liquid } from 'liquidjs'
import { LRUCache } from 'lru-cache'
import { escapeValue } from '../../../model/block/allow-list.ts'
import { adaptForSite, type PageJob, type SitePage } from '../adapt/site-page.ts'
import type { Entrance } from '../addresses.ts'
import type { Site } from '../site-file/site.ts'
import { DEFAULT_LAYOUT, DEFAULT_LAYOUT_NAME } from './default-layout.ts'
import { createLiquid, describeFault, Markup } from './liquid.ts'
import type { Screen } from './screen.ts'
import { variablesOf } from './screen-variables.ts'

// Rendering runs in workers. The main thread imports this file's types only.

type Variables = ReturnType<typeof variablesOf>

/** Fills a layout's `content` block, and also its block without a name. */
const WRAPPER = '{% layout w2m.layout %}{% block content %}{{ w2m.content }}{% endblock %}{{ w2m.content }}'

const WHOLE_PAGE = /^\s*(?:<!--(?:(?!-->).){0,2000}-->\s*)?<(?:\?xml|!doctype|html)/is

const engines = new LRUCache<string, Liquid>({ max: 100 })

export interface Rendered {
  html: string
  /** Why the site's templates failed, in which case the defaults were used. */
  fault?: string | undefined
}

export function renderScreen(screen: Screen): Rendered {
  const { site, notes } = screen
  const variables = variablesOf(screen)
  const template = site.rules[(notes.rule ?? 0) - 1]?.template
  try {
    return { html: render(site, variables, template, site.layout) }
  } catch (error) {
    return { html: render(site, variables), fault: describeFault(error) }
  }
}

/** Adapts and renders a page for one visitor. It is whole, since no second request could fetch the rest. */
export function renderWhole(
  job: PageJob & { entrance: Entrance },
): Rendered & Pick<SitePage, 'notes' | 'miss'> {
  const { head, notes, regions, miss } = adaptForSite(job)
  const { site, entrance, url } = job
  const hasMain = regions.some(({ role }) => role === 'main')
  const main = regions.filter(({ role }) => role === 'main' || !hasMain)
  const parts = main.map(({ html }, index) => ({ block: notes.blocks?.[index], html }))
  const asides = hasMain ? regions.filter(({ role }) => role !== 'main') : []
  return {
    ...renderScreen({
      site,
      entrance,
      url,
      head,
      notes,
      parts,
      asides,
      number: 1,
      count: 1,
      isPersonal: true,
    }),
    notes,
    miss,
  }
}

function render(site: Site, variables: Variables, template?: string, layout = DEFAULT_LAYOUT_NAME): string {
  const liquid = liquidFor(site)
  const { html, pager, more, next } = variables.page
  // As globals, the variables also reach what `render` brings in.
  const options = { globals: variables }
  let page: string =
    template === undefined
      ? [html, pager, more].map((part) => part.valueOf()).join('')
      : liquid.renderFileSync(template, {}, options)
  if (
    template === undefined ||
    !(WHOLE_PAGE.test(page) || /\{%-?\s*layout\s/.test(site.templates[template] ?? ''))
  ) {
    const w2m = { layout, content: new Markup(page) }
    page = liquid.parseAndRenderSync(WRAPPER, { w2m }, options)
  }
  if (next === undefined && variables.page.previous === undefined) return page
  return withPager(page, pager.valueOf(), next ?? variables.page.previous ?? '')
}

/** A template that has no link to the next screen would hide the rest of a long page. */
function withPager(page: string, pager: string, link: string): string {
  if (page.includes(escapeValue(link).replaceAll("'", '&#39;')) || page.includes(pager)) return page
  const end =
    ['</main>', '</body>'].map((tag) => page.lastIndexOf(tag)).find((at) => at !== -1) ?? page.length
  return page.slice(0, end) + pager + page.slice(end)
}

function liquidFor({ digest, templates }: Site): Liquid {
  let liquid = engines.get(digest)
  if (liquid === undefined) {
    const texts = new Map([...Object.entries(templates), [DEFAULT_LAYOUT_NAME, DEFAULT_LAYOUT]])
    liquid = createLiquid((name) => texts.get(name))
    engines.set(digest, liquid)
  }
  return liquid
}
