/** The operations that open a link between two peers and keep it up. An upload limit does not stop them. */
import { z } from 'zod'
import { addressesSchema, contactsSchema, peerIdSchema, profileSchema } from '../peers/profile.ts'
import { defineOperation } from './operation.ts'

const UPKEEP = { isUpkeep: true }

/** The first request on a channel. It is sent again whenever the sender's profile changes. */
export const hello = defineOperation(
  'hello',
  profileSchema,
  z.object({ profile: profileSchema, neighbours: contactsSchema }),
)

const senderTime = z.int().nullable().catch(null)

/** Shows that a peer is alive, measures the round trip, and tells each side the other's time. */
export const ping = defineOperation('ping', senderTime, senderTime, UPKEEP)

export const MAX_SUSPECTS = 64

/** Names peers that the sender has found silent. The receiver tries them itself. */
export const suspect = defineOperation('suspect', z.array(peerIdSchema).max(MAX_SUSPECTS), z.null(), UPKEEP)

/** Asks a peer to dial the sender at these addresses. */
export const probe = defineOperation('probe', addressesSchema, z.object({ reached: z.boolean() }), UPKEEP)
