/** The three forms of RFC 9110 section 5.6.7. `Date.parse` alone takes far more, `0` and `2050` among it. */
const IMF_DATE = /^[a-z]{3}, \d\d [a-z]{3} \d{4} \d\d:\d\d:\d\d GMT$/i
const RFC_850_DATE = /^[a-z]{6,9}, (\d\d)-([a-z]{3})-(\d\d) (\d\d:\d\d:\d\d GMT)$/i
const ASCTIME_DATE = /^[a-z]{3} [a-z]{3} [ \d]\d \d\d:\d\d:\d\d \d{4}$/i

/** In Unix milliseconds. Gives nothing for text that is no HTTP date. */
export function parseHttpDate(text = ''): number | undefined {
  let time = Number.NaN
  const [, day, month, year, clock] = RFC_850_DATE.exec(text) ?? []
  if (year) time = Date.parse(`${day} ${month} ${Number(year) < 70 ? 20 : 19}${year} ${clock}`)
  else if (IMF_DATE.test(text)) time = Date.parse(text)
  else if (ASCTIME_DATE.test(text)) time = Date.parse(`${text} GMT`)
  return Number.isNaN(time) ? undefined : time
}
