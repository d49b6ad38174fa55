/** What a roster costs. `npx tsx bench/members.ts [MEMBERS]`, 1,000 by default. */
import { randomBytes } from 'node:crypto'
import { Identity } from '../src/p2p/membership/identity.ts'
import { Member } from '../src/p2p/membership/member.ts'
import { Roster } from '../src/p2p/membership/roster.ts'

const size = Number(process.argv[2] ?? 1000)
const identity = new Identity(randomBytes(32))
const founder = new Member(identity, new Roster(identity.peerId))
const entries: Uint8Array[] = []
for (let count = 0; count < size; count++) {
  const member = new Member(new Identity(randomBytes(32)), new Roster(identity.peerId))
  member.join(founder.invite(`school ${count}`))
  entries.push(...member.chain)
}

const start = process.cpuUsage()
const read = new Roster(identity.peerId).add(entries)
const { user, system } = process.cpuUsage(start)
const bytes = read.reduce((sum, entry) => sum + entry.bytes.length, 0)
console.log(
  `${size} members: ${Math.round(bytes / size)} bytes each, checked in ${Math.round((user + system) / 1000)} ms of CPU`,
)
