import { describe, expect, onTestFinished, test } from 'vitest'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../../support/browser.ts'
import { article, useReading } from './reading.ts'

describe.skipIf(noBrowser)('forms in the portal', () => {
  const reading = useReading()

  test('a form past the budget is on one screen, and each button sends to its own action', async () => {
    const piers = Array.from({ length: 900 }, (_, n) => `<option${n === 800 ? ' selected' : ''}>Pier ${n}`)
    reading.origin.routes['/times'] = `<!doctype html><title>Times</title><h1>Times</h1><form action="/find">
      <p><label>From <select name=from>${piers.join('')}</select></label>
      <p><input type=checkbox name=car value=true checked><input type=hidden name=car value=false> With a car
      <p><textarea name=note rows=3>\n\n hi</textarea>
      <p><button>Find</button> <input type=image name=map alt="On a map" src=/map.png formaction=/map></form>`
    reading.origin.routes['/find'] = article('Results')
    reading.origin.routes['/map'] = article('The map')
    const browser = await launchBrowser()
    onTestFinished(() => browser.close())
    const page = await phonePage(browser)
    const sent = async (button: string, heading: string): Promise<string> => {
      await page.goto(reading.network.nodes[0].url + reading.pathOf('/times'))
      expect(await sidewaysScroll(page)).toBe(0)
      await page.getByRole('button', { name: button }).press('Enter')
      await page.getByRole('heading', { name: heading }).waitFor()
      return new URL(page.url()).search
    }
    const fields = '?from=Pier+800&car=true&car=false&note=%0D%0A+hi'
    expect(await sent('Find', 'Results')).toBe(fields)
    expect(await sent('On a map', 'The map')).toBe(`${fields}&map.x=0&map.y=0`)
  })
})
