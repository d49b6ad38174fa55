/** Reads people's names out of a byline. */

const MAX_NAME_CHARS = 150
/** Addresses, identifiers, a template's own variables, lists of keywords and sentences. */
const NOT_A_NAME =
  /^[^\p{L}]|^.$|^\p{sc=Han}{13}|^https?:|^www\.|[@!{}。，]|\d{4}|^\w+(?:\.\w+){2}|(?:,[^,]*){7}|^(?:admin|administrator|super user)$/iu

const WORD = "\\p{Lu}[\\p{L}\\p{M}.'’-]*(?![\\p{L}\\p{M}:]|\\.? \\d\\d?(?:st|nd|rd|th)?,? \\d{4})"
const PARTICLE = '(?:(?:v[ao]n|de[lnr]?|d[aiou]s?|l[ae]|zu|te[nr]|bin|al|el) ){0,2}'
const PERSON = `${WORD}(?: ${PARTICLE}${WORD}){0,4}`
const FULL_NAME = `${WORD}(?: ${PARTICLE}${WORD}){1,4}`
const PEOPLE = new RegExp(`^${PERSON}(?:(?: ?, | (?:and|und|et|y|e|en|&|/) )${FULL_NAME}){0,6}`, 'u')
/** A user's name, or one in a script that has no capitals. It must stand alone, as any word looks like one. */
const HANDLE =
  /^\p{L}[\p{L}\p{M}\d._-]{1,24}(?=$| ?[|·•,(]| (?:on|am|le|at|in|[–—-]|\d))|^\p{Lo}[\p{Lo}\p{M}·]{1,12}/u

const VERB =
  '(?:[Ww]ritten|[Pp]osted|[Pp]ublished|[Ss]ubmitted|[Ss]tory|[Ww]ords|[Tt]ext|[Rr]eporting|[Gg]eschrieben|[Vv]erfasst|[Vv]eröffentlicht|[Ee]rstellt|[Ee]ingetragen|[Gg]epostet|(?:[Ee]in |Blog[ -])?(?:Artikel|Blogbeitrag|Beitrag|Gastbeitrag|Kommentar|Interview)|[Pp]ublié|[Pp]osté|[Éé]crit|[Rr]édigé|[Ee]scrito|[Pp]ublicado|[Ss]critto)'
const BY = '(?:[Bb]y|BY|[Vv]o[nm]|VON|[Pp]ar|[Pp]or|POR|[Dd]oor|[Dd]i|[Aa]v|[Aa]f|[Pp]rzez)'
const LABEL =
  '(?:Authors?|AUTHORS?|Autor(?:in|en|a|e|\\(en\\))?|AUTOR|Auteure?|Verfasser(?:in)?|(?:Texte?|Tekst)(?: (?:&|und|and) \\p{L}+)?|Writer|Автор|Текст|Yazar|Penulis)'
const LEADS = [
  `(?:^|[|·•/–—] |\\d,? |Uhr,? )${BY}:? `,
  // "Posted on 3 May in News by"
  `(?:^|[|·•,] )${VERB}(?!\\p{L})(?:(?!\\. \\p{Lu}\\p{Ll}+ \\p{Ll}).){0,90}? ${BY}:? `,
  `(?:^|[\\s|(])${LABEL} ?: ?`,
  '(?:作者|记者|記者|撰文|著者|执笔)[:：/ ] ?|(?:^|[\\s(（])文[/／：|] ?',
]
const BYLINE = new RegExp(LEADS.join('|'), 'u')
const OWN_LABEL = new RegExp(`^(?:${BY}|${LABEL}):? `, 'u')
const SIGNATURE = /^(\p{L}+\p{Ll}[\p{Lu}\d_]\w*) \d\d?[./]\d\d?[./]\d{2,4},? \d\d?:\d\d/u
const SOURCE = /^\(?(?:Quellen?|Source|Fuente|Fonte|Bron|来源|來源) ?[:：] ?([^:|()]{2,40})\)?$/
/** Words that follow a name with no mark between, or that stand in a box about the author and are no name. */
const FURNITURE =
  /(?:^|,? )(?:About|Über|Follow|Share|Teilen|Updated?|Published|Posted|Written|Last|Aktualisiert|Veröffentlicht|Tagged|Comments?|Kommentare?|Read|View|More|Mehr|Alle?|Contact|Kontakt|E-?[Mm]ail|Twitter|Facebook|Log ?[Ii]n|Sign|My|Profile?|Authors?|Autor(?:in|en)?|By|Von|On|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Photos?|Fotos?|Bild|Image|Artikel|Articles?|Quelle|Source|Category|User ?name|Benutzername|Subscribe)(?![\p{L}-]).*/u

export const isName = (text: string | undefined): text is string =>
  !!text && text.length <= MAX_NAME_CHARS && !NOT_A_NAME.test(text)

/** The names after a word such as "by" or "Autor:". */
export function bylineIn(text: string): string | undefined {
  const lead = BYLINE.exec(text)
  if (lead === null) return undefined
  const rest = text.slice(lead.index + lead[0].length)
  // "By Monday the ferry was back" is a sentence.
  const names = namesAtStart(rest)
  return names && /^(?: \p{Ll}+){3}/u.test(rest.slice(names.length)) && !names.includes(' ')
    ? undefined
    : names
}

/** The names that a text starts with, where something else has told that it starts with one. */
export function namesAtStart(text: string): string | undefined {
  const rest = text.replace(OWN_LABEL, '').replace(FURNITURE, '')
  const [people = '', handle = ''] = [PEOPLE.exec(rest)?.[0], HANDLE.exec(rest)?.[0]]
  const names = people.length >= handle.length || /^\S+ \d\d?,? \d{4}/.test(rest) ? people : handle
  // A name is often there twice, once for wide screens and once for narrow ones.
  return names.replace(/^(.{6,}) \1$/, '$1').replace(/(?<=\p{L}{3})\.$/u, '') || undefined
}

/** The agency or desk that a line credits. */
export const sourceIn = (text: string): string | undefined => SOURCE.exec(text)?.[1]

/** The name in a line that holds only a user's name and a time of posting, as heads a post. */
export const signatureIn = (text: string): string | undefined => SIGNATURE.exec(text)?.[1]
