import { didYouMean } from '../../../files/suggest.ts'
import { parsePageUrl } from '../../../model/page-url.ts'
import { createLiquid } from '../screen/liquid.ts'
import { renderScreen } from '../screen/render-screen.ts'
import type { Screen } from '../screen/screen.ts'
import { variablesOf } from '../screen/screen-variables.ts'
import { nameOf, type Site } from './site.ts'

const SAMPLE_CONTENT = 'w2m-sample-content'

/** What in a site's templates is valid Liquid, and yet shows nothing. */
export function doubtsOnTemplates(site: Site): string[] {
  const screen = sampleScreen(site)
  const { page, site: about, words } = variablesOf(screen)
  const { html, fault } = renderScreen(screen)
  const hidesContent = fault === undefined && !html.includes(SAMPLE_CONTENT)
  return [
    ...unknownVariables(
      site,
      { page: Object.keys(page), site: Object.keys(about), words: Object.keys(words) },
      'is always empty',
    ),
    ...(hidesContent ? [`${site.layout}: it shows no content; add {% block content %}{% endblock %}`] : []),
  ]
}

/** Where a template names a block that no rule defines, so that a part of the page would be missing. */
export function undefinedBlocks(site: Site): string[] {
  const blocks = site.rules.flatMap((rule) => Object.keys(rule.blocks))
  return unknownVariables(site, { blocks }, 'is a block that no rule defines')
}

function unknownVariables(site: Site, known: Record<string, string[]>, cause: string): string[] {
  const liquid = createLiquid(() => undefined)
  return Object.entries(site.templates).flatMap(([name, text]) => {
    const { globals } = liquid.analyzeSync(liquid.parse(text), { partials: false })
    return Object.entries(known).flatMap(([root, keys]) =>
      (globals[root] ?? []).flatMap(({ segments: [, key], location }) =>
        // Liquid gives every object a `size`.
        typeof key !== 'string' || key === 'size' || keys.includes(key)
          ? []
          : `${name}:${location.row}: ${root}.${key} ${cause}${didYouMean(key, keys)}`,
      ),
    )
  })
}

/** A page that the engine adapted, which only the site's layout has a part in. */
function sampleScreen(site: Site): Screen {
  const url = parsePageUrl(site.origin)
  return {
    site,
    entrance: { scheme: 'http', domain: nameOf(site), port: '' },
    url,
    head: { url, engine: '', kind: 'page', title: '', language: '', direction: 'ltr' },
    notes: {},
    parts: [{ html: `<p>${SAMPLE_CONTENT}</p>` }],
    asides: [],
    number: 1,
    count: 1,
  }
}
