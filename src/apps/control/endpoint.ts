import { randomBytes } from 'node:crypto'
import { mkdtempSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { z } from 'zod'
import { messageOf, W2mError } from '../../model/errors.ts'

// Where a node's control socket is, and the secret that opens it. Both stand in a file in the data folder
// that only its owner can read.

const ENDPOINT_FILE = 'control.json'
const SOCKET_FILE = 'control.sock'
/** Of the file and of the messages. */
const VERSION = 1
/** macOS allows 103 bytes and Linux 107. Node cuts a longer path short without a word. */
const MAX_SOCKET_PATH_BYTES = 103

export interface Endpoint {
  /** Of a Unix socket, or of a named pipe on Windows. */
  path: string
  secret: string
}

const fileSchema = z.object({
  version: z.int(),
  /** A bare name is in the data folder, which a container and its host may know under different paths. */
  socket: z.string(),
  secret: z.string(),
  /** The folder's inode. A copy of the folder has another, and must not lead to the original's node. */
  folder: z.string(),
})

/** The paths to try, best first. A data folder may have too long a path, or be on a disk that has no sockets. */
export function* socketPaths(data: string): Generator<string> {
  if (process.platform === 'win32') return yield `\\\\.\\pipe\\w2m-${randomBytes(16).toString('hex')}`
  const fits = (path: string): boolean => Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES
  if (fits(socketIn(data))) yield socketIn(data)
  const temporary = fits(join(tmpdir(), 'w2m-XXXXXX', SOCKET_FILE)) ? tmpdir() : '/tmp'
  yield join(mkdtempSync(join(temporary, 'w2m-')), SOCKET_FILE)
}

export function writeEndpoint(data: string, { path, secret }: Endpoint): void {
  const socket = path === socketIn(data) ? SOCKET_FILE : path
  const text = JSON.stringify({ version: VERSION, socket, secret, folder: inodeOf(data) })
  writeFileSync(join(data, ENDPOINT_FILE), `${text}\n`, { mode: 0o600, flag: 'wx' })
}

/** Undefined if no node has left one. After a crash there is one, though no one listens. */
export function readEndpoint(data: string): Endpoint | undefined {
  const file = readFile(data)
  if (file === undefined) return undefined
  if (file.version !== VERSION) {
    throw new W2mError('declined', `the node on ${data} is another version of w2m: restart it with this one`)
  }
  if (file.socket === SOCKET_FILE) return { path: socketIn(data), secret: file.secret }
  return file.folder === inodeOf(data) ? { path: file.socket, secret: file.secret } : undefined
}

/** Also clears what a crash left. Only the process that holds the store's lock may call it. */
export function removeEndpoint(data: string): void {
  const file = readFile(data)
  rmSync(join(data, ENDPOINT_FILE), { force: true })
  rmSync(socketIn(data), { force: true })
  if (file?.folder !== inodeOf(data) || !isAbsolute(file.socket) || basename(file.socket) !== SOCKET_FILE)
    return
  try {
    rmSync(file.socket, { force: true })
    rmdirSync(dirname(file.socket))
  } catch {
    // The system has cleared its temporary folder since.
  }
}

function readFile(data: string): z.output<typeof fileSchema> | undefined {
  try {
    return fileSchema.safeParse(JSON.parse(readFileSync(join(data, ENDPOINT_FILE), 'utf8'))).data
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EACCES') return undefined
    const message = `only the owner of ${data} can use its node: run the command as that user (${messageOf(cause)})`
    throw new W2mError('declined', message, { cause })
  }
}

function socketIn(data: string): string {
  return join(realpathSync(data), SOCKET_FILE)
}

function inodeOf(data: string): string {
  return String(statSync(data, { bigint: true }).ino)
}
