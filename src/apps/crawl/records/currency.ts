/** What is known of a shop, for signs that several currencies share. */
export interface ShopHints {
  /** The ISO 4217 code that the job gives. */
  currency?: string | undefined
  /** The page's BCP 47 tag. */
  language?: string | undefined
  host?: string | undefined
}

interface SharedSign {
  usual?: string
  /** By region, language or top-level domain, in lower case. */
  local: Record<string, string>
}

const pairs = (text: string): Record<string, string> =>
  Object.fromEntries(text.split(' ').map((pair) => pair.split('=')))

const YUAN: SharedSign = { usual: 'CNY', local: pairs('tw=TWD hk=HKD') }
const KRONA: SharedSign = { local: pairs('se=SEK sv=SEK no=NOK nb=NOK nn=NOK dk=DKK da=DKK is=ISK') }

const SHARED_SIGNS: Record<string, SharedSign> = {
  '¥': { usual: 'CNY', local: pairs('jp=JPY ja=JPY') },
  元: YUAN,
  圆: YUAN,
  块: YUAN,
  $: {
    usual: 'USD',
    local: pairs('ca=CAD au=AUD nz=NZD sg=SGD hk=HKD tw=TWD mx=MXN ar=ARS cl=CLP'),
  },
  kr: KRONA,
  Rs: { usual: 'INR', local: pairs('pk=PKR lk=LKR np=NPR') },
}

const OWN_SIGNS = pairs(
  '€=EUR £=GBP ₹=INR ₩=KRW ₽=RUB ₺=TRY ₫=VND ₱=PHP ฿=THB ₪=ILS ₴=UAH ₦=NGN ₸=KZT ' +
    'US$=USD HK$=HKD NT$=TWD R$=BRL A$=AUD AU$=AUD C$=CAD CA$=CAD NZ$=NZD S$=SGD MX$=MXN CN¥=CNY JP¥=JPY ' +
    'RMB=CNY 人民币=CNY 人民幣=CNY 円=JPY 日元=JPY 美元=USD 美金=USD 欧元=EUR 歐元=EUR 英镑=GBP 港币=HKD 港幣=HKD ' +
    '港元=HKD 新台币=TWD 新台幣=TWD 원=KRW руб=RUB грн=UAH zł=PLN Kč=CZK Ft=HUF lei=RON TL=TRY Rp=IDR RM=MYR ' +
    'KD=KWD د.ك=KWD BD=BHD د.ب=BHD ر.ع=OMR JD=JOD DT=TND د.ت=TND đ=VND บาท=THB Euro=EUR euro=EUR euros=EUR ' +
    'Kn=HRK kn=HRK лв=BGN дин=RSD din=RSD ден=MKD Lei=RON ₾=GEL ₼=AZN ֏=AMD ৳=BDT Tk=BDT KSh=KES Ksh=KES ر.س=SAR د.إ=AED ر.ق=QAR ج.م=EGP',
)

const CODES = new Set(Intl.supportedValuesOf('currency'))

/** Codes that are also words on a shop's page: "TOP 10", "ALL 3", "2 CUP". */
const WORDS = new Set(['ALL', 'TOP', 'CUP', 'PEN', 'GEL', 'MOP', 'SOS', 'BOB', 'AMD', 'BAM', 'MAD'])

/** A pattern for any sign or code. Those in letters must stand apart from other letters. */
export const SIGN_PATTERN = [...Object.keys(OWN_SIGNS), ...Object.keys(SHARED_SIGNS)]
  .sort((a, b) => b.length - a.length)
  .map((sign) => sign.replace(/[$.]/g, '\\$&'))
  .concat('[A-Z]{3}')
  .map((sign) => {
    const letter = '[A-Za-zÀ-žа-я]'
    const before = new RegExp(`^(?:${letter}|\\[)`).test(sign) ? `(?<!${letter})` : ''
    const after = new RegExp(`(?:${letter}|\\})$`).test(sign) ? `(?!${letter})` : ''
    return before + sign + after
  })
  .join('|')

export function isCurrencyCode(text: string): boolean {
  return CODES.has(text)
}

export function isSign(text: string): boolean {
  return (
    Object.hasOwn(OWN_SIGNS, text) ||
    Object.hasOwn(SHARED_SIGNS, text) ||
    (CODES.has(text) && !WORDS.has(text))
  )
}

/** The currency that a sign or code stands for in this shop, where that can be told. */
export function currencyOf(sign: string | undefined, hints: ShopHints): string | undefined {
  if (sign === undefined) return hints.currency
  if (CODES.has(sign)) return sign
  if (Object.hasOwn(OWN_SIGNS, sign)) return OWN_SIGNS[sign]
  if (!Object.hasOwn(SHARED_SIGNS, sign)) return hints.currency
  const { usual, local } = SHARED_SIGNS[sign] as SharedSign
  if (hints.currency !== undefined && mayUse(sign, hints.currency)) return hints.currency
  const places = [
    hints.host?.split('.').at(-1),
    ...(hints.language?.toLowerCase().split('-').reverse() ?? []),
  ]
  const place = places.find((name) => name !== undefined && Object.hasOwn(local, name))
  return place === undefined ? usual : local[place]
}

/** A shop that sells in euros and writes "$5" does not mean five euros. */
function mayUse(sign: string, currency: string): boolean {
  const { usual, local } = SHARED_SIGNS[sign] as SharedSign
  if (currency === usual || Object.values(local).includes(currency)) return true
  const format = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' })
  return format.formatToParts(1).some(({ type, value }) => type === 'currency' && value === sign)
}
