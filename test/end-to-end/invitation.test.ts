import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadIdentity } from '../../src/node/data-folder.ts'
import { decodeInvitation } from '../../src/node/invitation.ts'
import { readNetworkKey } from '../../src/p2p/membership/network-key.ts'
import { runCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { invite, membersOf } from '../support/members.ts'
import { blocksOf, read, statusOf, storyOrigin, testNode } from '../support/reading.ts'

test('one command makes an invitation, one joins with it, and a restart needs it no more', async () => {
  const origin = await storyOrigin()
  const data = tempFolder()
  await runCommand(['invite', '--data', data])
  const founder = await testNode([], { data })
  const { stdout: invitation, stderr } = await runCommand(['invite', '--data', data])
  expect(decodeInvitation(invitation).bootstrap).toEqual([founder.address])
  expect(stderr).toContain('on this machine only')

  const member = await testNode(['--join', `"${invitation.match(/.{1,60}/g).join('\n')}"`])
  await expect.poll(() => statusOf(member)).toMatchObject({ peers: 1 })
  expect(await blocksOf(member, origin.url('/story'))).toEqual(await blocksOf(founder, origin.url('/story')))
  expect(origin.count()).toBe(1)
  const output = await member.stop()
  expect(output.stdout + output.stderr).not.toContain(invitation.slice(5, 40))

  const again = await testNode([], { data: member.data })
  await expect.poll(() => statusOf(again)).toMatchObject({ peers: 1 })
  const passedOn = decodeInvitation((await runCommand(['invite', '--data', member.data])).stdout)
  const { networkKey, credential } = decodeInvitation(invitation)
  expect(passedOn).toMatchObject({ networkKey, bootstrap: [again.address, founder.address] })
  expect(passedOn.credential.founder).toBe(founder.peerId)
  expect(passedOn.credential.secret).not.toEqual(credential.secret)
})

test('invitations that are made at once, before the first start, are of one network and all listed', async () => {
  const founder = { data: tempFolder() }
  const texts = await Promise.all(['a', 'b', '诊所 3'].map((name) => invite(founder, name)))
  expect(new Set(texts.map((text) => decodeInvitation(text).networkKey.join())).size).toBe(1)
  expect(Object.keys(await membersOf(founder))).toEqual(['founder', 'a', 'b', '诊所 3'])
  for (const name of ['', 'Founder', 'a\u001b[2J', 'x'.repeat(65)])
    expect(await runCommand(['invite', '--data', founder.data, '--name', name]), name).toMatchObject({
      code: 2,
      stdout: '',
    })
  expect(await runCommand(['member', 'remove', 'c', '--data', founder.data])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('there is no member "c"'),
  })
})

test('beside a running node, invite takes --listen only where that names a port and reaches further', async () => {
  const node = await testNode()
  const leadsTo = async (listen) =>
    decodeInvitation((await runCommand(['invite', '--data', node.data, '--listen', listen])).stdout).bootstrap
  expect(await leadsTo('/ip4/127.0.0.1/tcp/0')).toEqual([node.address])
  expect(await leadsTo('/ip4/192.0.2.1/tcp/4080')).toEqual([`/ip4/192.0.2.1/tcp/4080/p2p/${node.peerId}`])
})

test('a founder that starts without --listen is told that its invitation leads nowhere', async () => {
  const data = tempFolder()
  await runCommand(['invite', '--data', data, '--listen', '/ip4/192.0.2.1/tcp/4080'])
  const { stderr } = await (await testNode([], { data })).stop()
  expect(stderr).toMatch(/"warn".*leads to \/ip4\/192\.0\.2\.1.*loopback only.*--listen/)
})

test('a node without the invitation cannot join, and is told what it may lack', async () => {
  const data = tempFolder()
  await runCommand(['invite', '--data', data])
  const founder = await testNode([], { data })
  const stranger = await testNode(['--bootstrap', founder.address])
  await stranger.waitFor(/"warn".*key/)
  expect(await statusOf(stranger)).toMatchObject({ peers: 0 })
})

test('a key is private to its owner and never overwritten, and an invitation carries it', async () => {
  const data = tempFolder()
  const path = join(data, 'network.key')
  expect(await runCommand(['key', path])).toMatchObject({ code: 0, stdout: '' })
  const text = readFileSync(path, 'utf8')
  expect(statSync(path).mode & 0o077).toBe(0)
  expect(await runCommand(['key', path])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('it exists'),
  })
  expect(readFileSync(path, 'utf8')).toBe(text)
  const printed = (await runCommand(['key'])).stdout
  expect(printed).toHaveLength(text.length)
  expect(printed).not.toBe(text)

  const announce = '/dns4/node.example/tcp/4080'
  const { stdout } = await runCommand([
    'invite',
    '--data',
    data,
    '--network-key',
    path,
    '--announce',
    announce,
  ])
  expect(decodeInvitation(stdout)).toEqual({
    bootstrap: [`${announce}/p2p/${loadIdentity(data).peerId}`],
    networkKey: Uint8Array.from(readNetworkKey(path)),
  })
})

test('a cut invitation is a wrong call that names the cause', async () => {
  expect(await runCommand(['--data', tempFolder(), '--join', 'w2m1:aaaqeayeaudaocaj'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cut short or mistyped'),
  })
})

test('status finds the node by its folder or its URL, and says so when there is none', async () => {
  const origin = await storyOrigin()
  const node = await testNode()
  await read(node, origin.url('/story'))
  const own = await runCommand(['status', '--data', node.data])
  expect(own.stdout).toContain('It has no peers, so it works alone.')
  expect(own.stdout).toMatch(/Reads +1\n.*Today, by site.*127\.0\.0\.1 +1 /s)
  const link = own.stdout.match(/With charts: (\S+)/)[1]
  expect(await (await fetch(link)).text()).toContain('Today, by site')
  const byUrl = await runCommand(['status', '--json', node.url.replace('http://', '')])
  expect(JSON.parse(byUrl.stdout)).toMatchObject({ peerId: node.peerId, reads: 1 })

  expect(await runCommand(['status', origin.url()])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('does not answer as a w2m node'),
  })
  await node.stop('SIGKILL')
  expect(await runCommand(['status', '--data', node.data])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(`no node answers at ${node.url}`),
  })
})
