import { type Element, textOf } from '../parse/tree.ts'

const BUY_NAME =
  /add[-_ ]?(?:to|2)[-_ ]?(?:cart|basket|bag|trolley)|(?:cart|basket)[-_/]?add|add[-_]?cart|buy[-_ ]?(?:now|button|btn)|(?:btn|button)[-_]?(?:buy|cart(?![-_]?(?:icon|toggle)))/i
const BUY_WORDS =
  /add to (?:my |shopping )?(?:cart|basket|bag|trolley)|^buy(?: it)?(?: now)?$|in den (?:warenkorb|einkaufswagen)|kaufen$|au panier|^acheter|a la cesta|al carr(?:it|ell)?o|ao carrinho|^comprar|^acquista|in (?:de )?winkel|do ko[sš]z?[yí]k|[uv] košaric|^k[uú]pi|^koupit|i (?:varu|handle|indkøbs)?(?:korg|kurv)|sepete ekle|[iî]n co[sș]$|kosárba|в корзину|купить|купити|加入[购購]物[车車]|放入[购購]物[车車]|(?:立即|直接|我要)[购購][买買]|カートに(?:入れる|追加)|장바구니 ?담기|구매하기|vào giỏ/i
const MAX_LABEL_CHARS = 200

/** Whether a button or link puts something in a basket, by its name or its words. */
export function isBuyControl(control: Element): boolean {
  if (control.chars > MAX_LABEL_CHARS) return false
  for (const { name, value } of control.attributes) {
    if (name !== 'href' && BUY_NAME.test(value)) return true
    if ((name === 'value' || name === 'title' || name === 'alt') && BUY_WORDS.test(value)) return true
  }
  return control.chars > 0 && BUY_WORDS.test(textOf(control).trim())
}
