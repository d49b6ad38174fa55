import fc from 'fast-check'
import Graphology from 'graphology'
import louvain from 'graphology-communities-louvain'
import { stronglyConnectedComponents } from 'graphology-components'
import { describe, expect, test } from 'vitest'
import { drawBinomial, pickWeighted, seededRandom } from '../../../src/model/random.ts'
import { analyse } from '../../../src/tools/graph/analysis.ts'
import { strongComponents } from '../../../src/tools/graph/bow-tie.ts'
import { findCommunities } from '../../../src/tools/graph/communities.ts'
import { measureDistances } from '../../../src/tools/graph/distances.ts'
import { forEachLink, GraphBuilder, reverse } from '../../../src/tools/graph/graph.ts'
import { fitPowerLaw, tally, testPowerLaw, zeta } from '../../../src/tools/graph/power-law.ts'
import { estimateSize } from '../../../src/tools/graph/size-estimate.ts'

function graphOf(size, links) {
  const builder = new GraphBuilder()
  for (const [from, to] of links) builder.add(from, to)
  return builder.build(size)
}

function analyseLinks(text, options?) {
  const links = text.split(',').map((link) => link.trim().split(' '))
  const names = [...new Set(links.flat())]
  const graph = graphOf(
    names.length,
    links.map((link) => link.map((name) => names.indexOf(name))),
  )
  return analyse({ names, graph, selfLinks: 0, repeatedLinks: 0, notes: [] }, options).analysis
}

const smallGraphs = fc.integer({ min: 1, max: 70 }).chain((size) => {
  const vertex = fc.nat(size - 1)
  return fc
    .array(fc.tuple(vertex, vertex), { maxLength: 160, size: 'max' })
    .map((links) => graphOf(size, links))
})

function asGraphology(graph, type) {
  const other = new Graphology({ type })
  for (let vertex = 0; vertex < graph.size; vertex++) other.addNode(vertex)
  forEachLink(graph, (from, to) => other.updateEdge(from, to, ({ weight = 0 }) => ({ weight: weight + 1 })))
  return other
}

/** `groups` groups of 100, where a link leaves its group with the chance `mixing`. */
function plantedGraph(groups, mixing) {
  const random = seededRandom(5)
  const below = (count) => Math.floor(random() * count)
  const links = Array.from({ length: groups * 800 }, () => {
    const from = below(groups * 100)
    return [from, random() < mixing ? below(groups * 100) : from - (from % 100) + below(100)]
  })
  return graphOf(groups * 100, links)
}

describe('shape', () => {
  test('strong components are those that graphology finds', () => {
    const property = fc.property(smallGraphs, (graph) => {
      const { count, groupOf } = strongComponents(graph)
      const expected = stronglyConnectedComponents(asGraphology(graph, 'directed'))
      expect(count).toBe(expected.length)
      for (const members of expected) expect(new Set(members.map((vertex) => groupOf[vertex])).size).toBe(1)
    })
    fc.assert(property, { seed: 1 })
  })

  test('the bow tie counts tubes as tendrils, and other components as disconnected', () => {
    const { bowTie } = analyseLinks('a b, b c, c a, i a, j i, c o, i t, u o, i tube, tube o, x y')
    expect(bowTie).toEqual({ core: 3, in: 2, out: 1, tendrils: 3, disconnected: 2 })
  })

  test('distances are those of Floyd and Warshall', () => {
    const property = fc.property(smallGraphs, (graph) => {
      const all = [...Array(graph.size).keys()]
      const steps = all.map(() => all.map(() => Infinity))
      forEachLink(graph, (from, to) => {
        steps[from][to] = 1
      })
      for (const k of all)
        for (const i of all)
          for (const j of all) steps[i][j] = Math.min(steps[i][j], steps[i][k] + steps[k][j])
      const paths = steps.flatMap((row, i) => row.filter((length, j) => i !== j && length < Infinity))
      expect(measureDistances(graph, reverse(graph), seededRandom(1))).toMatchObject({
        diameter: Math.max(0, ...paths),
        meanDistance: paths.reduce((sum, length) => sum + length, 0) / (paths.length || 1),
        sampled: false,
      })
    })
    fc.assert(property, { seed: 2, numRuns: 50 })
  })

  test('a sample says that it is one, and comes near the exact distances', () => {
    const graph = plantedGraph(20, 0.05)
    const exact = measureDistances(graph, reverse(graph), seededRandom(1))
    const sample = measureDistances(graph, reverse(graph), seededRandom(1), 0)
    expect([exact.sampled, sample.sampled]).toEqual([false, true])
    expect(sample.meanDistance / exact.meanDistance).toBeCloseTo(1, 1.5)
    expect(exact.diameter - sample.diameter).toBeOneOf([0, 1])
  })

  test('a chain of 100,000 pages needs no deep stack, and its sampled diameter is its length', () => {
    const size = 100_000
    const graph = graphOf(
      size,
      Array.from({ length: size - 1 }, (_, from) => [from, from + 1]),
    )
    expect(strongComponents(graph).count).toBe(size)
    expect(measureDistances(graph, reverse(graph), seededRandom(1), 0).diameter).toBe(size - 1)
  })
})

