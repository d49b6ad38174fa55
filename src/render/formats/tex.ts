import { type BlockElement, type BlockNode, textIn } from '../../model/block/block-tree.ts'

const pairs = (text: string): Map<string, string> =>
  new Map(
    text
      .trim()
      .split(/\s+/)
      .map((pair) => [pair.charAt(0), pair.slice(1)]),
  )

/** Signs that TeX reads as commands, and those whose Unicode form it would set wrongly or not at all. */
const SYMBOLS = pairs(String.raw`
  \\backslash {\{ }\} $\$ %\% #\# &\& _\_ ^\wedge ~\sim <\lt >\gt −- ′' ∣\mid ‖\| ∗* ⋅\cdot ·\cdot ×\times ÷\div ±\pm
  ≤\le ≥\ge ≠\ne ≈\approx ≡\equiv ∼\sim ∝\propto ∞\infty ∂\partial ∇\nabla ∑\sum ∏\prod ∫\int ∮\oint ∘\circ
  ∈\in ∉\notin ⊂\subset ⊆\subseteq ∪\cup ∩\cap ∅\emptyset ∀\forall ∃\exists ¬\neg ∧\wedge ∨\vee ⊗\otimes ⊕\oplus
  →\to ←\leftarrow ↦\mapsto ⇒\Rightarrow ⇔\Leftrightarrow …\ldots ⋯\cdots ⟨\langle ⟩\rangle
  α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi
  π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
  Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega`)

const ACCENTS = pairs(
  String.raw`^\hat ˆ\hat ¯\overline ‾\overline ―\overline ~\tilde ˜\tilde →\vec ${'\u20d7'}\vec ˙\dot ¨\ddot ⏞\overbrace`,
)
const UNDER_ACCENTS = pairs(String.raw`_\underline ¯\underline ⏟\underbrace`)

const FONTS = new Map([
  ['bold', '\\mathbf'],
  ['double-struck', '\\mathbb'],
  ['script', '\\mathcal'],
  ['fraktur', '\\mathfrak'],
])

