import { z } from 'zod'
import { messageOf } from '../../model/errors.ts'
import { parsePageUrl } from '../../model/page-url.ts'
import { nameSchema as fieldNameSchema, fieldsSchema, listSchema } from '../../rules/schema.ts'
import { isCurrencyCode } from './records/currency.ts'
import { parsePath } from './records/json-path.ts'

// A parsed source is plain JSON that parses to itself, since it travels to workers and to peers.

/** What structured data can give, besides the fields that a source's rules name. */
const AUTOMATIC_FIELDS =
  'title link price currency image category sku gtin brand availability description'.split(' ')

/** YAML reads a category or shop named 2024 as a number. */
export const nameSchema = z.preprocess(
  (value) =>
    typeof value === 'number' || typeof value === 'string' ? String(value).replace(/\s+/g, ' ') : value,
  z.string().trim().min(1).max(200),
)

const startSchema = z
  .string()
  .trim()
  .transform((text) => (/^[a-z][a-z\d+.-]*:(?!\d)/i.test(text) ? text : `https://${text}`))
  // An address that was copied from a browser has its braces escaped.
  .transform((text) => text.replace(/%7Bpage%7D|\{ ?page ?\}/gi, '{page}'))
  .superRefine((text, context) => {
    try {
      parsePageUrl(text.replaceAll('{page}', '1'))
      if (/#.*\{page\}/.test(text)) throw new Error('{page} stands after "#", which no server sees')
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) })
    }
  })

const isPath = (text: string): boolean => parsePath(text) !== undefined
const pathSchema = z.string().refine(isPath, { error: 'it is not a path such as data.items[0].name' })

/** A path, or text with paths in braces. */
const pickSchema = z
  .string()
  .refine(
    (text) =>
      (text.includes('{')
        ? Array.from(text.matchAll(/\{([^{}]*)\}/g), ([, path = '']) => path)
        : [text]
      ).every(isPath),
    { error: 'it is neither a path such as price.now, nor a text such as "/item/{id}"' },
  )

export const sourceSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { start: value } : value),
  z
    .strictObject({
      start: startSchema,
      firstPage: z.int().min(0).optional(),
      pageStep: z.int().min(1).optional(),
      next: z.union([z.literal(false), fieldsSchema.def.valueType]).optional(),
      follow: z.boolean().optional(),
      render: z.boolean().optional(),
      shop: nameSchema.optional(),
      category: nameSchema.optional(),
      records: listSchema.optional(),
      json: z
        .strictObject({
          items: pathSchema.default('$'),
          fields: z.record(fieldNameSchema, pickSchema),
          next: pickSchema.optional(),
        })
        .optional(),
      itemPage: z
        .preprocess(
          (value) => (value === true ? {} : value === false ? undefined : value),
          z.strictObject({ fields: fieldsSchema.optional() }).optional(),
        )
        .optional(),
      require: z
        .preprocess(
          (value) => (typeof value === 'string' ? value.split(/\s*,\s*/) : value),
          z.array(z.string()),
        )
        .optional(),
      currency: z
        .string()
        .toUpperCase()
        .refine(isCurrencyCode, { error: 'it is not a currency code such as CNY, EUR or USD' })
        .optional(),
      decimal: z.enum(['.', ',']).optional(),
    })
    .superRefine((source, context) => {
      const refuse = (key: string, message: string): void =>
        context.addIssue({ code: 'custom', message, path: [key] })
      for (const key of ['records', 'render', 'follow', 'next'] as const) {
        if (source.json && source[key]) refuse(key, 'it is for pages, and this source has "json"')
      }
      for (const key of ['firstPage', 'pageStep'] as const) {
        if (source[key] !== undefined && !isNumbered(source)) refuse(key, 'it needs {page} in "start"')
      }
      if (isNumbered(source) && (source.next || source.json?.next)) {
        refuse('start', 'it has {page}, and the source has "next": keep one way of paging')
      }
    }),
)

export type Source = z.output<typeof sourceSchema>

export function isNumbered({ start }: { start: string }): boolean {
  return start.includes('{page}')
}

/** The address of a source's list. `number` counts from 1. */
export function listUrl({ start, firstPage = 1, pageStep = 1 }: Source, number: number): string {
  return start.replaceAll('{page}', String(firstPage + (number - 1) * pageStep))
}

/** Whether the start is a list of records, to be paged through. */
export function isList(source: Source): boolean {
  const { records, json, next, category, itemPage } = source
  return isNumbered(source) || (records ?? json ?? next ?? category ?? itemPage) !== undefined
}

/** Whether every link is followed, and not only those to further lists and to items. */
export function followsLinks(source: Source): boolean {
  return source.follow ?? !isList(source)
}

/** The names that `require` may use. */
export function fieldNamesOf({ records, json, itemPage }: Source): string[] {
  const listed = (records ?? json)?.fields
  const isAutomatic = listed === undefined || (itemPage !== undefined && itemPage.fields === undefined)
  return Object.keys({ ...listed, ...itemPage?.fields }).concat(
    isAutomatic ? AUTOMATIC_FIELDS : [],
    'url',
    'currency',
    'category',
  )
}
