import { kindOf } from '../../../engine/forms/control-html.ts'
import { CONTROL_TAGS, type Control, type Form, findControls, formsOf } from '../../../engine/forms/owners.ts'
import { MIN_WRAPPER_LINKS, WRAPPER_LINK_SHARE } from '../../../engine/forms/placement.ts'
import { type Element, findAll } from '../../../engine/parse/tree.ts'
import type { Span } from '../../../rules/markers.ts'
import type { SourcePage } from '../../../rules/source-page.ts'

/** What a content block took from one place of the page, mended and repaired. */
export interface RulePart {
  root: Element
  span: Span
}

/** A control of a part, with the control of the page that it is a copy of. */
interface Copy {
  control: Control
  original: Control | undefined
}

/**
 * A rule cuts text out of a page, and may take or drop a part of a form. This finds the page's own form
 * behind each control that was taken, so that what the rule left out is still sent, unseen.
 */
export class RuleForms {
  private readonly copies = new Map<RulePart, Copy[]>()
  private original: ReturnType<typeof readOriginal> | undefined

  constructor(private readonly source: SourcePage) {}

  /** Found on first use: most rules take no control. */
  private get page(): ReturnType<typeof readOriginal> {
    this.original ??= readOriginal(this.source)
    return this.original
  }

  /**
   * Blocks may land on different screens, so where several take different controls of one form, the
   * largest takes over those parts. Where a form wraps the whole page, a part with its own button stays put.
   */
  gather(blocks: RulePart[][]): RulePart[][] {
    const gathered = blocks.map((parts) => [...parts])
    const owners = new Set(blocks.flatMap((parts) => this.seenIn(parts)).map(({ owner }) => owner as Element))
    const charsOf = (parts: RulePart[]): number => parts.reduce((sum, { root }) => sum + root.chars, 0)
    for (const owner of blocks.length > 1 ? owners : []) {
      const takenBy = (parts: RulePart[]): Control[] =>
        this.seenIn(parts).filter((one) => one.owner === owner)
      const [home = [], ...others] = gathered
        .filter((parts) => takenBy(parts).length > 0)
        .sort((a, b) => charsOf(b) - charsOf(a))
      for (const other of others) {
        const [atHome, own] = [new Set(takenBy(home)), takenBy(other)]
        const hasButton = own.some(({ element }) => kindOf(element, this.source) === 'submit')
        if (own.every((control) => atHome.has(control)) || (hasButton && this.wrapsPage(owner))) continue
        const moved = new Set(other.filter((part) => takenBy([part]).length > 0))
        gathered[gathered.indexOf(other)] = other.filter((part) => !moved.has(part))
        for (const part of moved) home.push(part)
        home.sort((a, b) => a.span.start - b.span.start)
      }
    }
    return gathered
  }

  /** The forms of a block's parts, each with all the controls that it has on the page. */
  formsIn(parts: RulePart[]): Form[] {
    const copies = parts.flatMap((part) => this.copiesIn(part))
    const pageOwners = new Map<Element | undefined, Element>()
    for (const { control, original } of copies)
      if (control.owner && original?.owner) pageOwners.set(control.owner, original.owner)
    const byOwner = new Map<Element, Copy[]>()
    for (const copy of copies) {
      const owner = copy.original?.owner ?? pageOwners.get(copy.control.owner) ?? copy.control.owner
      if (owner !== undefined && byOwner.get(owner)?.push(copy) === undefined) byOwner.set(owner, [copy])
    }
    return Array.from(byOwner, ([owner, own]) => ({
      // The rule's own copy of the form counts, since `replace` may have changed its action.
      element: own.find(({ control }) => control.owner)?.control.owner ?? owner,
      controls: complete(own, this.page.forms.get(owner) ?? []),
    }))
  }

  /** The page's controls that these parts show. */
  private seenIn(parts: RulePart[]): Control[] {
    return parts
      .flatMap((part) => this.copiesIn(part))
      .flatMap(({ control, original }) => (control.isSeen && original) || [])
  }

  private wrapsPage(form: Element): boolean {
    const links = findAll(form, ({ tag }) => tag === 'a').length
    return links >= MIN_WRAPPER_LINKS && links >= WRAPPER_LINK_SHARE * this.source.elements.a.length
  }

  private copiesIn(part: RulePart): Copy[] {
    const copies = this.copies.get(part) ?? this.match(part)
    this.copies.set(part, copies)
    return copies
  }

  /** Pairs controls in order: those that are unchanged first, then those that kept their name. */
  private match({ root, span }: RulePart): Copy[] {
    const copies = findControls(root).map((control): Copy => ({ control, original: undefined }))
    if (copies.length === 0) return copies
    const free = new Set(
      this.page.placed.filter(({ at }) => at >= span.start && at < span.end).map(({ control }) => control),
    )
    const keys = [
      ({ element }: Control): string => JSON.stringify([element.tag, element.attributes]),
      ({ element }: Control): string => JSON.stringify([element.tag, element.attribute('name')]),
    ]
    for (const keyOf of keys) {
      const waiting = new Map<string, Control[]>()
      for (const control of [...free].reverse())
        if (waiting.get(keyOf(control))?.push(control) === undefined) waiting.set(keyOf(control), [control])
      for (const copy of copies) {
        copy.original ??= waiting.get(keyOf(copy.control))?.pop()
        if (copy.original !== undefined) free.delete(copy.original)
      }
    }
    return copies
  }
}

/** The page's controls that have a form, and where each starts in the source. */
function readOriginal({ root }: SourcePage) {
  const controls = findControls(root)
  const placed = controls
    .filter(({ element, owner }) => CONTROL_TAGS.has(element.tag) && owner !== undefined)
    .map((control) => ({ control, at: control.element.location?.startOffset ?? -1 }))
  return { placed, forms: new Map(formsOf(controls).map((form) => [form.element, form.controls])) }
}

/** The copies, with each of the page's controls that has none in its place between them. */
function complete(copies: Copy[], originals: Control[]): Control[] {
  const places = new Map(originals.map((control, index) => [control, index]))
  const controls: Control[] = []
  let next = 0
  const addUnseen = (end: number): void => {
    for (; next < end; next++) controls.push({ ...(originals[next] as Control), isSeen: false })
  }
  for (const { control, original } of copies) {
    const place = original && places.get(original)
    if (original === undefined || place === undefined) controls.push(control)
    else if (place >= next) {
      addUnseen(place)
      controls.push({ ...original, element: control.element, isSeen: control.isSeen })
      next++
    }
  }
  addUnseen(originals.length)
  return controls
}
