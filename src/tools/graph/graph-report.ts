import type { Chart, Series } from '../../render/charts.ts'
import { formatCell, formatShare, type Report, type ReportPart } from '../../render/report.ts'
import type { Analysis } from './analysis.ts'
import { BOW_TIE_PARTS } from './bow-tie.ts'
import { type Tally, tally, zeta } from './power-law.ts'
import type { SizeEstimate } from './size-estimate.ts'

const LISTED_HOSTS = 10
const MAX_CHART_POINTS = 400
/** Both are the rules of thumb of Clauset, Shalizi and Newman. */
const PLAUSIBLE_P_VALUE = 0.1
const RELIABLE_TAIL = 50

const RELIABLE_SPAN = 10

const BOW_TIE_MEANING =
  'In the core, each reaches every other. In reaches the core, and Out is reached from it. ' +
  'Tendrils are joined to the core in another way, and the disconnected in none.'

export function graphReport(file: string, analysis: Analysis): Report {
  const { by, size, notes } = analysis
  const ofWhat = by === 'hosts' ? ' of hosts' : ''
  return {
    title: `The web in ${file}`,
    ...(notes.length > 0 && { summary: notes.join(' ') }),
    sections: [
      { heading: 'Size', parts: sizeParts(analysis) },
      ...(size ? [{ heading: 'Size from the overlap of two crawls', parts: overlapParts(size) }] : []),
      { heading: `In-degree${ofWhat}`, parts: inDegreeParts(analysis) },
      { heading: `Bow tie${ofWhat}`, parts: bowTieParts(analysis) },
      { heading: `Distances${ofWhat}`, parts: distanceParts(analysis) },
      { heading: `Communities${ofWhat}`, parts: communityParts(analysis) },
    ],
  }
}

function sizeParts(analysis: Analysis): ReportPart[] {
  const { pages, links, hosts, hostLinks, selfLinks, repeatedLinks, pagesByHost } = analysis
  const facts: ReportPart = {
    facts: [
      ['Pages', pages],
      ['Links', links],
      ['Self-links, left out', selfLinks],
      ['Repeats, left out', repeatedLinks],
      ['Hosts', hosts],
      ['Links between hosts', hostLinks],
    ],
  }
  if (hosts === 0)
    return [facts, { text: 'The pages are not named by their addresses, so they have no hosts.' }]
  const rows = pagesByHost.slice(0, LISTED_HOSTS).map((entry) => [entry.host, entry.pages])
  const dots = [{ name: 'Hosts', points: atLeast(tally(pagesByHost.map((entry) => entry.pages))) }]
  const chart: Chart = {
    kind: 'log-log',
    title: 'Sizes of hosts',
    x: 'Pages',
    y: 'Hosts with as many or more',
    dots,
  }
  return [
    facts,
    { table: { columns: [hosts > LISTED_HOSTS ? 'Largest hosts' : 'Host', 'Pages'], rows } },
    { charts: hosts > LISTED_HOSTS ? [chart] : [] },
  ]
}

function overlapParts({ first, second, overlap, total, coverage }: SizeEstimate): ReportPart[] {
  const counts = [
    ['First crawl', first],
    ['Second crawl', second],
    ['In both', overlap],
  ] as const
  if (total === null || coverage === null) {
    return [{ facts: [...counts] }, { text: 'The crawls share no page, so they give no estimate.' }]
  }
  return [
    {
      facts: [
        ...counts,
        ['Estimated pages', total.estimate],
        ['95% interval', `${formatCell(total.low)} to ${formatCell(total.high)}`],
        ['Covered by the first', formatShare(coverage.first)],
        ['By the second', formatShare(coverage.second)],
        ['By the two', formatShare(coverage.together)],
      ],
    },
    {
      text: 'The estimate takes the crawls as independent samples. Crawls favour the same well-linked pages, so the true size is likely larger, and the coverage lower.',
    },
  ]
}

