const ENGLISH = {
  home: 'Home',
  top: 'Top',
  original: 'Desktop site',
  previous: 'Previous',
  next: 'Next',
  nextPage: 'Next page',
  stale: 'The site cannot be reached just now. This is a saved copy.',
  changed: 'The page has changed. This is the start of the new one.',
}

/** The few words that the default layout adds to a page. */
export type Words = typeof ENGLISH

const CHINESE: Words = {
  home: '首页',
  top: '顶部',
  original: '电脑版',
  previous: '上一页',
  next: '下一页',
  nextPage: '下一页',
  stale: '暂时无法连接网站，这是之前保存的内容。',
  changed: '页面已更新，以下是新页面的开头。',
}

export function wordsFor(language: string): Words {
  return /^zh\b/i.test(language) ? CHINESE : ENGLISH
}
