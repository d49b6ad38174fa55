import { createClient } from '../client.ts'
import { actionButton, make, note, small } from './elements.ts'
import { loadSettings, type Settings, saveSettings } from './storage.ts'

const listIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean)

/** Asks for peers and trust. A link may offer both, but only the person's own tap makes them count. */
export function settingsView(offered: URLSearchParams, onSaved: () => void): HTMLElement {
  const held = loadSettings()
  const box = (name: keyof Settings, fallback: readonly string[]): HTMLTextAreaElement => {
    const values = offered.has(name) ? listIn(offered.getAll(name).join()) : fallback
    return make('textarea', { name, rows: 4, spellcheck: false, value: values.join('\n') })
  }
  const peers = box('peers', held?.peers ?? [location.origin])
  const trust = box('trust', held?.trust ?? [])

  const save = async (): Promise<void> => {
    const settings = { peers: listIn(peers.value), trust: listIn(trust.value) }
    if (settings.trust.length === 0) throw new Error('Name a signer to believe, or write "any".')
    // It throws if either is wrong.
    createClient(settings)
    saveSettings(settings)
    onSaved()
  }
  return make(
    'div',
    {},
    make('h1', {}, 'Peers and trust'),
    (offered.has('peers') || offered.has('trust')) &&
      note('A link filled these in. Use them only if you trust whoever gave you the link.'),
    make('label', {}, 'Peers to ask', peers),
    small(
      'Addresses of nodes, one a line. You need not trust them: every answer is checked on this device.',
      location.protocol === 'https:' &&
        ' This reader came over HTTPS, so the browser lets it ask HTTPS peers only.',
    ),
    make('label', {}, 'Signers to believe', trust),
    small(
      'Peer IDs (12D3KooW…), one a line, from people you trust. A signer vouches that an address gave a page. ',
      'The word "any" believes everyone, and so lets any peer make up a page.',
    ),
    actionButton('Use these', save),
  )
}