function inDegreeParts({ inDegree, by }: Analysis): ReportPart[] {
  const linked = inDegree.distribution.filter(([degree]) => degree > 0)
  const points = atLeast(linked)
  const chart = (lines: Series[]): Chart => ({
    kind: 'log-log',
    title: 'Distribution of in-degree',
    x: 'Links in',
    y: `${capital(by)} with as many or more`,
    dots: [{ name: 'Observed', points }],
    lines,
  })
  const table = {
    columns: ['Most linked', 'Links in'],
    rows: inDegree.top.map(({ name, links }) => [name, links]),
  }
  if (inDegree.alpha === null) {
    return [
      { text: 'There are too few different in-degrees to fit a power law.' },
      { charts: [chart([])] },
      { table },
    ]
  }
  const { alpha, alphaError, xMin, tail, ks, pValue, bootstraps } = inDegree
  const fitted = points
    .filter(([degree]) => degree >= xMin)
    .map(([degree]) => [degree, (tail * zeta(alpha, degree)) / zeta(alpha, xMin)] as const)
    .filter(([, count]) => count >= 0.1)
  const verdict =
    pValue >= PLAUSIBLE_P_VALUE ? 'is plausible, though other laws may fit as well' : 'is rejected'
  const isNarrow = linked.at(-1)![0] < RELIABLE_SPAN * xMin
  const cautions = [
    tail < RELIABLE_TAIL ? ` With under ${RELIABLE_TAIL} ${by} in the tail, the fit is unreliable.` : '',
    isNarrow ? ` The tail spans less than a factor of ${RELIABLE_SPAN}, where many laws look alike.` : '',
  ]
  return [
    {
      facts: [
        ['Exponent', `${alpha.toFixed(2)} ± ${alphaError.toFixed(2)}`],
        ['From in-degree', xMin],
        [`${capital(by)} in the tail`, tail],
        ['KS distance', ks.toFixed(4)],
        ['p-value', pValue.toFixed(3)],
      ],
    },
    {
      text: `A power law ${verdict}: ${formatShare(pValue)} of ${formatCell(bootstraps)} samples drawn from the law fit it no better than the data does.${cautions.join('')}`,
    },
    { charts: [chart([{ name: 'Power law', points: fitted }])] },
    { table },
  ]
}

function bowTieParts({ bowTie, by }: Analysis): ReportPart[] {
  const total = BOW_TIE_PARTS.reduce((sum, part) => sum + bowTie[part], 0)
  const rows = BOW_TIE_PARTS.map((part) => [capital(part), bowTie[part], formatShare(bowTie[part] / total)])
  const bars = BOW_TIE_PARTS.map((part) => ({ label: capital(part), value: bowTie[part] }))
  return [
    { table: { columns: ['Part', capital(by), 'Share'], rows } },
    { text: BOW_TIE_MEANING },
    { charts: [{ kind: 'bar', title: `${capital(by)} in each part`, bars }] },
  ]
}

function distanceParts({ diameter, meanDistance, sampled, distances, by }: Analysis): ReportPart[] {
  const step = Math.ceil(distances.shares.length / MAX_CHART_POINTS)
  const points = distances.shares
    .map((share, index) => [index + 1, 100 * share] as const)
    .filter((_, index) => index % step === 0)
  const method = sampled
    ? `Estimated by searches from ${formatCell(distances.sources)} random ${by}`
    : 'Exact'
  const series = [{ name: 'Pairs', points }]
  return [
    {
      facts: [
        ['Diameter', sampled ? `${formatCell(diameter)} or more` : diameter],
        ['Mean distance', meanDistance],
      ],
    },
    { text: `${method}, along the direction of links, over pairs with a path.` },
    { charts: [{ kind: 'line', title: 'Shortest paths', x: 'Links followed', y: '% of pairs', series }] },
  ]
}

function communityParts({ communities, by }: Analysis): ReportPart[] {
  const { count, modularity, largest } = communities
  const bars = largest.map(({ size, authorities: [first] }, index) => ({
    label: first ? `${index + 1}: ${first.name.replace(/^https?:\/\//, '')}` : `${index + 1}`,
    value: size,
  }))
  const details = largest.flatMap(({ size, links, hubs, authorities }, index): ReportPart[] => {
    if (links === 0) return []
    const rows = Array.from({ length: Math.max(hubs.length, authorities.length) }, (_, rank) => [
      authorities[rank]?.name ?? '',
      hubs[rank]?.name ?? '',
    ])
    return [
      { text: `Community ${index + 1}: ${formatCell(size)} ${by}, links inside: ${formatCell(links)}` },
      { table: { columns: ['Authorities', 'Hubs'], rows } },
    ]
  })
  return [
    {
      facts: [
        ['Communities', count],
        ['Modularity', modularity],
      ],
    },
    { charts: [{ kind: 'bar', title: `${capital(by)} in the largest, by first authority`, bars }] },
    ...details,
  ]
}

/** For each value, how many are as large or larger. Points too close to tell apart on log axes are left out. */
function atLeast(values: Tally): Series['points'] {
  let left = values.reduce((sum, [, count]) => sum + count, 0)
  const points: Series['points'] = []
  for (const [value, count] of values) {
    const last = points.at(-1)
    if (last === undefined || value > 1.02 * last[0] || left < 0.95 * last[1]) points.push([value, left])
    left -= count
  }
  return points
}

function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1)
}
