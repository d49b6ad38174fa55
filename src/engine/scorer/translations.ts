/** The labelled pages are mostly English, so words of a page's furniture in other languages take their English word's weight. */
export const TRANSLATIONS: Record<string, string> = {
  copyright: '版权 版權 作权 作権 转载 轉載 転載 免责 侵权 저작 urheberrecht',
  reserved: 'vorbehalten réservés reservados riservati защищены',
  related: '相关 相關 関連 관련 延伸 ähnliche similaires relacionados relacionadas correlati похожие',
  comments: '评论 評論 留言 跟帖 댓글 kommentare commentaires comentarios comentários commenti комментарии',
  share: '分享 공유 teilen partager compartir compartilhar condividi поделиться',
  subscribe: '订阅 訂閱 扫码 구독 abonnieren abonner suscríbete iscriviti подписаться',
  login: '登录 登入 注册 註冊 anmelden connexion войти',
  advertisement: '广告 廣告 広告 광고 anzeige werbung publicité publicidad publicidade pubblicità реклама',
  privacy: '隐私 隱私 datenschutz confidentialité privacidad privacidade конфиденциальности',
  previous: '上一 前一 이전 vorheriger précédent предыдущая',
  posted: '来源 來源 责编 任编 veröffentlicht publié publicado pubblicato опубликовано',
  tags: '标签 標籤 태그 schlagwörter étiquettes etiquetas теги',
}
