import fc from 'fast-check'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { snapshotForSite } from '../../../src/apps/sites/adapt/site-page.ts'
import { adaptPage } from '../../../src/engine/adapt.ts'
import { siteOf } from '../../apps/sites/support.ts'
import { launchBrowser, noBrowser } from '../../support/browser.ts'
import { differences, openFormReader } from '../../support/submissions.ts'
import { runs } from '../markup.ts'
import { formPage } from './generated.ts'

const url = 'http://www.example.test/dir/page?id=1'
const contentType = 'text/html; charset=utf-8'

describe.skipIf(noBrowser)('in Chromium with scripts off', () => {
  let browser: Browser
  let reader: Awaited<ReturnType<typeof openFormReader>>
  beforeAll(async () => {
    browser = await launchBrowser()
    reader = await openFormReader(browser)
  })
  afterAll(() => browser.close())

  const byRule = (blocks, html) =>
    snapshotForSite({
      site: siteOf({ rules: [{ url: '.*', blocks }] }),
      url,
      bytes: Buffer.from(html),
      contentType,
      usesRules: true,
    })
  const fieldsOf = (form) => form.submissions.map((submission) => JSON.parse(submission).entries.join(' '))

  test('generated forms submit what their originals do', async () => {
    let compared = 0
    for (const html of fc.sample(formPage, runs(40))) {
      const originals = await reader.inPage(url, html)
      const ours = await reader.inSnapshot(adaptPage(html, { url, contentType }).snapshot)
      expect(differences(originals, ours), html.replace(/(<option>Pier \d+|long line\n)+/g, '…')).toEqual([])
      compared += originals.length
    }
    expect(compared).toBeGreaterThan(40)
  }, 300_000)

  test('whatever a rule takes of generated forms submits nothing but what an original does', async () => {
    const blocks = {
      top: { type: 'content', select: '#top', optional: true },
      rest: { type: 'content', select: '#rest > *', remove: '.out', optional: true },
    }
    let compared = 0
    for (const page of fc.sample(formPage, runs(25))) {
      // Each form starts with a plain button, so that ours never needs one that the original lacks.
      const html = page.replace(
        '<div id=top>',
        '<div id=top><button form=f0>A</button><button form=f1>B</button>',
      )
      const shown = html.replace(/ hidden| style="display:none"/g, '')
      const originals = (await reader.inPage(url, shown)).flatMap(({ submissions }) => submissions)
      for (const { submissions } of await reader.inSnapshot(byRule(blocks, html).snapshot)) {
        for (const submission of submissions) expect(originals).toContain(submission)
        compared++
      }
    }
    expect(compared).toBeGreaterThan(25)
  }, 300_000)

  const settings = `<title>Settings</title><form method=post action=/save><input type=hidden name=token value=t>
    <div id=name><label>Name <input name=name value=Ada></label></div>
    <div id=more><input type=checkbox name=mail checked><textarea name=blocked>\n\n spam</textarea></div>
    <div id=bio><p>Tell us about yourself. <input name=bio value=Hello></div><button name=do value=save>Save</button></form>`

  test.each([
    ['takes one field', { a: { select: '#name' } }, ['name']],
    ['removes some fields', { a: { select: 'form', remove: '#more, [type=hidden]' } }, ['name', 'bio']],
    ['cuts between markers', { a: { before: '<div id=more>', after: '<div id=bio>' } }, ['mail', 'blocked']],
    ['takes two parts', { a: { select: '#name, #bio' } }, ['name', 'bio']],
    [
      'takes a part in each of two blocks',
      { a: { select: '#bio' }, b: { select: '#name' } },
      ['name', 'bio'],
    ],
    [
      'restyles a field',
      { a: { select: '#bio', replace: [{ find: 'name=bio', with: 'name=bio size=9' }] } },
      ['bio'],
    ],
  ])('a rule that %s gives one form, which sends every field', async (_, blocks, editable) => {
    const typed = Object.entries(blocks).map(([name, block]) => [name, { type: 'content', ...block }])
    const { snapshot, miss } = byRule(Object.fromEntries(typed), settings)
    const [original] = await reader.inPage(url, settings)
    expect(miss).toBeUndefined()
    expect(await reader.inSnapshot(snapshot)).toEqual([{ ...original, editable }])
    expect(fieldsOf(original)).toEqual(['token,t name,Ada mail,on blocked,\n spam bio,Hello do,save'])
  })
})
