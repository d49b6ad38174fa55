import { domainToASCII } from 'node:url'
import { z } from 'zod'
import { fileVersion, quotable } from '../../../files/yaml-file.ts'
import { blockSchema, nameSchema, patternSchema } from '../../../rules/schema.ts'

/** Each block of a rule becomes a child of the page's root outline, which has at most 32 children. */
const MAX_BLOCKS = 32
const MAX_CACHE_SECONDS = 7 * 24 * 3600
const MAX_IMAGE_WIDTH = 4000
const MIN_SECRET_CHARS = 16

/** `M.Example.com`, `http://m.example.com:8080/` and `m.example.com.` all name one domain. */
export function domainOf(text: string): string | undefined {
  const name = text.trim().replace(/^https?:\/\/|\.?(?::\d+)?\/?$/gi, '')
  const domain = /[/?#@\\]/.test(name) ? '' : domainToASCII(name)
  return /^[\w-]+(?:\.[\w-]+)*$/.test(domain) ? domain : undefined
}

/** Scheme, host and port. `scheme`, such as `http:`, stands in where the text has none. */
export function originOf(text: string, scheme = ''): string | undefined {
  const address = text.includes('://') ? text.trim() : `${scheme}//${text.trim()}`
  if (!URL.canParse(address)) return undefined
  const { href, origin, hostname } = new URL(address)
  return /^https?:/.test(href) && href === `${origin}/` && !/[*,]/.test(hostname) ? origin : undefined
}

function parsedBy(parse: (text: string) => string | undefined, wanted: string) {
  return z.string().transform((text, context) => {
    const value = parse(text)
    if (value === undefined) context.addIssue({ code: 'custom', message: `"${text}" is not ${wanted}` })
    return value ?? z.NEVER
  })
}

/** People write a list of one without the brackets. */
function listOf<T extends z.ZodType>(item: T) {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item))
}

/** A key whose entries are all commented out has no value, which is as good as none. */
function orNothing<T extends z.ZodType>(schema: T) {
  return z.preprocess((value) => value ?? undefined, schema)
}

/** `type: CONTENT` and `type: List` can mean only one thing. */
function withLowerCaseType(block: unknown): unknown {
  const { type } = Object(block)
  return typeof type === 'string' ? { ...(block as object), type: type.toLowerCase() } : block
}

const domain = parsedBy(domainOf, 'a domain name, such as m.example.com')
const label = z.union([z.string().trim().min(1), z.number().transform(String)])
const seconds = quotable(z.int().min(0).max(MAX_CACHE_SECONDS)).optional()
const lifetimes = { cacheSeconds: seconds, overrideCacheSeconds: seconds }

export const channelSchema = z.strictObject({
  name: label,
  url: z
    .string()
    .trim()
    .refine((url) => /^https?:/.test(URL.canParse(url, 'http://a') ? new URL(url, 'http://a').href : ''), {
      error: 'must be a path, such as /news/, or an http or https address',
    })
    .optional(),
  match: patternSchema.optional(),
  get channels() {
    return z.array(channelSchema).optional()
  },
})

const ruleSchema = z.strictObject({
  url: patternSchema.refine((pattern) => !/^\^?https?\??:/.test(pattern), {
    error: 'is matched against the path and query, so leave out the scheme and host',
  }),
  host: domain.optional(),
  template: z.string().min(1).optional(),
  ...lifetimes,
  blocks: z
    .record(nameSchema, z.preprocess(withLowerCaseType, blockSchema))
    .refine((blocks) => Object.keys(blocks).length <= MAX_BLOCKS, {
      error: `a rule may have at most ${MAX_BLOCKS} blocks`,
    })
    .default({}),
})

export const siteSchema = z.strictObject({
  version: fileVersion,
  origin: parsedBy(originOf, 'a scheme and a host with no path, such as http://www.example.com'),
  domains: listOf(domain).refine((domains) => domains.length > 0, { error: 'must name at least one domain' }),
  name: label.optional(),
  replaceDomains: orNothing(z.record(z.string(), domain).default({})),
  imageWidth: quotable(z.int().min(16).max(MAX_IMAGE_WIDTH)).default(180),
  ...lifetimes,
  secret: z.string().min(MIN_SECRET_CHARS).optional(),
  ignoreCookies: orNothing(listOf(z.string().min(1)).default([])),
  layout: z.string().min(1).optional(),
  channels: orNothing(z.array(channelSchema).default([])),
  rules: orNothing(z.array(ruleSchema).default([])),
})

export type SiteFile = z.output<typeof siteSchema>
export type Channel = z.output<typeof channelSchema>
export type Rule = z.output<typeof ruleSchema>
