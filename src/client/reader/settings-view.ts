import { createClient } from '../client.ts'
import { actionButton, make, note, small } from './elements.ts'
import { loadSettings, type Settings, saveSettings } from './storage.ts'
import { ReaderError, words } from './words.ts'

const listIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean)

/** Asks for peers and trust. A link may offer both, but only the person's own tap makes them count. */
export function settingsView(offered: URLSearchParams, onSaved: () => void): HTMLElement {
  const held = loadSettings()
  const box = (name: keyof Settings, fallback: readonly string[]): HTMLTextAreaElement => {
    const values = offered.has(name) ? listIn(offered.getAll(name).join()) : fallback
    return make('textarea', { name, rows: 4, dir: 'ltr', spellcheck: false, value: values.join('\n') })
  }
  const peers = box('peers', held?.peers ?? [location.origin])
  const trust = box('trust', held?.trust ?? [])

  const save = async (): Promise<void> => {
    const settings = { peers: listIn(peers.value), trust: listIn(trust.value) }
    if (settings.trust.length === 0) throw new ReaderError('reader.noSigner')
    try {
      createClient(settings)
    } catch (error) {
      throw new ReaderError('reader.badSettings', error)
    }
    saveSettings(settings)
    onSaved()
  }
  return make(
    'div',
    {},
    make('h1', {}, words.say('reader.settings')),
    (offered.has('peers') || offered.has('trust')) && note(words.say('reader.offered')),
    make('label', {}, words.say('reader.peers'), peers),
    small(
      words.say('reader.peersHelp'),
      location.protocol === 'https:' && ` ${words.say('reader.httpsOnly')}`,
    ),
    make('label', {}, words.say('reader.signers'), trust),
    small(words.say('reader.signersHelp')),
    actionButton(words.say('reader.use'), save),
  )
}
