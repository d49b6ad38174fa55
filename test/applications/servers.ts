import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { connect, createServer, type NetConnectOpts } from 'node:net'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { endWithTests } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

// The programs around an application: PHP, MariaDB and nginx, each on loopback and in a temporary folder.

export const run = promisify(execFile)

/** Whatever an application's own settings say, it can reach no other host and send no mail. */
const PHP_SETTINGS = [
  'allow_url_fopen=0',
  'disable_functions=curl_exec,curl_multi_exec,fsockopen,pfsockopen,stream_socket_client,socket_connect,dns_get_record,gethostbyname,gethostbyaddr',
  'sendmail_path=/bin/true',
  'upload_max_filesize=8M',
  'display_errors=0',
].flatMap((setting) => ['-d', setting])

export function requirePackage(name: string, path = `/usr/share/${name}`) {
  if (!existsSync(path)) throw new Error(`these tests need Debian's package ${name}: see docs/development.md`)
  return path
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as { port: number }
  await once(server.close(), 'close')
  return port
}

/** Runs a PHP script to its end, and gives its output. */
export async function php(args: string[], { env = {}, input = '' } = {}) {
  const result = run('php', [...PHP_SETTINGS, ...args], { env: { ...process.env, ...env } })
  result.child.stdin?.on('error', () => {}).end(input)
  return (await result).stdout
}

export function servePhp(root: string, port: number, env = {}) {
  const args = [
    ...PHP_SETTINGS,
    '-d',
    `session.save_path=${tempFolder()}`,
    '-S',
    `127.0.0.1:${port}`,
    '-t',
    root,
  ]
  return startServer('php', args, { host: '127.0.0.1', port }, env)
}

/** It listens on a socket in its folder, and on no port. */
export async function startMariaDb() {
  const program = requirePackage('mariadb-server', '/usr/sbin/mariadbd')
  const folder = tempFolder()
  const socket = join(folder, 'socket')
  const options = [
    '--no-defaults',
    `--datadir=${folder}`,
    `--user=${userInfo().username}`,
    `--socket=${socket}`,
    '--skip-networking',
    '--skip-grant-tables',
    '--innodb-log-file-size=8M',
    '--innodb-flush-log-at-trx-commit=0',
  ]
  return { socket, ...(await startServer(program, options, { path: socket })) }
}

/** Starts nginx with TLS before a node. Only names, ports and the certificate differ from the manual. */
export async function startNginx(node: string, domain: string) {
  const program = requirePackage('nginx-light', '/usr/sbin/nginx')
  const [folder, port] = [tempFolder(), await freePort()]
  const certificate = `-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${domain}`
  const files = '-keyout privkey.pem -out fullchain.pem'
  await run('openssl', `req ${certificate} ${files}`.split(' '), { cwd: folder })
  const manual = readFileSync(new URL('../../docs/sites.md', import.meta.url), 'utf8')
  const site = (/```nginx\n(.*?)```/s.exec(manual)?.[1] ?? '')
    .replace('127.0.0.1:8080', new URL(node).host)
    .replace('listen 80;', '')
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/ssl/m.example.com', folder)
    .replaceAll(/m\\?\.example\\?\.com/g, domain)
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  )
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid ${folder}/pid; events {} http { access_log off; ${paths.join(' ')}\n${site} }`,
  )
  const args = ['-e', 'stderr', '-p', folder, '-c', 'nginx.conf']
  return { port, ...(await startServer(program, args, { host: '127.0.0.1', port })) }
}

/** Starts a program, and waits until it takes connections. */
async function startServer(program: string, args: string[], address: NetConnectOpts, env = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 'pipe'] })
  endWithTests(child)
  let log = ''
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-4000)
  })
  const exited = once(child, 'close')
  while (!(await isListening(address))) {
    if (child.exitCode !== null || child.signalCode !== null)
      throw new Error(`${program} ended at its start:\n${log}`)
    await new Promise((resolve) => setTimeout(resolve, 50))
  }
  return {
    async stop() {
      child.kill('SIGKILL')
      await exited
    },
  }
}

function isListening(address: NetConnectOpts) {
  const socket = connect(address)
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy())
}
