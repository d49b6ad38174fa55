import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { LANGUAGES } from '../../src/i18n/languages.ts'
import { MESSAGES } from '../../src/i18n/portal-words.ts'

const folder = new URL('../../src/i18n/messages/', import.meta.url)
const messagesOf = (language) => Object.assign({}, ...Object.values(MESSAGES[language]))
const formsOf = (message) => (typeof message === 'string' ? { other: message } : message)
const placeholdersIn = (text) => [...new Set(text.match(/\{\w*\}?/g))].sort()
const english = messagesOf('en')

test('there is one file a language', () => {
  expect(readdirSync(folder).sort()).toEqual(LANGUAGES.map((language) => `${language}.ts`).sort())
})

describe.each(LANGUAGES)('%s', (language) => {
  const messages = messagesOf(language)

  test('has every message, and no other', () => {
    expect(Object.keys(messages).sort()).toEqual(Object.keys(english).sort())
  })

  test('has every placeholder in every form', () => {
    for (const [key, message] of Object.entries(messages)) {
      for (const [category, text] of Object.entries(formsOf(message))) {
        // "One page" and the Arabic dual need no digit.
        const isSpelt = (name) => name === '{count}' && ['zero', 'one', 'two'].includes(category)
        const [found, wanted] = [text, formsOf(english[key]).other].map((form) =>
          placeholdersIn(form).filter((name) => !isSpelt(name)),
        )
        expect(found, `${key}, ${category}`).toEqual(wanted)
        expect(text.trim(), key).not.toBe('')
      }
    }
  })

  test('has a plural form for each count up to a thousand', () => {
    const rules = new Intl.PluralRules(language)
    const categories = [...new Set(Array.from({ length: 1000 }, (_, count) => rules.select(count + 1)))]
    for (const key of Object.keys(english).filter((key) => typeof english[key] !== 'string')) {
      expect(Object.keys(formsOf(messages[key])), key).toEqual(expect.arrayContaining(categories))
    }
  })
})

test.each(LANGUAGES.slice(1))('%s leaves no sentence in English, and says who translated it', (language) => {
  const copied = Object.entries(messagesOf(language)).filter(
    ([key, message]) => message === english[key] && /[a-z]+ [a-z]+ [a-z]/i.test(message),
  )
  expect(copied).toEqual([])
  expect(readFileSync(new URL(`${language}.ts`, folder), 'utf8')).toContain('by a language model')
})
