import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { placeOnce } from '../files/place-once.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import { Identity, SEED_BYTES } from '../p2p/membership/identity.ts'
import type { Settings } from './settings-table.ts'

export const STORE_FILE = 'store.db'
const IDENTITY_FILE = 'identity.json'
const RUNNING_FILE = 'node.json'
const LIMITS_FILE = 'limits.json'
const VERSION = 1

const identitySchema = z.object({
  version: z.literal(VERSION),
  peerId: z.string(),
  /** Ed25519's private key, in hexadecimal. */
  seed: z.string().regex(/^[\da-f]{64}$/),
})

const runningSchema = z.object({
  version: z.literal(VERSION),
  url: z.string().optional(),
  addresses: z.array(z.string()),
  networkKey: z.string().optional(),
  trust: z.array(z.string()),
})

/** Where the node that last ran on a folder could be reached. After a crash the file is still there. */
export type NodeWhereabouts = Omit<z.output<typeof runningSchema>, 'version'>

/** The settings by which an operator bounds what the node keeps, reaches and believes. */
const limitsSchema = z.object({
  maxStoreBytes: z.number().min(0),
  leaseDays: z.number().positive(),
  maxUploadBytesPerDay: z.number().min(0),
  maxOriginBytesPerDay: z.number().min(0),
  allowHost: z.array(z.string()),
  denyHost: z.array(z.string()),
  trust: z.array(z.string()),
  fetch: z.boolean(),
})

export type Limits = z.output<typeof limitsSchema>

export function makeDataFolder(data: string): void {
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 })
  } catch (cause) {
    throw new W2mError('store-failed', `the data folder ${data} cannot be made: ${messageOf(cause)}`, {
      cause,
    })
  }
}

/** The folder's identity, made on first use. It takes no lock, so it works beside a running node. */
export function loadIdentity(data: string): Identity {
  const path = join(data, IDENTITY_FILE)
  makeDataFolder(data)
  if (!existsSync(path)) makeIdentity(path)
  let fields: unknown
  try {
    fields = JSON.parse(readFileSync(path, 'utf8').trim())
  } catch (cause) {
    if (!(cause instanceof SyntaxError))
      throw new W2mError('bad-file', `${path} cannot be read: ${messageOf(cause)}`)
  }
  if (z.object({ version: z.number().gt(VERSION) }).safeParse(fields).success) {
    throw new W2mError(
      'bad-file',
      `${path} is from a newer version of w2m. It was left untouched: upgrade w2m to open it`,
    )
  }
  const stored = identitySchema.safeParse(fields).data
  const identity = stored && new Identity(Buffer.from(stored.seed, 'hex'))
  if (identity && identity.peerId === stored?.peerId) return identity
  throw new W2mError(
    'bad-file',
    `${path} is damaged. Restore it from a backup, or remove it to start under a new peer ID`,
  )
}

export function writeRunningNode(data: string, node: NodeWhereabouts): void {
  writeNote(join(data, RUNNING_FILE), node)
}

export function keepLimits(settings: Settings): void {
  writeNote(join(settings.data, LIMITS_FILE), limitsSchema.parse(settings))
}

/**
 * The limits of the node that last ran on a folder, or else `usual`, for a command that starts a node there.
 * The store's is no less than the store takes, so that such a command never shrinks it.
 */
export function limitsOf(data: string, usual: Limits): Limits {
  let limits = limitsSchema.parse(usual)
  try {
    const { version, ...kept } = JSON.parse(readFileSync(join(data, LIMITS_FILE), 'utf8'))
    if (version === VERSION) limits = limitsSchema.parse(kept)
  } catch {
    // No node has run here, or only one of the first release.
  }
  const sizeOf = (name: string): number =>
    existsSync(join(data, name)) ? statSync(join(data, name)).size : 0
  const storeBytes = sizeOf(STORE_FILE) + sizeOf(`${STORE_FILE}-wal`)
  return { ...limits, maxStoreBytes: limits.maxStoreBytes && Math.max(limits.maxStoreBytes, storeBytes) }
}

function writeNote(path: string, fields: object): void {
  try {
    writeFileSync(`${path}.new`, `${JSON.stringify({ version: VERSION, ...fields })}\n`, { mode: 0o600 })
    renameSync(`${path}.new`, path)
  } catch {
    // It is only a help to other commands, and a full disk must not keep the node from serving.
  }
}

export function readRunningNode(data: string): NodeWhereabouts | undefined {
  try {
    return runningSchema.parse(JSON.parse(readFileSync(join(data, RUNNING_FILE), 'utf8')))
  } catch {
    return undefined
  }
}

export function removeRunningNode(data: string): void {
  rmSync(join(data, RUNNING_FILE), { force: true })
}

function makeIdentity(path: string): void {
  const seed = randomBytes(SEED_BYTES)
  const fields = { version: VERSION, peerId: new Identity(seed).peerId, seed: seed.toString('hex') }
  const draft = `${path}.${process.pid}`
  try {
    writeFileSync(draft, `${JSON.stringify(fields, null, 2)}\n`, { mode: 0o600, flush: true })
    placeOnce(draft, path)
  } catch (cause) {
    throw new W2mError('store-failed', `${path} cannot be written: ${messageOf(cause)}`, { cause })
  } finally {
    rmSync(draft, { force: true })
  }
}
