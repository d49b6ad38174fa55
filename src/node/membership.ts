import type { Clock } from '../model/clock.ts'
import type { HostSettings } from '../p2p/host.ts'
import type { TrustSettings } from '../p2p/membership/trust.ts'
import type { ReachabilitySettings } from '../p2p/nat/reachability.ts'
import type { Network } from '../p2p/network.ts'
import { contactOf } from '../p2p/peers/peer-table.ts'
import { type Contact, contactSchema, NEIGHBOURS } from '../p2p/peers/profile.ts'
import { closest } from '../p2p/routing/distance.ts'
import { keepContacts, readContacts } from '../storage/contacts-table.ts'
import type { Store } from '../storage/store.ts'
import { invitationOf } from './members/folder.ts'
import { addressBeyondLoopback, type Settings } from './settings.ts'

const SAVE_AFTER_MS = 300

export type NetworkSettings = HostSettings &
  TrustSettings &
  ReachabilitySettings &
  Pick<Settings, 'peerRate' | 'mdns'>

/** Which network the settings put a node in. */
export function networkSettingsOf(settings: Settings): NetworkSettings {
  const invitation = invitationOf(settings)
  const networkKey = invitation?.networkKey
  // Remembered peers, and those that others refer to, are dialled too, and may lie anywhere.
  const needsLoopback = settings.trust.length === 0 || settings.allowPrivate
  return {
    ...settings,
    bootstrap: [...settings.bootstrap, ...(invitation?.bootstrap ?? [])],
    networkKey,
    keepsToLoopback:
      networkKey === undefined && needsLoopback && addressBeyondLoopback(settings) === undefined,
  }
}

/** The peers of earlier runs. A damaged list is no reason not to start. */
export function rememberedPeers(store: Store): Contact[] {
  try {
    return readContacts(store.db).filter((contact) => contactSchema.safeParse(contact).success)
  } catch {
    return []
  }
}

/** Keeps the nearest peers on disk, so that a restart needs no `--bootstrap`. Returns the function that stops it. */
export function rememberPeers(network: Network, store: Store, clock: Clock): () => void {
  let timer: NodeJS.Timeout | undefined
  let saved = ''
  const save = (): void => {
    timer = undefined
    const contacts = closest(network.localPeer.point, network.peerTable.owning(), NEIGHBOURS).map(contactOf)
    if (JSON.stringify(contacts) === saved) return
    try {
      keepContacts(store.db, contacts, clock.now())
      saved = JSON.stringify(contacts)
    } catch {
      // The store's trouble is reported where it costs a row.
    }
  }
  const unsubscribe = network.peerTable.onChange(() => {
    timer ??= setTimeout(save, SAVE_AFTER_MS)
  })
  return () => {
    unsubscribe()
    clearTimeout(timer)
    save()
  }
}
