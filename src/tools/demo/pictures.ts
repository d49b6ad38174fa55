import { hash } from 'node:crypto'
import sharp from 'sharp'
import type { Reply } from './exchange.ts'

export type Shape = 'phone' | 'headphones' | 'teapot' | 'lamp'

/** Sky, horizon, sun, far hills, near hills. */
const PALETTES = [
  ['#5b9bd5', '#fdf1d6', '#fff7e0', '#8fb8a8', '#1f4d3f'],
  ['#3d3b73', '#f9a66c', '#ffe9b8', '#a5607a', '#2b2140'],
  ['#8ec5d6', '#f3f7ee', '#ffffff', '#a9c9a0', '#3c6b35'],
  ['#e58f65', '#fde9b8', '#fffbe8', '#d9a05b', '#6b3a25'],
  ['#14284b', '#5c7fa8', '#f4f1de', '#3f5f86', '#0d1b30'],
] as const

const SHAPES: Record<Shape, string> = {
  phone:
    '<rect x="210" y="100" width="180" height="380" rx="28" fill="#23272e"/>' +
    '<rect x="220" y="112" width="160" height="356" rx="20"/><circle cx="300" cy="132" r="6" fill="#23272e"/>' +
    '<path d="M220 400l160-170v218q0 20-20 20H240q-20 0-20-20z" fill="#fff" opacity=".25"/>',
  headphones:
    '<path d="M175 350v-70a125 135 0 0 1 250 0v70" fill="none" stroke="#23272e" stroke-width="22"/>' +
    '<rect x="145" y="320" width="84" height="150" rx="40"/><rect x="371" y="320" width="84" height="150" rx="40"/>',
  teapot:
    '<path d="M400 300c100-20 100 120-10 115" fill="none" stroke="#23272e" stroke-width="18"/>' +
    '<path d="M200 420c-60-20-55-90-100-135h40c20 20 30 50 60 55z"/><ellipse cx="300" cy="365" rx="130" ry="112"/>' +
    '<rect x="240" y="243" width="120" height="22" rx="11" fill="#23272e"/><circle cx="300" cy="230" r="17"/>',
  lamp:
    '<path d="M200 280h200l70 200H130z" fill="#fff6c9" opacity=".7"/><path d="M245 120h110l55 160H190z"/>' +
    '<path d="M293 280h14v180h58v20H235v-20h58z" fill="#23272e"/>',
}

/** The strokes of each digit on a seven-segment display, since no font can be counted on. */
const DIGITS = [
  'M0 0H12V24H0Z',
  'M8 0V24',
  'M0 0H12V12H0V24H12',
  'M0 0H12V24H0M2 12H12',
  'M0 0V12H12M12 0V24',
  'M12 0H0V12H12V24H0',
  'M12 0H0V24H12V12H0',
  'M0 0H12V24',
  'M0 0H12V24H0ZM0 12H12',
  'M12 12H0V0H12V24H0',
]

/** A number from 0 to 1 that depends only on its arguments, so every run draws the same pictures. */
function chance(...seed: Array<string | number>): number {
  return hash('sha256', seed.join(), 'buffer').readUInt16BE() / 0x10000
}

