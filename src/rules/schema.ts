import { z } from 'zod'
import { messageOf } from '../model/errors.ts'
import { compilePattern } from './pattern.ts'
import { Selector } from './selectors.ts'

// Parsed values are plain JSON that parses to itself, since rules travel to workers and to peers.

const MAX_MARKER_CHARS = 2000

function compiledBy(compile: (text: string) => unknown): z.ZodString {
  return z.string().superRefine((text, context) => {
    try {
      compile(text)
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) })
    }
  })
}

/** A regular expression that RE2 takes. */
export const patternSchema = compiledBy(compilePattern)

const selectorSchema = compiledBy((text) => new Selector(text))
const markerSchema = z.string().min(1).max(MAX_MARKER_CHARS)

/** Templates and spreadsheets use these names. */
export const nameSchema = z
  .string()
  .regex(/^\p{L}[\p{L}\p{N}_ -]{0,63}$/u, 'a name starts with a letter, and holds letters, digits, _ and -')

const replacementSchema = z
  .strictObject({
    find: markerSchema.optional(),
    pattern: patternSchema.optional(),
    with: z.union([z.string(), z.number().transform(String)]).default(''),
  })
  .refine(({ find, pattern }) => (find === undefined) !== (pattern === undefined), {
    error: 'it needs either "find" or "pattern"',
  })

const picking = {
  select: selectorSchema.optional(),
  before: markerSchema.optional(),
  after: markerSchema.optional(),
  replace: z.array(replacementSchema).optional(),
}

/** How a part of a page is picked and mended. */
export type Picking = z.output<z.ZodObject<typeof picking>>
export type Replacement = z.output<typeof replacementSchema>

function checkPicking({ select, before, after }: Picking, context: z.RefinementCtx): void {
  const refuse = (message: string): void => context.addIssue({ code: 'custom', message })
  if (select !== undefined && (before ?? after) !== undefined) {
    refuse('it has both "select" and markers: keep one way of picking')
  } else if (before !== undefined && after === undefined) refuse('it has "before" but no "after"')
  else if (after !== undefined && before === undefined) refuse('it has "after" but no "before"')
}

function isPicked({ select, before, after }: Picking): boolean {
  return (select ?? before ?? after) !== undefined
}

const fieldSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { select: value } : value),
  z
    .strictObject({ ...picking, attribute: z.string().min(1).toLowerCase().optional() })
    .superRefine(checkPicking),
)

export const fieldsSchema = z
  .record(nameSchema, fieldSchema)
  .refine((fields) => Object.keys(fields).length > 0, { error: 'it needs at least one field' })

const block = {
  ...picking,
  description: z.string().optional(),
  remove: selectorSchema.optional(),
  keepLinks: z.boolean().optional(),
}

export const contentSchema = z
  .strictObject({ type: z.literal('content').optional(), ...block })
  .superRefine(checkPicking)
  .refine(isPicked, { error: 'it needs "select", or "before" and "after"' })

/** With neither `select` nor markers, a list is looked for in the whole page. */
export const listSchema = z
  .strictObject({
    type: z.literal('list').optional(),
    ...block,
    item: selectorSchema.optional(),
    fields: fieldsSchema,
  })
  .superRefine(checkPicking)
  .superRefine(({ item, fields }, context) => {
    for (const [name, field] of Object.entries(fields)) {
      if (item !== undefined || isPicked(field)) continue
      const message = 'it needs "select" or markers, since the list has no "item" for it to stand for'
      context.addIssue({ code: 'custom', message, path: ['fields', name] })
    }
  })

/** A block of a site's rule. Without `type`, one that has fields is a list. */
export const blockSchema = z.preprocess(
  (value) =>
    typeof value === 'object' && value !== null
      ? { type: 'fields' in value || 'item' in value ? 'list' : 'content', ...value }
      : value,
  z.discriminatedUnion('type', [
    contentSchema.safeExtend({ type: z.literal('content'), optional: z.boolean().optional() }),
    listSchema.safeExtend({ type: z.literal('list'), optional: z.boolean().optional() }),
  ]),
)

export type Field = z.output<typeof fieldSchema>
export type Fields = z.output<typeof fieldsSchema>
export type ContentRule = z.output<typeof contentSchema>
export type ListRule = z.output<typeof listSchema>
export type BlockRule = z.output<typeof blockSchema>

/** Whether a field holds an address, by its name or by the attribute that it reads. */
export function addressKindOf(name: string, { attribute }: Field): 'link' | 'image' | undefined {
  if (name === 'link' || name === 'image') return name
  return attribute === 'href' ? 'link' : attribute === 'src' ? 'image' : undefined
}
