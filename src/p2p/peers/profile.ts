import { z } from 'zod'
import { isPeerId } from './peer-id.ts'

export const MAX_ADDRESSES = 8
const MAX_VARIANTS = 1024
const MAX_SITES = 1024

/** Kademlia's k: the closest peers that a node keeps in touch with, and lists in one reply. */
export const NEIGHBOURS = 20

export const peerIdSchema = z.string().refine(isPeerId, 'not a peer ID')
export const addressesSchema = z.array(z.string().max(400)).max(MAX_ADDRESSES)

/** What a node says of itself. */
export const profileSchema = z.object({
  /** New at each start, which tells a restarted peer from one that never left. */
  run: z.string().max(32),
  /** Multiaddrs, without its own peer ID. */
  addresses: addressesSchema,
  /** Peers can dial it, and it is not leaving. */
  owns: z.boolean(),
  fetches: z.boolean(),
  /** False while it cannot reach origins. */
  uplink: z.boolean().default(true),
  engine: z.string().max(64),
  /** The names of the variants that it can produce. Unknown ones are ignored. */
  variants: z.array(z.string().max(128)).max(MAX_VARIANTS),
  /** For each site that it serves, a proof that it has the site's file. */
  sites: z.array(z.string().max(64)).max(MAX_SITES).default([]),
  acceptsCrawls: z.boolean(),
  relays: z.boolean(),
  /** It holds collections, so it is worth asking for its catalogue. */
  offers: z.boolean().default(false),
})
export type Profile = z.output<typeof profileSchema>

/** Enough to dial a peer. */
export const contactSchema = z.object({ id: peerIdSchema, addresses: addressesSchema })
export type Contact = z.output<typeof contactSchema>

export const contactsSchema = z.array(contactSchema).max(NEIGHBOURS)

export function dialAddressesOf({ id, addresses }: Contact): string[] {
  return addresses.map((address) => `${address}/p2p/${id}`)
}
