import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js'
import '@exodus/bytes/encoding.js'
import { expect, test } from 'vitest'
import { decodePage } from '../../../src/engine/parse/decode.ts'

const TEXTS = {
  gbk: '开往外岛的渡轮在夏季每天两班，秋天以后只在赶集的日子开航。没有赶上早班船的旅客可以在港口办公室等候。',
  big5: '開往外島的渡輪在夏季每天兩班，秋天以後只在趕集的日子開航。沒有趕上早班船的旅客可以在港口辦公室等候。',
  shift_jis:
    '離島へのフェリーは夏のあいだ一日に二便あります。朝の便に乗り遅れた方は港の事務所でお待ちください。',
  'euc-jp':
    '離島へのフェリーは夏のあいだ一日に二便あります。朝の便に乗り遅れた方は港の事務所でお待ちください。',
  'euc-kr':
    '바깥 섬으로 가는 배는 여름에 하루 두 번 다닙니다. 아침 배를 놓친 사람은 항구 사무실에서 기다릴 수 있습니다.',
  'windows-1251':
    'Паром на дальние острова летом ходит два раза в день. Тот, кто опоздал на утренний рейс, может подождать в конторе порта.',
  'koi8-r':
    'Паром на дальние острова летом ходит два раза в день. Тот, кто опоздал на утренний рейс, может подождать в конторе порта.',
  'windows-1256':
    'تذهب العبارة إلى الجزر البعيدة مرتين في اليوم في الصيف، ويمكن لمن فاتته رحلة الصباح أن ينتظر في مكتب الميناء.',
  'windows-1252': 'Le bac pour les îles part deux fois par jour en été – “c’est très cher”, 12 €.',
}

function encode(text, charset) {
  const escaped = percentEncodeAfterEncoding(charset, text, '%')
  return Buffer.from(
    escaped.replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    'latin1',
  )
}

test.each(Object.entries(TEXTS))(
  '%s is read when labelled, unlabelled, or labelled as UTF-8 or Latin-1',
  (charset, text) => {
    const bytes = encode(`<p>${text}</p>`, charset)
    for (const label of [
      `; charset=${charset}`,
      '',
      '; charset=utf-8',
      '; charset=iso-8859-1',
      '; charset=nonsense',
    ]) {
      expect(decodePage(bytes, `text/html${label}`).text, label).toBe(`<p>${text}</p>`)
    }
  },
)

test('UTF-8 is read as such whatever it is labelled', () => {
  for (const label of ['', '<meta charset=gbk>', '<meta charset=latin1>', '<meta charset=utf-16>']) {
    expect(decodePage(Buffer.from(label + TEXTS.gbk))).toEqual({ text: label + TEXTS.gbk, charset: 'utf-8' })
  }
  expect(decodePage(Buffer.from('café'), 'text/html; charset=iso-8859-1').text).toBe('café')
})

test('a byte order mark beats the header, and the header beats a meta', () => {
  expect(decodePage(Buffer.from('\ufeff<p>é', 'utf16le'), 'text/html; charset=gbk').text).toBe('<p>é')
  expect(decodePage(Buffer.from('<meta charset=koi8-r>'), 'text/html; charset="Big5"').charset).toBe('big5')
})

test('a meta is obeyed past the first kilobyte, but not in a comment or a value', () => {
  const head = `<!-- <meta charset=big5> ${'-'.repeat(2000)} --><p title="<meta charset=gbk>">`
  expect(
    decodePage(Buffer.from(`${head}<meta http-equiv=content-type content="text/html;charset=koi8-r">`))
      .charset,
  ).toBe('koi8-r')
})

test('one broken byte does not spoil a UTF-8 page', () => {
  const bytes = Buffer.concat([Buffer.from(TEXTS.gbk), Buffer.from([0xe4])])
  expect(decodePage(bytes).text).toBe(`${TEXTS.gbk}\ufffd`)
})
