/** The operations that open a link between two peers and keep it up. An upload limit does not stop them. */
import { z } from 'zod'
import { addressesSchema, contactsSchema, profileSchema } from '../peers/profile.ts'
import { defineOperation } from './operation.ts'

/** The first request on a channel. It is sent again whenever the sender's profile changes. */
export const hello = defineOperation(
  'hello',
  profileSchema,
  z.object({ profile: profileSchema, neighbours: contactsSchema }),
)

const senderTime = z.int().nullable().catch(null)

/** Shows that a peer is alive, measures the round trip, and tells each side the other's time. */
export const ping = defineOperation('ping', senderTime, senderTime)

/** Asks a peer to dial the sender at these addresses. */
export const probe = defineOperation('probe', addressesSchema, z.object({ reached: z.boolean() }))
