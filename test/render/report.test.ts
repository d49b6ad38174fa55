import { parse } from 'parse5'
import { expect, test } from 'vitest'
import { drawChart } from '../../src/render/charts.ts'
import { formatShare, reportText } from '../../src/render/report.ts'
import { reportPage } from '../../src/render/report-page.ts'

function reportNaming(name) {
  const axes = { title: name, x: name, y: name }
  const series = [1, 2].map((k) => ({ name, points: [1, 10, 100].map((x) => [x, k / x]) }))
  const charts = [
    { kind: 'line', ...axes, series, marks: [5] },
    { kind: 'log-log', ...axes, dots: series, lines: series },
    { kind: 'histogram', ...axes, values: [1, 2, 2, 900], log: true },
    { kind: 'bar', title: name, bars: [{ label: name, value: 3 }] },
  ]
  const table = { columns: [name, 'Count'], rows: [[name, 1234567]] }
  const parts = [{ text: name }, { facts: [[name, name]] }, { table }, { charts }]
  return { title: name, summary: name, sections: [{ heading: name, parts }] }
}

function shapeOf(node) {
  const attributes = (node.attrs ?? []).map(({ name }) => name)
  return [node.nodeName, ...attributes, ...(node.childNodes ?? []).flatMap(shapeOf)]
}

test('markup in any name stays text in the page and its charts', () => {
  const plain = shapeOf(parse(reportPage(reportNaming('plain'))))
  expect(plain.filter((name) => name === 'svg')).toHaveLength(4)
  expect(shapeOf(parse(reportPage(reportNaming('"></title></svg><img src=x>&lt;'))))).toEqual(plain)
})

test('a chart with nothing to draw is left out', () => {
  const axes = { title: 'T', x: 'x', y: 'y' }
  expect(drawChart({ kind: 'log-log', ...axes, dots: [{ name: 'a', points: [[0, 1]] }] })).toBeUndefined()
  expect(drawChart({ kind: 'histogram', ...axes, values: [] })).toBeUndefined()
})

test('a histogram of one value has a bar', () => {
  const svg = drawChart({ kind: 'histogram', title: 'T', x: 'x', y: 'y', values: [7, 7] })
  expect(svg).toContain('<rect')
  expect(svg).not.toContain('NaN')
})

test('terminal output lines up wide characters and numbers, and holds no control character', () => {
  const rows = [
    ['手机', 1200],
    ['a\u001b[2Jb', 0.123456],
  ]
  const sections = [{ heading: 'Shops', parts: [{ table: { columns: ['Name', 'Count'], rows } }] }]
  expect(reportText({ title: 'T', sections })).toBe(
    'T\n\nShops\n  Name     Count\n  手机     1,200\n  a [2Jb  0.1235\n',
  )
})

test('an IP address is not lined up as a number', () => {
  const rows = [['10.0.0.1'], ['10.0.0.120']]
  const sections = [{ heading: 'Hosts', parts: [{ table: { columns: ['Host'], rows } }] }]
  expect(reportText({ title: 'T', sections })).toContain('\n  10.0.0.1\n')
})

test('a share short of the whole never reads as 100%', () => {
  expect([0.99999, 1, 0.29].map(formatShare)).toEqual(['99.99%', '100%', '29%'])
})
