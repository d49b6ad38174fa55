import { withoutAccents } from './words.ts'

/** Each word, and then its forms that no ending gives. Those that are also other words, such as "left", are not here. */
const IRREGULAR = `child children, man men, woman women, foot feet, tooth teeth, goose geese, mouse mice, louse lice,
  ox oxen, knife knives, wife wives, wolf wolves, half halves, calf calves, shelf shelves, loaf loaves, thief thieves,
  index indices, matrix matrices, vertex vertices, criterion criteria, bacterium bacteria, fungus fungi, gas gases,
  analysis analyses, crisis crises, diagnosis diagnoses, hypothesis hypotheses, parenthesis parentheses,
  begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen,
  come came, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, feed fed, fight fought,
  fly flies flew flown, forget forgot forgotten, freeze froze frozen, give gave given, go goes went gone, grow grew grown,
  hide hid hidden, hold held, keep kept, know knew known, lose lost, make made, pay paid, run ran, say said, see seen,
  sell sold, send sent, sing sang sung, sleep slept, speak spoke spoken, stand stood, steal stole stolen,
  swim swam swum, take took taken, teach taught, tell told, throw threw thrown, wear wore worn, write wrote written`

const BASE_FORMS = new Map(
  IRREGULAR.split(/,\s+/).flatMap((line) => {
    const [base, ...forms] = line.split(' ') as [string, ...string[]]
    return forms.map((form) => [form, base] as const)
  }),
)

export function regularForm(englishWord: string): string {
  return BASE_FORMS.get(englishWord) ?? englishWord
}

/**
 * Larkey's light stemming: "and", the article and the common endings go. The package's own stemmer gives a noun
 * different stems with and without its article.
 */
export function arabicStem(word: string): string {
  let stem = withoutAccents(word)
    .replace(/^و(?=...)/, '')
    .replace(/^(?:[بكف]?ال|لل)(?=..)/, '')
  for (const ending of ['ها', 'ان', 'ات', 'ون', 'ين', 'يه', 'ه', 'ي'])
    if (stem.endsWith(ending) && stem.length >= ending.length + 2) stem = stem.slice(0, -ending.length)
  return stem
}
