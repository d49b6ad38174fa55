import { unescapeCanonical } from '../../model/block/allow-list.ts'
import { type Label, labelIn } from '../../model/snapshot/label.ts'
import { collapseSpace } from '../parse/tree.ts'

const HEADING = /<(h[1-6])[ >].*?<\/\1>/gs
/** A term that can be linked to, as each function of a reference manual is. */
const DEFINITION = /<dt(?: id="|><a id=").*?<\/dt>/gs
const PARAMETERS = /(?<=\w)\(.*/s

/**
 * Names the blocks of one region. With `bySection`, each but the first is named after the first section or
 * definition that starts in it, or else after the one that it goes on with. A run of one name is numbered.
 */
export function labelBlocks(region: Label, bodies: string[], bySection: boolean): Label[] {
  let current = region.label
  let previous = current
  const names = bodies.map((body, index) => {
    const headings = bySection ? textsOf(body, HEADING) : []
    // A section that began late in the last block has not been named yet, and matters more than a definition.
    const isOwed = headings.length === 0 && current !== previous
    const terms = bySection && !isOwed ? textsOf(body, DEFINITION) : []
    previous = index === 0 ? region.label : (headings[0] ?? terms[0]?.replace(PARAMETERS, '()') ?? current)
    current = headings.at(-1) ?? previous
    return previous
  })
  let [start, end] = [0, 0]
  return names.map((label, index) => {
    if (index === end) for (start = index; names[end] === label; ) end++
    const part: Label['part'] = end - start > 1 ? [index - start + 1, end - start] : undefined
    return labelIn({ ...(label === region.label && region), label, part })
  })
}

/** Without the signs that link to a heading itself. */
function textsOf(body: string, element: RegExp): string[] {
  return Array.from(body.matchAll(element), ([html]) =>
    collapseSpace(unescapeCanonical(html.replace(/<a [^>]*>[¶#§]<\/a>|<[^>]*>/g, ''))),
  ).filter(Boolean)
}
