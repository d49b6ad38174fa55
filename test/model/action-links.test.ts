import { expect, test } from 'vitest'
import { isAction, mayBeAction } from '../../src/model/action-links.ts'

const verdictsOn = (path: string) => [isAction, mayBeAction].map((judge) => judge(`http://a.test${path}`))

test.each([
  '/confirm_email/7',
  '/confirm-email/7',
  '/abmelden',
  '/delete_post.php?id=3',
  '/deletePost?id=3',
  '/post/3/doDelete',
  '/delete-post-3',
  '/user/sign-out',
  '/Account/LogOff',
  '/newsletter/unsubscribe-me',
  '/cancel_order/12',
  '/item?id=7&action=remove',
  '/index.php?r=post/delete',
  '/?add-to-cart=12',
  '/post/3/vote?up=1',
  '/post?_wpnonce=ab12',
  '/d%C3%A9connexion',
  '/beitrag/l%C3%B6schen/3',
  '/%D0%B2%D1%8B%D0%B9%D1%82%D0%B8',
])('%s is neither crawled nor prefetched', (path) => {
  expect(verdictsOn(path)).toEqual([true, true])
})

test.each([
  '/download/',
  '/login',
  '/c/buy/cameras/24049',
  '/news/vote-count',
  '/shop/french-flag-12',
  '/docs/Element/remove',
  '/sql-delete.html',
  '/search?q=delete',
  '/index.php?action=view&id=3',
  '/list?pageToken=ab12',
])('%s is crawled, but not prefetched', (path) => {
  expect(verdictsOn(path)).toEqual([false, true])
})

test.each([
  '/news/2026/how-to-delete-a-file',
  '/delhi',
  '/models/likely',
  '/item?id=7',
  '/news/12.do?id=3',
  '/100%',
])('%s is an ordinary link', (path) => {
  expect(verdictsOn(path)).toEqual([false, false])
})
