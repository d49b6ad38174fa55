import { expect, test } from 'vitest'
import { loadSite } from '../../../../src/apps/sites/site-file/site-file.ts'
import { doubtsOnTemplates, undefinedBlocks } from '../../../../src/apps/sites/site-file/template-doubts.ts'
import { siteOf } from '../support.ts'

const rules = [{ url: '/', template: 'story.liquid', blocks: { story: { select: 'p' } } }]

test('a misspelt block or variable gets its line and a suggestion', () => {
  const text = '{{ blocks.story.html }}{{ page.author }}\n{% if blocks.storey %}\n{{ page.titel }}{% endif %}'
  const site = siteOf({ rules }, { 'story.liquid': text })
  expect(undefinedBlocks(site)).toEqual([
    'story.liquid:2: blocks.storey is a block that no rule defines; did you mean "story"?',
  ])
  expect(doubtsOnTemplates(site)).toEqual([
    'story.liquid:3: page.titel is always empty; did you mean "title"?',
  ])
})

test('a template’s own variables are not doubted', () => {
  const text = '{% for page in channels %}{{ page.name }}{% endfor %}{{ blocks[site.name] }}{{ blocks.size }}'
  const site = siteOf({ rules }, { 'story.liquid': text })
  expect([...undefinedBlocks(site), ...doubtsOnTemplates(site)]).toEqual([])
})

test.each([
  ['<html>{{ page.title }}', [expect.stringMatching(/^frame: it shows no content/)]],
  ['<html>{% block content %}{% endblock %}', []],
  ['<html>{{ page.html }}', []],
])('the layout %s is doubted only if it hides the content', (text, doubts) => {
  expect(doubtsOnTemplates(siteOf({ layout: 'frame' }, { 'frame.liquid': text }))).toEqual(doubts)
})

test('the example leaves no doubt', () => {
  expect(doubtsOnTemplates(loadSite('examples/sites/qingxi.yaml'))).toEqual([])
})
