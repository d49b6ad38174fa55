import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { fileVersion, YamlFile } from '../../src/files/yaml-file.ts'
import { W2mError } from '../../src/model/errors.ts'
import { tempFolder } from '../support/folder.ts'

const block = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('content'), select: z.string() }),
  z.strictObject({ type: z.literal('list'), item: z.string().optional() }),
])
const schema = z.strictObject({
  version: fileVersion,
  origin: z.string(),
  imageWidth: z.int().min(1).optional(),
  rules: z
    .array(z.union([z.string(), z.strictObject({ url: z.string(), block: block.optional() })]))
    .optional(),
})
const parse = (text: string) => new YamlFile('site.yaml', text).parse(schema)

test('a file is read, with version 1 by default', () => {
  const path = join(tempFolder({ 'site.yaml': '\ufefforigin: 青溪\r\n' }), 'site.yaml')
  expect(new YamlFile(path).parse(schema)).toEqual({ version: 1, origin: '青溪' })
})

test('the version may be in quotes', () => {
  expect(parse('version: "1"\norigin: x').version).toBe(1)
  expect(() => parse('version: "2"')).toThrow('needs a newer w2m')
})

test.each([
  ['orgin: x', '1: unknown key "orgin"; did you mean "origin"?'],
  ['origin: x\nimage_width: 3', '2: unknown key "image_width"; did you mean "imageWidth"?'],
  ['origin: x\ncolour: red', '2: unknown key "colour"; the keys here are version, origin, imageWidth, rules'],
  ['', '1: origin: is missing'],
  [
    'origin:\u00a0x\n\n# Width\nimageWidth: 1',
    '1: the line has a no-break or full-width space; type an ordinary one',
  ],
  ['origin: #main', '1: origin: has no value; text that starts with # needs quotes around it'],
  ['origin: x\nimageWidth: wide', '2: imageWidth: must be a number, not "wide"'],
  ['origin: x\nimageWidth: "180"', '2: imageWidth: must be a number, not "180"; leave out the quotes'],
  ['origin: x\nimageWidth: 0', '2: imageWidth: must be at least 1'],
  [
    'origin: x\nrules:\n  - a\n  - url: b\n    blok: {}',
    '5: rules[2]: unknown key "blok"; did you mean "block"?',
  ],
  [
    'origin: x\nrules:\n  - url: b\n    block:\n      type: lsit',
    '5: rules[1].block.type: must be one of content, list, not "lsit"; did you mean "list"?',
  ],
  ['origin: x\norigin: y', '2: this key is given twice'],
  ['origin: x\nrules:\n\t- a', '3: indent with spaces, not tabs'],
  ['origin: "\\d+"', '1: a backslash inside double quotes starts an escape; use single quotes'],
  ['newKey: 1\nversion: 2', '2: version 2 needs a newer w2m; this one reads version 1'],
  ['origin: &a [*a]', '1: an alias cannot be resolved'],
  ['```yaml\norigin: x\n```', '1: remove the ``` lines'],
  ['origin:\u00a0x\nimageWidth: 1', '1: the line has a no-break or full-width space'],
  ['origin: x\nimageWidth：1', '2: the colon is a full-width one'],
  ['origin:x', '1: a space must follow the colon'],
  ['- a', '1: must be a set of keys and values, not a list'],
])('%j is refused with its line and cause', (text, message) => {
  expect(() => parse(text)).toThrow(`site.yaml:${message}`)
})

test('aliases that multiply without bound are refused', () => {
  const lines = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`)
  expect(() => parse(['k0: &k0 x', ...lines].join('\n'))).toThrow('alias')
})

test('any text gives a value, or an error with a line', () => {
  const pieces = fc.constantFrom(
    'origin',
    'rules',
    ': ',
    '- ',
    '\n',
    '  ',
    '[',
    ']',
    '{',
    '&a ',
    '*a',
    '"',
    '<<',
    '!!',
    '?',
  )
  const property = fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
    try {
      expect(parse(parts.join('')).origin).toBeTypeOf('string')
    } catch (error) {
      expect(error).toBeInstanceOf(W2mError)
      expect((error as Error).message).toMatch(/^site\.yaml:\d+: /)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})
