import type { Flow, Line } from '../clean/flow.ts'
import type { Element } from '../parse/tree.ts'
import { Verdict } from './verdict.ts'

/** `hidden` and its kin, with a framework's prefix or none. `overflow-hidden` and `hidden-xs` do not hide. */
const HIDING_CLASS = /(?:^|\s)(?!overflow|visually)(?:[a-z]{1,4}-{1,2})?(?:hidden|hide|d-none)(?!\S)/
/** It shows again on a wider screen. */
const SHOWING_CLASS = /(?:[a-z]:|\sd-\w\w-)(?:block|flex|grid|inline|table)/
const MESSAGE_NAME = /error|alert|success|fail|invalid|toast|popover|modal|spinner|loading/i
const MAX_MESSAGE_CHARS = 600
/** Only the opening of the text is searched, so the cost does not grow with the page. */
const OPENING_LINES = 40

/**
 * Main lines that wait for a script to show them, such as "Sorry, there was a problem". A class hides them, and we read
 * no style sheet, so they stay on the page. But to open with them would tell the reader of a fault that there is not.
 */
export function hiddenMessagesOf({ lines }: Flow, verdicts: Uint8Array): Line[] {
  const messages: Line[] = []
  let index = verdicts.indexOf(Verdict.main)
  for (let count = 0; index >= 0; count++) {
    if (count === OPENING_LINES) return messages
    const line = lines[index] as Line
    if (isHiddenMessage(line.lead ?? line.parent.source, line.text.length)) messages.push(line)
    index = verdicts.indexOf(Verdict.main, index + 1)
    if (index < 0 && messages.length <= count) return messages
  }
  // Some line must stay main.
  return []
}

function isHiddenMessage(start: Element, chars: number): boolean {
  let isHidden = false
  let names = ''
  for (let at: Element | undefined = start; at && at.chars < MAX_MESSAGE_CHARS; at = at.parent) {
    if (at.attributes.length === 0 || at.chars * 2 < chars) continue
    const classes = at.attribute('class') ?? ''
    isHidden ||= HIDING_CLASS.test(classes) && !SHOWING_CLASS.test(classes)
    names += ` ${classes} ${at.attribute('id') ?? ''} ${at.attribute('role') ?? ''}`
    if (isHidden && MESSAGE_NAME.test(names)) return true
  }
  return false
}
