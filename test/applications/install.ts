import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempFolder } from '../support/folder.ts'
import { freePort, php, requirePackage, run, servePhp, startMariaDb } from './servers.ts'

// Each application is set up as its installer leaves it, with uploads on, and with nothing that calls home.

export const ADMIN = { name: 'Harbourmaster', password: 'tide-tables-at-dawn' }

export async function startMediaWiki(name: string) {
  const source = requirePackage('mediawiki')
  const [root, data, port] = [tempFolder(), tempFolder(), await freePort()]
  const origin = `http://127.0.0.1:${port}`
  for (const entry of readdirSync(source))
    if (!['images', 'LocalSettings.php'].includes(entry)) symlinkSync(join(source, entry), join(root, entry))
  mkdirSync(join(root, 'images'))
  const env = { MW_CONFIG_FILE: join(data, 'LocalSettings.php') }
  const maintain = (script: string, args: string[], input = '') =>
    php([`${source}/maintenance/${script}.php`, ...args], { env, input })
  await maintain('install', [
    ...['--dbtype=sqlite', `--dbpath=${data}`, `--confpath=${data}`, `--server=${origin}`, '--scriptpath='],
    ...['--skins=Vector', `--pass=${ADMIN.password}`, name, ADMIN.name],
  ])
  appendFileSync(
    env.MW_CONFIG_FILE,
    `$wgEnableUploads = true; $wgUploadDirectory = '${root}/images'; $wgCacheDirectory = '${data}/cache';
    $wgUseImageMagick = false; $wgPingback = false; $wgUseInstantCommons = false; $wgEnableEmail = false;
    $wgJobRunRate = 0;`,
  )
  return {
    origin,
    ...(await servePhp(root, port, env)),
    write: (title: string, text: string) => maintain('edit', ['--user', ADMIN.name, title], text),
    read: async (title: string) =>
      (await fetch(`${origin}/index.php?${new URLSearchParams({ title, action: 'raw' })}`)).text(),
    /** The value of a PHP expression, inside the application. */
    ask: async (expression: string) =>
      JSON.parse(await maintain('eval', [], `echo json_encode(${expression});`)),
  }
}

export async function startWordPress(name: string) {
  const [root, port] = [await copyOf(requirePackage('wordpress')), await freePort()]
  const origin = `http://127.0.0.1:${port}`
  const database = await startMariaDb()
  await php([
    '-r',
    `(new mysqli(null, 'root', '', '', 0, '${database.socket}'))->query('CREATE DATABASE blog');`,
  ])
  const constants = {
    DB_NAME: 'blog',
    DB_USER: 'root',
    DB_PASSWORD: '',
    DB_HOST: `localhost:${database.socket}`,
    DB_CHARSET: 'utf8mb4',
    WP_HOME: origin,
    WP_SITEURL: origin,
    WP_DEFAULT_THEME: 'twentytwentyone',
    WP_HTTP_BLOCK_EXTERNAL: true,
    DISABLE_WP_CRON: true,
    AUTOMATIC_UPDATER_DISABLED: true,
  }
  const defines = Object.entries(constants).map(
    ([key, value]) => `define('${key}', ${JSON.stringify(value)});`,
  )
  writeFileSync(
    join(root, 'wp-config.php'),
    `<?php ${defines.join('\n')} $table_prefix = 'wp_'; require_once ABSPATH . 'wp-settings.php';`,
  )
  mkdirSync(join(root, 'wp-content/mu-plugins'))
  writeFileSync(
    join(root, 'wp-content/mu-plugins/offline.php'),
    `<?php add_filter('pre_http_request', fn() => new WP_Error('offline', 'offline'));
    add_filter('pre_wp_mail', '__return_true');
    function gethostbyaddr($address) { return $address; }
    foreach (['core', 'plugins', 'themes'] as $kind) remove_action('admin_init', "_maybe_update_$kind");`,
  )
  await php([
    '-r',
    `define('WP_INSTALLING', true); require '${root}/wp-load.php'; require ABSPATH . 'wp-admin/includes/upgrade.php';
    wp_install('${name}', '${ADMIN.name}', 'admin@example.test', false, '', '${ADMIN.password}');
    update_option('show_avatars', 0);`,
  ])
  const server = await servePhp(root, port)
  return {
    origin,
    stop: () => Promise.all([server.stop(), database.stop()]),
    /** The value of a PHP expression, inside the application. */
    ask: async (expression: string) =>
      JSON.parse(await php(['-r', `require '${root}/wp-load.php'; echo json_encode(${expression});`])),
  }
}

export async function startDokuWiki(name: string) {
  const [root, port] = [await copyOf(requirePackage('dokuwiki')), await freePort()]
  const data = await copyOf('/var/lib/dokuwiki/data')
  const hash = await php(['-r', `echo password_hash('${ADMIN.password}', PASSWORD_BCRYPT);`])
  const settings = {
    title: name,
    savedir: data,
    useacl: 1,
    superuser: '@admin',
    updatecheck: 0,
    dnslookups: 0,
  }
  const lines = Object.entries(settings).map(([key, value]) => `$conf['${key}'] = ${JSON.stringify(value)};`)
  const conf = tempFolder({
    // DokuWiki adds the last line by itself whenever the settings are saved.
    'local.php': `<?php\n${lines.join('\n')}\n$conf['plugin']['authldap']['attributes'] = array();\n`,
    'acl.auth.php': '* @ALL 1\n* @user 8\n',
    'users.auth.php': `${ADMIN.name.toLowerCase()}:${hash}:${ADMIN.name}:admin@example.test:admin,user\n`,
  })
  for (const entry of readdirSync('/etc/dokuwiki'))
    if (/\.conf$|^(?:dokuwiki|license|mediameta|plugins|plugins\.required)\.php$|\.json$/.test(entry))
      symlinkSync(join('/etc/dokuwiki', entry), join(conf, entry))
  writeFileSync(join(root, 'inc/preload.php'), `<?php define('DOKU_CONF', '${conf}/');`)
  return {
    origin: `http://127.0.0.1:${port}`,
    ...(await servePhp(root, port)),
    write: (id: string, text: string) =>
      php([`${root}/bin/dwpage.php`, ...['commit', '-m', 'Written', join(tempFolder({ text }), 'text'), id]]),
    index: () => php([`${root}/bin/indexer.php`]),
    stored: (path: string) => readFileSync(join(data, path)),
    /** What the administrator has set, over the defaults. */
    settings: async () =>
      JSON.parse(
        await php([
          '-r',
          `require '${conf}/dokuwiki.php'; require '${conf}/local.php'; echo json_encode($conf);`,
        ]),
      ),
  }
}

/** Debian's folders link to others under `/etc` and `/var`, which a test must not write to. */
async function copyOf(source: string) {
  const folder = tempFolder()
  await run('cp', ['-RL', `${source}/.`, folder])
  return folder
}
