/**
 * Why snapshots are pinned: a held version, the listings of earlier ones, a draft, or a version that is coming in.
 * `owed` pins nothing, and says that a whole copy is still to be had from peers.
 */
export type Purpose = 'collection' | 'history' | 'draft' | 'incoming' | 'owed'

/** The name that the store knows a collection's pins by. Neither a name nor a peer ID has a colon. */
export function holderOf(purpose: Purpose, id: string, version?: string): string {
  return [purpose, id, ...(version ? [version] : [])].join(':')
}

export function parseHolder(holder: string): { purpose: Purpose; id: string } | undefined {
  const [, purpose, id] = /^(collection|history|draft|incoming|owed):([^:]+)/.exec(holder) ?? []
  return id === undefined ? undefined : { purpose: purpose as Purpose, id }
}