async function draw(width: number, height: number, shapes: string, format: 'jpeg' | 'png'): Promise<Reply> {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${shapes}</svg>`
  const options = format === 'jpeg' ? { quality: 95, chromaSubsampling: '4:4:4' } : {}
  const body = await sharp(Buffer.from(svg)).toFormat(format, options).toBuffer()
  return { headers: { 'content-type': `image/${format}`, 'cache-control': 'max-age=86400' }, body }
}

/** Hills over water, 960 by 600. */
export function landscape(seed: number): Promise<Reply> {
  const [sky, horizon, sun, far, near] = PALETTES[seed % PALETTES.length] ?? PALETTES[0]
  const ridges = [0, 1, 2, 3].map((ridge) => {
    const wave = (x: number, length: number): number => Math.sin(x / length + 7 * chance(seed, ridge, length))
    const points = Array.from({ length: 121 }, (_, step) => {
      const x = step * 8
      const rise = (1 - ridge / 5) * (55 * wave(x, 170) + 26 * wave(x, 67) + 7 * wave(x, 23))
      return `${x},${Math.min(440, 240 + ridge * 52 + rise).toFixed(1)}`
    })
    const outline = `points="0,440 ${points.join(' ')} 960,440"`
    return `<polygon ${outline} fill="${far}"/><polygon ${outline} fill="${near}" opacity="${ridge / 3.4}"/>`
  })
  const land = `<rect width="960" height="440" fill="url(#sky)"/>
    <circle cx="${160 + 640 * chance(seed, 'sun')}" cy="130" r="48" fill="${sun}"/>${ridges.join('')}`
  const ripples = Array.from({ length: 40 }, (_, ripple) => {
    const [x, y] = [960 * chance(seed, ripple, 'x'), 448 + 150 * chance(seed, ripple, 'y')]
    return `<rect x="${x}" y="${y}" width="${(y - 420) / 2}" height="2" fill="${sun}" opacity=".3"/>`
  })
  const shapes = `<linearGradient id="sky" x2="0" y2="1">
      <stop stop-color="${sky}"/><stop offset=".7" stop-color="${horizon}"/></linearGradient>
    ${land}<g transform="matrix(1 0 0 -.5 0 660)">${land}</g>
    <rect y="440" width="960" height="160" fill="${sky}" opacity=".5"/>${ripples.join('')}
    <path transform="translate(${120 + 700 * chance(seed, 'boat')} 520)" fill="${near}"
      d="M-46 0h92l-16 15h-62zM0-78v72h36zM-6-62v56h-26z"/>`
  return draw(960, 600, shapes, 'jpeg')
}

/** A product on a plain ground, 600 by 600. */
export function productPicture(shape: Shape, seed: number): Promise<Reply> {
  const hue = (seed * 47) % 360
  const shapes = `<rect width="600" height="600" fill="hsl(${hue},35%,93%)"/>
    <ellipse cx="300" cy="490" rx="170" ry="16" opacity=".12"/><g fill="hsl(${hue},55%,50%)">${SHAPES[shape]}</g>`
  return draw(600, 600, shapes, 'jpeg')
}

export function pictureOfCode(code: string): Promise<Reply> {
  const digits = [...code].map((digit, place) => {
    const slant = 24 * chance(code, place) - 12
    return `<path d="${DIGITS[Number(digit)]}" transform="translate(${14 + place * 24} 8) rotate(${slant} 6 12)"/>`
  })
  const shapes = `<rect width="112" height="40" fill="#eef3e6"/><path d="M0 30Q40 0 112 24" fill="none" stroke="#9b8"/>
    <g fill="none" stroke="#245" stroke-width="3" stroke-linejoin="round">${digits.join('')}</g>`
  return draw(112, 40, shapes, 'png')
}

/** A line chart of values from 0 to 1, 960 by 360, with `columns` bands behind it. */
export function curvePicture(values: number[], columns: number): Promise<Reply> {
  const points = values
    .map((value, step) => `${(960 * step) / (values.length - 1)},${340 - 320 * value}`)
    .join(' ')
  const bands = Array.from({ length: columns }, (_, column) =>
    column % 2
      ? `<rect x="${(960 * column) / columns}" width="${960 / columns}" height="360" fill="#eef2f4"/>`
      : '',
  )
  const shapes = `<rect width="960" height="360" fill="#fbfcfc"/>${bands.join('')}
    <polygon points="0,360 ${points} 960,360" fill="#2f7ca3" opacity=".2"/>
    <polyline points="${points}" fill="none" stroke="#1d5f82" stroke-width="3" stroke-linejoin="round"/>`
  return draw(960, 360, shapes, 'png')
}
