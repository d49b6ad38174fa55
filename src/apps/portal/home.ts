import type { Answer } from '../../http/answer.ts'
import { failurePage } from '../../http/failure.ts'
import { escapeValue } from '../../model/block/allow-list.ts'
import type { ErrorCode, W2mError } from '../../model/errors.ts'
import { isSnapshotId } from '../../model/snapshot/ids.ts'
import { type Html, html } from '../../render/html.ts'
import { renderShell } from '../../render/shell.ts'
import { type ImageChoice, pathOf, readPath } from './links.ts'

/** An error page repeats what was typed and links to it, and must still fit TCP's first flight. */
const MAX_TYPED_BYTES = 1000
const MAX_LINK_BYTES = 7000

const ADVICE: Partial<Record<ErrorCode, string>> = {
  'bot-check': 'Only your own browser can pass that check.',
  'needs-script': 'This node runs no scripts. Your own browser may be able to show it.',
  'origin-unreachable': 'Check the spelling of the address, or try again later.',
}

export function renderHome(choice: ImageChoice | undefined): string {
  const option = (value: ImageChoice | '', text: string): Html =>
    html`<option value="${value}"${value === choice && html` selected`}>${text}</option>`
  const images = html`<p><label>Images <select name="images">
      ${option('', 'automatic')}${option('none', 'none')}${option('small', 'small')}${option('normal', 'normal')}
    </select></label></p>`
  return renderShell(
    { title: 'w2m' },
    html`<main><h1>w2m</h1>
      <p>Read any web page in small blocks, main content first. It needs little data and no script.</p>
      ${addressBox('', images)}</main>
      <footer class="w-small">
        <p>This node sees what you read, and its peers see the addresses.</p>
        <p><a href="/reader/">Offline reader</a> · <a href="/status">Status of this node</a></p>
      </footer>`,
  )
}

/** Names the cause, and offers the original and the address box. `url` is the parsed form of `typed`. */
export function readFailure(
  error: W2mError,
  {
    typed = '',
    url,
    choice,
  }: { typed?: string | undefined; url?: string | undefined; choice?: ImageChoice | undefined },
): Answer {
  const advice = ADVICE[error.code]
  const hasOriginal = url !== undefined && weigh(url) <= MAX_LINK_BYTES && !error.code.startsWith('refused')
  // With the address twice, a page for a long one would not fit the first flight.
  const named = url !== undefined && weigh(url) <= MAX_TYPED_BYTES ? url : undefined
  const lastCopy = isSnapshotId(error.lastCopy)
    ? readPath({ url: named, copy: error.lastCopy, images: choice })
    : undefined
  const images = choice && html`<input type="hidden" name="images" value="${choice}">`
  return failurePage(
    error,
    html`${advice && html`<p>${advice}</p>`}
      ${lastCopy && html`<a class="w-go" href="${lastCopy}">Read the last copy</a>`}
      ${hasOriginal && html`<a class="w-go" href="${url}">Open the original</a>`}
      ${addressBox(weigh(typed) <= MAX_TYPED_BYTES ? typed : '', images)}
      <p class="w-small"><a href="${pathOf('/', { images: choice })}">w2m</a> · ${error.status} ${error.code}</p>`,
  )
}

/** Not `type="url"`, which refuses an address without a scheme. */
function addressBox(typed: string, images: Html | undefined): Html {
  return html`<form action="/read">
      <p><label>Address<br>
        <input name="url" value="${typed}" placeholder="example.com" inputmode="url" autocapitalize="off" autocorrect="off" spellcheck="false" required style="width:100%;padding:.5em">
      </label></p>
      ${images}<p><input type="submit" value="Read" style="width:100%;padding:.5em"></p>
    </form>`
}

function weigh(value: string): number {
  return Buffer.byteLength(escapeValue(value))
}
