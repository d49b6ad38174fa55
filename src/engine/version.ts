// What a node's main thread needs to know of the engine. It imports nothing, so that only workers load the rest.

/** Raise it with any change that gives other blocks for the same input. */
export const ENGINE_VERSION = '1'

export const mediaTypeOf = (contentType: string): string =>
  (contentType.split(';')[0] as string).trim().toLowerCase()

/** Whether the engine reads this type. A page that names none is taken for HTML. */
export function isAdaptable(contentType: string): boolean {
  return /^(?:text\/(?:html|plain|markdown|x-markdown)|application\/xhtml\+xml|)$/.test(
    mediaTypeOf(contentType),
  )
}
