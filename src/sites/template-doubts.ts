import { didYouMean } from '../files/suggest.ts'
import { parsePageUrl } from '../model/page-url.ts'
import { createLiquid } from './liquid.ts'
import { renderScreen } from './render-screen.ts'
import { type Screen, variablesOf } from './screen-variables.ts'
import { nameOf, type Site } from './site.ts'

const SAMPLE_CONTENT = 'w2m-sample-content'

/**
 * What in a site's templates is valid Liquid, and yet shows nothing. These are no faults, since
 * sites may share a template that uses only some of their blocks.
 */
export function doubtsOnTemplates(site: Site): string[] {
  const screen = sampleScreen(site)
  const { html, fault } = renderScreen(screen)
  const hidesContent = fault === undefined && !html.includes(SAMPLE_CONTENT)
  return [
    ...unknownVariables(site, screen),
    ...(hidesContent ? [`${site.layout}: it shows no content; add {% block content %}{% endblock %}`] : []),
  ]
}

function unknownVariables(site: Site, screen: Screen): string[] {
  const variables = variablesOf(screen)
  const known = {
    blocks: site.rules.flatMap(({ blocks }) => Object.keys(blocks)),
    page: Object.keys(variables.page),
    site: Object.keys(variables.site),
    words: Object.keys(variables.words),
  }
  const liquid = createLiquid(() => undefined)
  return Object.entries(site.templates).flatMap(([name, text]) => {
    const { globals } = liquid.analyzeSync(liquid.parse(text), { partials: false })
    return Object.entries(known).flatMap(([root, keys]) =>
      (globals[root] ?? []).flatMap(({ segments: [, key], location }) =>
        // Liquid gives every object a `size`.
        typeof key !== 'string' || key === 'size' || keys.includes(key)
          ? []
          : `${name}:${location.row}: ${root}.${key} is always empty${didYouMean(key, keys)}`,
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
