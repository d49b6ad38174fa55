import { randomBytes } from 'node:crypto'
import { expect, test } from 'vitest'
import { readEntry, signEntry } from '../../../src/p2p/membership/entry.ts'
import { Identity } from '../../../src/p2p/membership/identity.ts'
import { Member } from '../../../src/p2p/membership/member.ts'
import { removeMember } from '../../../src/p2p/membership/removal.ts'
import { MAX_DEPTH, Roster } from '../../../src/p2p/membership/roster.ts'

const newIdentity = () => new Identity(randomBytes(32))
const bytesOf = ({ roster }: Member) => [...roster.entries.values()].map(({ bytes }) => bytes)
const hear = (member: Member, ...others: Member[]) => member.roster.add(others.flatMap(bytesOf))
const admitted = ({ roster }: Member, ...others: Member[]) =>
  others.map(({ identity }) => roster.admits(identity.peerId))

function joined(credential, identity = newIdentity()) {
  const member = new Member(identity, new Roster(credential.founder))
  member.join(credential)
  return member
}

function found(isOpen = false) {
  const identity = newIdentity()
  return joined(Member.found(identity, isOpen), identity)
}

/** The founder invited Ann, who invited Bob. */
function family(isOpen = false) {
  const founder = found(isOpen)
  const forAnn = founder.invite('ann')
  const ann = joined(forAnn)
  const forBob = ann.invite('bob')
  const bob = joined(forBob)
  hear(founder, bob)
  return { founder, ann, bob, forAnn, forBob }
}

test('a removal takes the invited along, and every identity and invitation that any of them makes later', () => {
  const { founder, ann, bob, forAnn, forBob } = family()
  const cat = joined(founder.invite('cat'))
  hear(founder, cat)
  expect(admitted(founder, ann, bob, cat)).toEqual([true, true, true])
  removeMember(founder, ' ANN ', [])
  const later = [forAnn, forBob, ann.invite('cat'), bob.invite()].map((credential) => joined(credential))
  hear(cat, founder, ...later)
  expect(admitted(cat, ann, bob, ...later)).toEqual(Array(6).fill(false))
  expect(admitted(cat, founder, cat)).toEqual([true, true])
})

test('a kept member stays and can invite, but its inviter cannot use the secret that it knows', () => {
  const { founder, ann, bob, forBob } = family()
  removeMember(founder, 'ann', ['bob'])
  hear(bob, founder)
  const [dan, annAsBob] = [joined(bob.invite('dan')), joined(forBob)]
  const annsGuest = joined(annAsBob.invite())
  hear(founder, dan, annsGuest)
  expect(admitted(founder, ann, bob, dan, annAsBob, annsGuest)).toEqual([false, true, true, false, false])
  removeMember(founder, 'bob', [])
  expect(admitted(founder, bob, dan)).toEqual([false, false])
})

test('keeping needs one known identity, and a refusal removes no one', () => {
  const { founder, ann, bob, forBob } = family()
  ann.invite('in the post')
  const twin = joined(forBob)
  hear(founder, ann, twin)
  expect(() => removeMember(founder, 'ann', ['bob'])).toThrow(/several nodes.*peer ID/)
  expect(() => removeMember(founder, 'ann', ['in the post'])).toThrow('Send it a new one')
  expect(founder.roster.hasRemovals).toBe(false)
  removeMember(founder, 'ann', [bob.identity.peerId])
  expect(admitted(founder, bob, twin)).toEqual([true, false])
})

test('a new invitation brings a removed node back, without those whom it invited before', () => {
  const { founder, ann, bob } = family()
  removeMember(founder, 'ann', [])
  hear(founder, joined(founder.invite('ann'), ann.identity))
  expect(admitted(founder, ann, bob)).toEqual([true, false])
  removeMember(founder, 'ann', [])
  expect(admitted(founder, ann)).toEqual([false])
})

