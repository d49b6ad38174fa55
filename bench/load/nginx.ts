import { setTimeout } from 'node:timers/promises'
import { spawnCommand } from '../../test/support/command.ts'
import { tempFolder } from '../../test/support/folder.ts'
import { startOrigin } from '../../test/support/origin.ts'
import { read } from './clients.ts'

/** nginx's proxy cache in front of `upstream`, in one process, as the other servers have one thread. */
export async function startNginx(upstream: string, probePath: string) {
  // nginx cannot be told to take any free port.
  const { port, stop: freePort } = await startOrigin()
  await freePort()
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path tmp;`,
  )
  const folder = tempFolder({
    'nginx.conf': `
      daemon off; master_process off; pid nginx.pid;
      events { worker_connections 1024; }
      http {
        access_log off; keepalive_requests 100000000; open_file_cache max=1000; ${temporary.join(' ')}
        proxy_cache_path cache keys_zone=pages:8m;
        server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; proxy_cache pages; } }
      }`,
  })
  const nginx = spawnCommand(['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { launcher: ['nginx'] })
  const url = `http://127.0.0.1:${port}`
  for (let tries = 0; tries < 100 && nginx.child.exitCode === null; tries++) {
    if (await read(url + probePath).catch(() => undefined)) return { url, stop: nginx.stop }
    await setTimeout(100)
  }
  throw new Error(`nginx did not start: ${(await nginx.stop()).stderr}`)
}
