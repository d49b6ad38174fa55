// What a node's main thread needs to know of the engine. Only workers load the rest.

import { mediaTypeOf } from '../model/media-type.ts'

/** Raise it with any change that gives other blocks for the same input. */
export const ENGINE_VERSION = '2'

/** Whether the engine reads this type. A page that names none is taken for HTML. */
export function isAdaptable(contentType: string): boolean {
  return /^(?:text\/(?:html|plain|markdown|x-markdown)|application\/xhtml\+xml|)$/.test(
    mediaTypeOf(contentType),
  )
}