test('only the founder removes, and a name that two inviters gave needs an ID', () => {
  const { founder, ann, bob } = family()
  expect(() => removeMember(ann, 'bob', [])).toThrow('only the founder')
  expect(() => removeMember(founder, 'founder', [])).toThrow('cannot be removed')
  expect(() => removeMember(founder, founder.identity.peerId, [])).toThrow('cannot be removed')
  expect(() => removeMember(founder, 'annn', [])).toThrow('did you mean "ann"')
  const bobs = bob.invited.invite.id
  const claims = [
    { kind: 'remove', invitation: bobs },
    { kind: 'open' },
    { kind: 'keep' },
    { kind: 'invite' },
  ]
  expect(
    founder.roster.add(claims.map((claim) => signEntry(founder.roster.founder, claim, ann.identity))),
  ).toEqual([])

  founder.invite('bob')
  expect(() => removeMember(founder, 'bob', [])).toThrow(`${bobs} (invited by ann)`)
  removeMember(founder, bobs.slice(0, 8), [])
  expect(admitted(founder, ann, bob)).toEqual([true, false])
})

test('no one joins without the secret, and no entry survives a changed byte or another network', () => {
  const { founder, ann, forAnn } = family()
  const [eve, key] = [newIdentity(), newIdentity()]
  const { id, subject } = ann.invited.invite
  const claim = (subject) => signEntry(forAnn.founder, { kind: 'join', invitation: id, subject }, eve, key)
  expect(founder.roster.add([claim(key.peerId)])).toEqual([])
  expect(() => founder.roster.add([claim(subject)])).toThrow('signature')
  expect(() => joined({ ...forAnn, secret: randomBytes(32) })).toThrow('the invitation is not valid')
  for (const bytes of ann.chain) {
    expect(() => readEntry(eve.peerId, bytes)).toThrow('signature')
    for (let at = 0; at < bytes.length; at++) {
      const roster = new Roster(forAnn.founder)
      roster.add([bytes.with(at, bytes[at] ^ 1), bytes.subarray(0, at)], undefined, 'skip')
      expect(roster.entries.size).toBe(0)
    }
  }
})

test('nodes agree in whatever order they hear', () => {
  const { founder, ann, bob, forBob } = family()
  removeMember(founder, 'ann', ['bob'])
  const twin = joined(forBob)
  hear(founder, twin)
  const all = bytesOf(founder)
  for (let step = 1; step < all.length; step++) {
    const roster = new Roster(founder.roster.founder)
    const order = [...all.slice(step), ...all.slice(0, step)].reverse()
    while (roster.add(order).length > 0);
    expect(admitted({ roster }, ann, bob, twin)).toEqual([false, true, false])
  }
})

test('the first removal shuts out key holders that were not seen before, or only by the removed', () => {
  const { founder, ann, bob } = family(true)
  const [old, puppet, late, annsOld] = [1, 2, 3, 4].map(() => ({ identity: newIdentity() }))
  const cat = joined(founder.invite('cat'))
  cat.noteKeyHolders([old.identity.peerId, ann.identity.peerId, annsOld.identity.peerId])
  bob.noteKeyHolders([puppet.identity.peerId])
  hear(founder, cat, bob)
  expect(admitted(founder, old, puppet, late)).toEqual([true, true, true])
  removeMember(founder, 'ann', [])
  // Cat has not heard of it yet.
  cat.noteKeyHolders([late.identity.peerId])
  hear(founder, cat)
  expect(admitted(founder, old, ann, puppet, late)).toEqual([true, false, false, false])
  removeMember(founder, annsOld.identity.peerId, [])
  expect(admitted(founder, old, annsOld)).toEqual([true, false])
})

test('a chain of invitations has a limit, which the error names', () => {
  let member = found()
  for (let depth = 0; depth < MAX_DEPTH; depth++) member = joined(member.invite())
  expect(member.roster.isMember(member.identity.peerId)).toBe(true)
  expect(() => member.invite()).toThrow('ask a nearer member')
})
