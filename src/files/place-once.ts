import { existsSync, linkSync, renameSync } from 'node:fs'

/** Of two processes that start at once, the first one's file stays. A rename alone would let the second win. */
export function placeOnce(draft: string, path: string): void {
  try {
    linkSync(draft, path)
  } catch {
    // Either it is there now, or this file system has no links.
    if (!existsSync(path)) renameSync(draft, path)
  }
}