describe('communities', () => {
  test('planted groups are found exactly', () => {
    const graph = plantedGraph(8, 0.1)
    const { count, groupOf } = findCommunities(graph, reverse(graph), seededRandom(1))
    expect(count).toBe(8)
    expect([...groupOf].filter((group, vertex) => group !== groupOf[vertex - (vertex % 100)])).toEqual([])
  })

  test("where groups are blurred, modularity is at least that of graphology's Louvain", () => {
    const graph = plantedGraph(10, 0.6)
    const theirs = louvain.detailed(asGraphology(graph, 'undirected'), { rng: seededRandom(1) })
    const { modularity } = findCommunities(graph, reverse(graph), seededRandom(1))
    expect(modularity).toBeGreaterThanOrEqual(theirs.modularity)
  })

  test('a long ring is cut into many arcs, whatever the order of its pages', () => {
    const size = 120_000
    const links = Array.from({ length: 5 * size }, (_, link) => [
      link % size,
      (link + 1 + Math.floor(link / size)) % size,
    ])
    const graph = graphOf(size, links)
    expect(findCommunities(graph, reverse(graph), seededRandom(1)).modularity).toBeGreaterThan(0.98)
  })

  test('two triangles and a bridge have a modularity of 5/14', () => {
    const { communities } = analyseLinks('a b, b c, c a, x y, y z, z x, a x')
    expect(communities.count).toBe(2)
    expect(communities.modularity).toBeCloseTo(5 / 14, 12)
  })

  test('each community has hubs and authorities of its own, by the leading eigenvector', () => {
    const { largest } = analyseLinks('h a, h b, g a, p x, q x').communities
    const golden = (Math.sqrt(5) - 1) / 2
    const names = largest.map(({ hubs, authorities }) =>
      [hubs, authorities].map((list) => list.map(({ name }) => name)),
    )
    expect(names).toEqual([
      [
        ['h', 'g'],
        ['a', 'b'],
      ],
      [['p', 'q'], ['x']],
    ])
    expect(largest[0].authorities[0].score).toBeCloseTo(golden, 5)
  })

  test('by hosts, links inside a host and repeats between two are left out', () => {
    const links =
      'http://a.org/1 http://a.org/2, http://a.org/1 http://b.org/, http://a.org/2 http://b.org/, http://b.org/ http://a.org/1'
    expect(analyseLinks(links, { by: 'hosts' })).toMatchObject({
      pages: 3,
      hostLinks: 2,
      pagesByHost: [
        { host: 'a.org', pages: 2 },
        { host: 'b.org', pages: 1 },
      ],
      bowTie: { core: 2 },
      diameter: 1,
    })
  })
})

describe('the power law', () => {
  function draw(count, weightOf, seed = 3) {
    let total = 0
    const totals = Array.from({ length: 100_000 }, (_, index) => {
      total += weightOf(index + 1)
      return total
    })
    const random = seededRandom(seed)
    return tally(Array.from({ length: count }, () => 1 + pickWeighted(totals, random)))
  }

  test('zeta has its known values', () => {
    expect(zeta(2, 1)).toBeCloseTo(Math.PI ** 2 / 6, 10)
    expect(zeta(4, 2)).toBeCloseTo(Math.PI ** 4 / 90 - 1, 10)
  })

  test.each([
    [30, 0.1],
    [30, 0.9],
    [100_000, 0.3],
  ])('%i trials at %f have the binomial mean and variance', (trials, chance) => {
    const random = seededRandom(1)
    const errors = Array.from(
      { length: 20_000 },
      () => drawBinomial(trials, chance, random) - trials * chance,
    )
    const scaled = errors.map((error) => error / Math.sqrt(trials * chance * (1 - chance)))
    expect(scaled.reduce((sum, error) => sum + error, 0) / 20_000).toBeCloseTo(0, 1)
    expect(scaled.reduce((sum, error) => sum + error ** 2, 0) / 20_000).toBeCloseTo(1, 1)
  })

  test('the exponent and the start of the tail are found behind a flat head', () => {
    const law = fitPowerLaw(draw(50_000, (x) => Math.max(x, 8) ** -2.5))
    expect(Math.abs(law.alpha - 2.5)).toBeLessThan(0.05)
    expect(law.xMin).toBeGreaterThanOrEqual(8)
    expect(law.xMin).toBeLessThan(16)
  })

  test('true power laws pass the test of fit, and a flat distribution fails it', () => {
    const pValue = (values) => testPowerLaw(values, seededRandom(1)).pValue
    const passed = [1, 2, 3].filter((seed) => pValue(draw(500, (x) => x ** -2.2, seed)) >= 0.1)
    expect(passed.length).toBeGreaterThanOrEqual(2)
    expect(pValue(draw(2000, (x) => Number(x <= 20)))).toBeLessThan(0.01)
  })

  test('too few in-degrees give no law', () => {
    expect(analyseLinks('a b, b a').inDegree).toMatchObject({ alpha: null, xMin: null })
  })
})

describe('size from two crawls', () => {
  test('the interval holds the true size about 95 times in 100', () => {
    const random = seededRandom(4)
    const estimates = Array.from({ length: 400 }, () => {
      const found = Array.from({ length: 2000 }, () => [random() < 0.3, random() < 0.2])
      const count = (isIn) => found.filter(isIn).length
      return estimateSize(
        count(([a]) => a),
        count(([, b]) => b),
        count(([a, b]) => a && b),
      ).total
    })
    const share = estimates.filter(({ low, high }) => low <= 2000 && 2000 <= high).length / 400
    expect(Math.abs(share - 0.95)).toBeLessThan(0.03)
  })

  test('equal crawls cover everything, and crawls with nothing in common give no estimate', () => {
    expect(estimateSize(50, 50, 50)).toMatchObject({
      total: { estimate: 50, high: 50 },
      coverage: { first: 1 },
    })
    expect(estimateSize(50, 50, 0).total).toBeNull()
  })
})
