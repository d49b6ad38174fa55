import { z } from 'zod'
import { didYouMean } from '../../files/suggest.ts'
import { fileVersion, quotable, YamlFile } from '../../files/yaml-file.ts'
import { crawlUrl } from '../../origin/crawling/crawl-url.ts'
import { patternSchema } from '../../rules/schema.ts'
import { Categories } from './records/categories.ts'
import { fieldNamesOf, listUrl, nameSchema, sourceSchema } from './source.ts'

export const DEFAULT_DELAY_MS = 1000
export const MAX_DELAY_MS = 3_600_000
export const MAX_SOURCES = 10_000

/** One value may stand for a list of one. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (value === null ? [] : Array.isArray(value) ? value : [value]), z.array(item))

/** A Chinese keyboard types a comma that YAML does not know. */
const namesSchema = listOf(nameSchema).transform((names) => names.flatMap((name) => name.split(/\s*，\s*/)))

const hostSchema = z.string().transform((name, context) => {
  const site = name === 'any' ? name : crawlUrl(name.includes('://') ? name : `http://${name}`)?.site
  if (site !== undefined && !site.includes('*')) return site
  context.addIssue({ code: 'custom', message: `"${name}" is not a host name; a name covers its subdomains` })
  return z.NEVER
})

export const jobSchema = z
  .strictObject({
    version: fileVersion,
    sources: z.array(sourceSchema).min(1).max(MAX_SOURCES),
    categories: z
      .record(
        z.string(),
        z.preprocess((value) => value ?? {}, z.record(z.string(), namesSchema)),
      )
      .default({}),
    hosts: listOf(hostSchema).default([]),
    include: listOf(patternSchema).default([]),
    exclude: listOf(patternSchema).default([]),
    sitemaps: z.boolean().default(true),
    pictures: z.boolean().default(false),
    adapt: z.boolean().default(true),
    delay: quotable(z.int().min(0).max(MAX_DELAY_MS)).default(DEFAULT_DELAY_MS),
    depth: quotable(z.int().min(0)).optional(),
    maxPages: quotable(z.int().min(1)).optional(),
  })
  .superRefine(({ sources, categories }, context) => {
    const scheme = new Categories(categories)
    const starts = new Set<string | undefined>()
    sources.forEach((source, index) => {
      const refuse = (key: string, message: string): void =>
        context.addIssue({ code: 'custom', message, path: ['sources', index, key] })
      const start = crawlUrl(listUrl(source, 1))?.key
      if (starts.has(start)) refuse('start', 'an earlier source starts at the same address')
      starts.add(start)

      const { category } = source
      if (category !== undefined && scheme.place(category) === undefined) {
        const places = scheme.placesOf(category).map((place) => `"${place.join(' > ')}"`)
        refuse(
          'category',
          places.length > 1
            ? `"${category}" stands twice in "categories": write ${places.join(' or ')}`
            : `"${category}" is not in "categories"${didYouMean(category, scheme.names)}`,
        )
      }
      const known = fieldNamesOf(source)
      for (const name of source.require ?? []) {
        if (!known.includes(name)) refuse('require', `no field is named "${name}"${didYouMean(name, known)}`)
      }
    })
  })

export type Job = z.output<typeof jobSchema>

export function readJobFile(path: string): Job {
  return new YamlFile(path).parse(jobSchema)
}

/** The keys in which two jobs differ, leaving out those that may change when a crawl is resumed. */
export function differencesOf(stored: Job, job: Job): string[] {
  const fixed = ['sources', 'categories', 'hosts', 'include', 'exclude', 'sitemaps', 'pictures'] as const
  return fixed.filter((key) => JSON.stringify(stored[key]) !== JSON.stringify(job[key]))
}
