import fc from 'fast-check'
import { expect, test } from 'vitest'
import { holdsPrice, readPrice } from '../../../../src/apps/crawl/records/price.ts'

test.each([
  ['¥1,299.00', 1299, 'CNY'],
  ['￥１，２９９．５０', 1299.5, 'CNY'],
  ['１２９元', 129, 'CNY'],
  ['1.299,00 €', 1299, 'EUR'],
  ['1 299,95\u00a0€', 1299.95, 'EUR'],
  ['1.299,- €', 1299, 'EUR'],
  ['19€99', 19.99, 'EUR'],
  ["CHF 1'299.–", 1299, 'CHF'],
  ['1.2万', 12_000, undefined],
  ['1.1万元', 11_000, 'CNY'],
  ['1.235万', 12_350, undefined],
  ['1万2', 12_000, undefined],
  ['1万2800円', 12_800, 'JPY'],
  ['3千万元', 30_000_000, 'CNY'],
  ['2千5百万元', 25_000_000, 'CNY'],
  ['9块9', 9.9, 'CNY'],
  ['$1,299', 1299, 'USD'],
  ['$.99', 0.99, 'USD'],
  ['$19⁹⁹', 19.99, 'USD'],
  ['$ 19 . 99', 19.99, 'USD'],
  ['$1.2k', 1200, 'USD'],
  ['$12 CAD', 12, 'CAD'],
  ['R$ 1.299,90', 1299.9, 'BRL'],
  ['Rs. 1,23,456', 123_456, 'INR'],
  ['Rp 15.000', 15_000, 'IDR'],
  ['1.234.567 ₫', 1_234_567, 'VND'],
  ['١٢٫٥٠ USD', 12.5, 'USD'],
  ['0.299 €', 0.299, 'EUR'],
  ['Save 20% today: £15', 15, 'GBP'],
  ['Pack of 2 $5.50', 5.5, 'USD'],
  ['12,50 € / 5 kg', 12.5, 'EUR'],
  ['Price (EUR): 12.5', 12.5, 'EUR'],
  ['$9.99 $9.99', 9.99, 'USD'],
  ['79¢', 0.79, 'USD'],
  ['99 cents each', 0.99, 'USD'],
  ['85p', 0.85, 'GBP'],
  ['$3.49 21¢/oz', 3.49, 'USD'],
  ['KD 12.750', 12.75, 'KWD'],
  ['1,250.500 BHD', 1250.5, 'BHD'],
  ['Was $20, now $15', 15, 'USD'],
  ['UVP 149,99 € 119,01 €', 119.01, 'EUR'],
  ['270,00 Kn', 270, 'HRK'],
  ['价格：¥88起 已售300件', 88, 'CNY'],
])('%s is %d %s', (text, amount, currency) => {
  expect(readPrice(text)).toEqual({ amount, currency })
})

test.each([
  ['$10 – $20', 10, 20, 'USD'],
  ['¥99-199', 99, 199, 'CNY'],
  ['10,50 bis 20,00 €', 10.5, 20, 'EUR'],
  ['10 € - 20 €', 10, 20, 'EUR'],
  ['1.2～1.5万元', 12_000, 15_000, 'CNY'],
  ['8000-1.2万', 8000, 12_000, undefined],
])('the range %s runs from %d to %d', (text, amount, max, currency) => {
  expect(readPrice(text)).toEqual({ amount, max, currency })
})

test.each([
  ['1.299', /thousands or decimals/],
  ['1,299 €', /thousands or decimals/],
  ['$1.299', /thousands or decimals/],
  ['$20 $15', /more than one/],
  ['12 34 56', /more than one/],
  ['$5 - 9 €', /two currencies/],
  ['12.34.56', /grouped/],
  ['¥200-100', /backwards/],
  ['-$5', /below zero/],
])('%s is ambiguous', (text, reason) => {
  expect(readPrice(text)).toEqual({ ambiguous: expect.stringMatching(reason) })
})

test('the job, the language and the domain settle what the text leaves open', () => {
  expect(readPrice('1.299', { decimal: '.' })).toMatchObject({ amount: 1.299 })
  expect(readPrice('1.299', { decimal: ',', currency: 'EUR' })).toEqual({ amount: 1299, currency: 'EUR' })
  expect(readPrice('1.299 €', { language: 'de' })).toMatchObject({ amount: 1299 })
  expect(readPrice('1.299 €', { language: 'not a tag' })).toHaveProperty('ambiguous')
  expect(readPrice('¥500', { language: 'ja-JP' })).toMatchObject({ currency: 'JPY' })
  expect(readPrice('$5', { host: 'shop.example.com.au', language: 'en-US' })).toMatchObject({
    currency: 'AUD',
  })
  expect(readPrice('$5', { currency: 'COP' })).toMatchObject({ currency: 'COP' })
  expect(readPrice('$5', { currency: 'EUR' })).toMatchObject({ currency: 'USD' })
  expect(readPrice('99 kr', { language: 'sv' })).toMatchObject({ currency: 'SEK' })
})

test('text without an amount has no price, and a bare number is not taken for one in a card', () => {
  expect(readPrice('面议')).toBeUndefined()
  expect(['TOP 10', '128 GB', 'Firm 5', '5 krill'].filter(holdsPrice)).toEqual([])
  expect(holdsPrice('only 5 €')).toBe(true)
})

test('whatever a locale prints is read back', () => {
  const shops = [
    ['en-US', 'USD'],
    ['de-DE', 'EUR'],
    ['fr-FR', 'EUR'],
    ['zh-CN', 'CNY'],
    ['en-IN', 'INR'],
    ['de-CH', 'CHF'],
    ['pt-BR', 'BRL'],
    ['ru-RU', 'RUB'],
    ['pl-PL', 'PLN'],
    ['sv-SE', 'SEK'],
    ['tr-TR', 'TRY'],
    ['nl-NL', 'EUR'],
  ]
  fc.assert(
    fc.property(fc.constantFrom(...shops), fc.nat(), ([language, currency], cents) => {
      const text = (cents / 100).toLocaleString(language, { style: 'currency', currency })
      expect(readPrice(text, { language })).toEqual({ amount: cents / 100, currency })
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('any text gives a finite amount, a reason or nothing', () => {
  const unit = fc.constantFrom(..."0123456789.,' -~万千k$€¥元%a")
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      const reading = readPrice(text)
      if (reading === undefined) expect(text).not.toMatch(/^\d+$/)
      else if ('amount' in reading) expect(reading.amount >= 0 && reading.amount < 1e15).toBe(true)
      else expect(reading.ambiguous).toBeTypeOf('string')
    }),
    { seed: 1, numRuns: 2000 },
  )
})