const FUNCTION =
  /^(?:(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|cot|sec|csc|log|ln|exp|lim|min|max|sup|inf|det|gcd)$/
const TAKES_LIMITS = /^\\(?:sum|prod|int|oint|lim|min|max|sup|inf|overbrace|underbrace)\b/

/** Writes presentation MathML as TeX, on one line. */
export function texOf(math: BlockElement): string {
  return convert(math)
    .replace(/\s+/g, ' ')
    .replace(/(?<!\\) (?![a-z])/gi, '')
    .trim()
}

const SAFE_SIGNS: Record<string, string> = {
  $: '\\char36 ',
  '\\$': '\\char36 ',
  '<': '\\lt ',
  '\\<': '\\lt ',
  '`': "'",
  '\\`': "'",
  '\\|': '\\Vert ',
  '\\\\': '\\\\ ',
  ']': '] ',
  '\\': '',
}

/** A viewer without maths reads TeX as Markdown, so it must hold no tag, link or code span, and no dollar. */
export function safeTex(tex: string): string {
  return tex
    .replace(/\\.?|[$<`]|\](?=[(:])/gs, (sign) => SAFE_SIGNS[sign] ?? sign)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\\$/, '\\ ')
}

function convert(node: BlockNode): string {
  if (typeof node === 'string') return symbolsOf(node.trim())
  const { tag, attributes, children } = node
  if (tag === 'mi' || tag === 'mo' || tag === 'mn')
    return tokenOf(textIn(node).trim(), tag, attributes.mathvariant)
  if (tag === 'mtext' || tag === 'ms') return textOf(textIn(node))
  const operands = children.filter((child) => typeof child !== 'string' || child.trim() !== '')
  const parts = operands.map(convert)
  const [first = '', second = '', third = ''] = parts
  // A script needs one thing to hang on.
  const base = /^(?:[^\\]|\\[a-z]+ |\d+|[^_^]*[)\]])$/i.test(first) ? first : `{${first}}`
  switch (tag) {
    case 'mfrac':
      return /^0[a-z]*$/.test(attributes.linethickness ?? '')
        ? `{${first}\\atop ${second}}`
        : `\\frac{${first}}{${second}}`
    case 'msqrt':
      return `\\sqrt{${parts.join('')}}`
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`
    case 'msub':
      return `${base}_{${second}}`
    case 'msup':
      return /^'+$/.test(second) ? base + second : `${base}^{${second}}`
    case 'msubsup':
    case 'munderover':
      return `${base}_{${second}}^{${third}}`
    case 'mover':
    case 'munder': {
      const isOver = tag === 'mover'
      const sign = second.length > 16 ? '' : textIn(operands[1] ?? '').trim()
      const accent = (isOver ? ACCENTS : UNDER_ACCENTS).get(sign)
      if (accent !== undefined) return `${accent}{${first}}`
      if (TAKES_LIMITS.test(first)) return `${first}${isOver ? '^' : '_'}{${second}}`
      return `\\${isOver ? 'over' : 'under'}set{${second}}{${first}}`
    }
    case 'mmultiscripts': {
      const split = operands.findIndex((child) => typeof child !== 'string' && child.tag === 'mprescripts')
      const before = split === -1 ? [] : parts.slice(split + 1)
      return scriptsOf(before) + base + scriptsOf(parts.slice(1, split === -1 ? undefined : split))
    }
    case 'mtable':
      return `\\begin{matrix}${parts.join('\\\\')}\\end{matrix}`
    case 'mtr':
      return parts.join('&')
    case 'mspace':
      return '\\,'
    case 'mphantom':
      return `\\phantom{${parts.join('')}}`
    default:
      return stretchBrackets(parts)
  }
}

/** In MathML, brackets at the ends of a row grow with what they hold. TeX must be told. */
function stretchBrackets(parts: string[]): string {
  const isBracket = (part: string): boolean => /^(?:[()[\]|]|\\[{}|])$/.test(part)
  const [open = '', close = ''] = [parts[0], parts.at(-1)]
  const inner = parts.slice(1, -1)
  const isEnclosed = isBracket(open) && isBracket(close) && !inner.some(isBracket)
  const isTall = isEnclosed && inner.some((part) => /\\(?:frac|begin|atop|sum|prod|int)\b/.test(part))
  return isTall ? `\\left${open}${inner.join('')}\\right${close}` : parts.join('')
}

/** Subscripts and superscripts in turn. */
function scriptsOf(parts: string[]): string {
  return parts.map((part, index) => `${index % 2 === 0 ? '{}_' : '^'}{${part}}`).join('')
}

function tokenOf(text: string, tag: string, variant = ''): string {
  if (FUNCTION.test(text)) return `\\${text} `
  const font = FONTS.get(variant) ?? (tag !== 'mn' && /^[a-z]{2,}$/i.test(text) ? '\\mathrm' : undefined)
  return font === undefined ? symbolsOf(text) : `${font}{${symbolsOf(text)}}`
}

function symbolsOf(text: string): string {
  // U+2061 to U+2064 are invisible operators, such as "times".
  return Array.from(text.replace(/[\u2061-\u2064`]/g, ''), commandOf).join('')
}

function commandOf(sign: string): string {
  const command = SYMBOLS.get(sign)
  return command === undefined ? sign : /[a-z]$/.test(command) ? `${command} ` : command
}

/** Signs that TeX would obey are set outside the `\text`. A tie keeps each space. */
function textOf(text: string): string {
  return text.replace(/[\\{}$%#&_^~<>`]|[^\\{}$%#&_^~<>`]+/g, (run) =>
    /^[\\{}$%#&_^~<>`]/.test(run) ? symbolsOf(run) : `\\text{${run.replace(/\s+(?![a-z])/gi, '~')}}`,
  )
}
