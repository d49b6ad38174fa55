const ENGLISH = {
  home: 'Home',
  top: 'Top',
  more: 'More',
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
  more: '更多',
  original: '电脑版',
  previous: '上一页',
  next: '下一页',
  nextPage: '下一页',
  stale: '暂时无法连接网站，这是之前保存的内容。',
  changed: '页面已更新，以下是新页面的开头。',
}

/** The labels that the engine gives to parts that have no heading of their own. */
const CHINESE_LABELS = new Map(
  Object.entries({
    Menu: '导航',
    'More links': '更多链接',
    'Also on this page': '本页其他内容',
    'About this site': '关于本站',
    Comments: '评论',
    'Write a comment': '发表评论',
    'Log in': '登录',
    Search: '搜索',
    Subscribe: '订阅',
    Form: '表单',
    Forms: '表单',
  }),
)

export function wordsFor(language: string): Words {
  return isChinese(language) ? CHINESE : ENGLISH
}

/** A count or a button's name after the label stays, as in `Comments (4)` and `Form: Send`. */
export function translateLabel(label: string, language: string): string {
  if (!isChinese(language)) return label
  return label.replace(/^[A-Za-z ]+?(?= \(|:|$)/, (name) => CHINESE_LABELS.get(name) ?? name)
}

function isChinese(language: string): boolean {
  return /^zh\b/i.test(language)
}
