import type { Weights } from './scorer.ts'

/**
 * Written by bench/training/train.ts. Learned from the labels of:
 * - web-content-extraction-benchmark (dev split), Murrough Foley, CC BY 4.0
 * - article-extraction-benchmark, Scrapinghub, MIT
 * - Chinese-Web-Content-Extraction-Dataset, Elwin, MIT
 * - the CleanEval 2007 final set
 */
export const WEIGHTS: Weights = {
  names: `
footer:-4.1 related:-3.3 aside:-2.8 author:-2.4 figcaption:-2.2 popup:-2 complementary:-2 modal:-1.9
dialog:-1.9 legal:-1.9 disclaimer:-1.8 bar:-1.8 header:-1.8 pre:-1.8 cookie:-1.7 social:-1.6 footnotes:-1.6
bio:-1.6 sidebar:-1.6 byline:-1.5 nav:-1.5 bottom:-1.5 signature:-1.5 copyright:-1.5 reviews:-1.5
banner:-1.4 caption:-1.4 breadcrumbs:-1.4 foot:-1.3 notice:-1.3 overlay:-1.3 signup:-1.3 alert:-1.3
links:-1.3 navigation:-1.3 recommended:-1.3 contentinfo:-1.3 popular:-1.3 language:-1.2 hidden:-1.2
privacy:-1.2 contact:-1.2 ib:-1.2 below:-1.2 breadcrumb:-1.2 hide:-1.2 menu:-1.1 trending:-1.1 comment:-1.1
gf:-1.1 actions:-1.1 latest:-1.1 code:-1.1 popover:-1.1 hb:-1.1 review:-1.1 figure:-1.1 button:-1.1
experiencefragment:-1 recent:-1 buttons:-1 pairs:-1 newsletter:-1 faqs:-1 form:-1 alt:-1 er:-1 share:-1
posts:-1 print:-1 plus:-1 clamp:-1 tool:-0.9 consent:-0.9 policy:-0.9 floating:-0.9 questions:-0.9 dn:-0.9
right:-0.9 textwidget:-0.9 other:-0.9 sr:-0.9 ref:-0.9 tags:-0.9 most:-0.9 rounded:-0.9 next:-0.9 even:-0.9
mini:-0.9 comments:-0.9 black:-0.9 sources:-0.9 views:-0.9 rel:-0.9 terms:-0.9 ht:-0.9 lang:-0.9 pa:-0.9
submenu:-0.9 live:-0.9 archive:-0.9 offset:-0.9 bu:-0.9 graphic:-0.9 line:-0.9 dp:-0.9 sections:-0.8
rss:-0.8 scroller:-0.8 info:-0.8 regular:-0.8 subscription:-0.8 serif:-0.8 footnote:-0.8 uq:-0.8 subnav:-0.8
select:-0.8 colors:-0.8 inside:-0.8 shipping:-0.8 focusable:-0.8 after:-0.8 tagline:-0.8 inline:-0.8
filter:-0.8 sans:-0.8 depth:-0.8 you:-0.8 da:-0.8 subscribe:-0.8 access:-0.8 ac:-0.8 podcast:-0.8
navbar:-0.8 se:-0.8 email:-0.8 auto:-0.8 pd:-0.8 eb:-0.8 dropdown:-0.8 issue:-0.8 noscript:-0.8 divider:-0.8
end:-0.8 photo:-0.8 application:-0.8 cart:-0.8 cr:-0.8 clear:-0.8 pattern:-0.8 meta:-0.8 show:-0.8 tip:-0.7
marketing:-0.7 image:-0.7 transform:-0.7 seo:-0.7 chat:-0.7 img:-0.7 copy:-0.7 rem:-0.7 st:-0.7 query:-0.7
gform:-0.7 slide:-0.7 gallery:-0.7 opposite:-0.7 extras:-0.7 ku:-0.7 lr:-0.7 attachment:-0.7 le:-0.7 bg:-0.7
hq:-0.7 wpcf:-0.7 model:-0.7 entries:-0.7 notices:-0.7 inset:-0.7 ep:-0.7 pages:-0.7 authors:-0.7 optin:-0.7
panels:-0.7 cta:-0.7 categories:-0.7 browser:-0.7 lc:-0.7 ok:-0.7 excerpt:-0.7 reader:-0.7 swiper:-0.7
languages:-0.7 head:-0.7 label:-0.7 rv:-0.7 buy:-0.7 partners:-0.7 promo:-0.7 unit:-0.6 table:-0.6 qo:-0.6
citation:-0.6 banners:-0.6 qc:-0.6 aligncenter:-0.6 co:-0.6 scrollbar:-0.6 three:-0.6 listitem:-0.6 zy:-0.6
resources:-0.6 returns:-0.6 justified:-0.6 staff:-0.6 time:-0.6 toolbar:-0.6 loading:-0.6 gd:-0.6
screen:-0.6 mode:-0.6 qv:-0.6 clearfix:-0.6 alpha:-0.6 uy:-0.6 mp:-0.6 sw:-0.6 onetrust:-0.6 bbb:-0.6
bubble:-0.6 fc:-0.6 prev:-0.6 first:-0.6 network:-0.6 job:-0.6 fz:-0.6 rows:-0.6 tb:-0.6 float:-0.6
window:-0.6 rb:-0.6 learn:-0.6 target:-0.6 experience:-0.6 work:-0.6 leading:-0.6 jx:-0.6 cloud:-0.6
slider:-0.6 guest:-0.6 absolute:-0.5 load:-0.5 sdk:-0.5 pointer:-0.5 replies:-0.5 collections:-0.5 yg:-0.5
eg:-0.5 usa:-0.5 init:-0.5 jt:-0.5 final:-0.5 mt:-0.5 cg:-0.5 menubar:-0.5 always:-0.5 thread:-0.5
expanded:-0.5 theme:-0.5 references:-0.5 qf:-0.5 announcement:-0.5 project:-0.5 invisible:-0.5 on:-0.5
kw:-0.5 js:-0.5 life:-0.5 vertical:-0.5 jh:-0.5 bullets:-0.5 youtube:-0.5 wm:-0.5 megamenu:-0.5 light:-0.5
nitro:-0.5 hero:-0.5 rr:-0.5 offcanvas:-0.5 hj:-0.5 client:-0.5 owl:-0.5 carousel:-0.5 tablet:-0.5 av:-0.5
recirc:-0.5 jetpack:-0.5 animated:-0.5 bm:-0.5 ge:-0.5 instagram:-0.5 asset:-0.5 popmake:-0.5 gdpr:-0.5
posted:-0.5 premium:-0.5 slot:-0.5 italic:-0.5 low:-0.5 di:-0.5 btn:-0.5 vs:-0.5 facts:-0.5 whitespace:-0.5
media:-0.5 mobile:-0.5 square:-0.5 widgets:-0.5 english:-0.5 paper:-0.5 it:-0.5 iconic:-0.5 fix:-0.5
internal:-0.5 ot:-0.5 extended:-0.5 only:-0.5 third:-0.5 break:-0.5 date:-0.5 shopify:-0.5 click:-0.5
visually:-0.5 wa:-0.5 feedback:-0.5 not:-0.5 embed:-0.5 vv:-0.5 ce:-0.5 spec:-0.5 ka:-0.4 sv:-0.4 tx:-0.4
cae:-0.4 ribbon:-0.4 rail:-0.4 ts:-0.4 ey:-0.4 custom:-0.4 alignwide:-0.4 ar:-0.4 sustainability:-0.4
sd:-0.4 in:-0.4 suggested:-0.4 xw:-0.4 demo:-0.4 kq:-0.4 tooltip:-0.4 login:-0.4 promoted:-0.4 cookies:-0.4
rx:-0.4 title:-0.4 profile:-0.4 welcome:-0.4 hf:-0.4 bw:-0.4 ad:-0.4 blocks:-0.4 box:-0.4 flyout:-0.4
previous:-0.4 vg:-0.4 odd:-0.4 plan:-0.4 kj:-0.4 xr:-0.4 ui:-0.4 preference:-0.4 functional:-0.4 uf:-0.4
opt:-0.4 update:-0.4 tt:-0.4 ld:-0.4 selector:-0.4 statistics:-0.4 for:-0.4 headline:-0.4 jz:-0.4 icons:-0.4
law:-0.4 count:-0.4 configuration:-0.4 unified:-0.4 sharing:-0.4 report:-0.4 link:-0.4 nocontent:-0.4
fixed:-0.4 ov:-0.4 zp:-0.4 widget:-0.4 offer:-0.4 plp:-0.4 user:-0.4 lines:-0.4 ak:-0.4 pos:-0.4
summary:-0.4 without:-0.4 bd:-0.4 group:-0.4 trust:-0.4 plans:-0.4 rz:-0.4 four:-0.4 bef:-0.4
transition:-0.4 cn:-0.4 side:-0.4 pp:-0.4 sort:-0.4 error:-0.4 rq:-0.4 analysis:-0.4 additional:-0.4
list:-0.4 affiliate:-0.4 gj:-0.4 minor:-0.4 stars:-0.4 ratings:-0.4 disabled:-0.4 masthead:-0.4
component:-0.4 checkbox:-0.4 dpd:-0.4 family:-0.4 dh:-0.4 ic:-0.4 stories:-0.4 fp:-0.4 brands:-0.4 gl:-0.4
string:-0.4 uw:-0.4 reduce:-0.4 ua:-0.4 btm:-0.4 sp:-0.4 well:-0.4 woocommerce:-0.4 register:-0.3 audio:-0.3
outside:-0.3 account:-0.3 store:-0.3 extra:-0.3 dek:-0.3 gradient:-0.3 sa:-0.3 external:-0.3 rg:-0.3
spacer:-0.3 xc:-0.3 service:-0.3 company:-0.3 lo:-0.3 area:-0.3 threads:-0.3 tw:-0.3 key:-0.3 aff:-0.3
white:-0.3 two:-0.3 presentation:-0.3 ya:-0.3 opacity:-0.3 jm:-0.3 close:-0.3 gy:-0.3 va:-0.3 install:-0.3
courses:-0.3 undefined:-0.3 contacts:-0.3 know:-0.3 more:-0.3 outlet:-0.3 address:-0.3 hv:-0.3 raw:-0.3
faq:-0.3 ly:-0.3 mainmenu:-0.3 cw:-0.3 rating:-0.3 delivery:-0.3 sg:-0.3 we:-0.3 core:-0.3 intelligence:-0.3
download:-0.3 pop:-0.3 fallback:-0.3 nw:-0.3 ast:-0.3 duration:-0.3 notes:-0.3 cite:-0.3 region:-0.3
offers:-0.3 back:-0.3 interactive:-0.3 ax:-0.3 expert:-0.3 tools:-0.3 star:-0.3 upper:-0.3 long:-0.3
likes:-0.3 teaser:-0.3 gfield:-0.3 timestamp:-0.3 flag:-0.3 groups:-0.3 promotion:-0.3 sponsored:-0.3
crumbs:-0.3 el:-0.3 lead:-0.3 radio:-0.3 cv:-0.3 menuitem:-0.3 or:-0.3 classes:-0.3 industry:-0.3
variant:-0.3 mk:-0.3 skin:-0.3 nm:-0.3 enable:-0.3 ga:-0.3 mz:-0.3 soft:-0.3 secondary:-0.3 software:-0.3
card:-0.3 blue:-0.3 success:-0.3 note:-0.3 from:-0.3 multi:-0.3 this:-0.3 toc:-0.3 qj:-0.3 news:-0.3
qvj:-0.3 models:-0.3 ub:-0.3 catalog:-0.3 yw:-0.3 tf:-0.3 input:-0.3 push:-0.3 context:-0.3 top:-0.3 vc:-0.3
nojs:-0.3 down:-0.3 quote:-0.3 cursor:-0.3 gw:-0.3 important:-0.3 updated:-0.3 vcard:-0.3 above:-0.3
choice:-0.3 de:-0.3 colophon:-0.3 ctas:-0.2 required:-0.2 partner:-0.2 middle:-0.2 dark:-0.2 help:-0.2
validate:-0.2 bb:-0.2 shortcode:-0.2 kx:-0.2 ek:-0.2 topics:-0.2 notranslate:-0.2 warning:-0.2 filters:-0.2
cb:-0.2 insight:-0.2 gn:-0.2 build:-0.2 py:-0.2 chrome:-0.2 google:-0.2 lv:-0.2 rewards:-0.2 bl:-0.2 xs:-0.2
ip:-0.2 call:-0.2 anon:-0.2 fancy:-0.2 pc:-0.2 quantity:-0.2 txt:-0.2 og:-0.2 expandable:-0.2 contains:-0.2
zone:-0.2 switch:-0.2 remote:-0.2 directory:-0.2 cfb:-0.2 respond:-0.2 cover:-0.2 one:-0.2 hover:-0.2
dynamic:-0.2 your:-0.2 nv:-0.2 payment:-0.2 results:-0.2 logo:-0.2 truncate:-0.2 sharedaddy:-0.2 ah:-0.2
badge:-0.2 smart:-0.2 fn:-0.2 preferences:-0.2 al:-0.2 compact:-0.2 learning:-0.2 com:-0.2 lq:-0.2
reply:-0.2 callout:-0.2 ln:-0.2 flat:-0.2 kp:-0.2 zi:-0.2 sell:-0.2 short:-0.2 states:-0.2 archives:-0.2
alternative:-0.2 portal:-0.2 topic:-0.2 loader:-0.2 pagination:-0.2 commentform:-0.2 km:-0.2 career:-0.2
dg:-0.2 attribution:-0.2 screenreader:-0.2 details:-0.2 statement:-0.2 tl:-0.2 ja:-0.2 transparent:-0.2
yn:-0.2 ss:-0.2 basis:-0.2 edd:-0.2 iab:-0.2 fb:-0.2 pager:-0.2 hot:-0.2 done:-0.2 cm:-0.2 hr:-0.2
apple:-0.2 block:-0.2 semibold:-0.2 portfolio:-0.2 bt:-0.2 uc:-0.2 blur:-0.2 taxonomy:-0.2 limit:-0.2
sf:-0.2 country:-0.2 ve:-0.2 tips:-0.2 counter:-0.2 good:-0.2 thumb:-0.2 be:-0.2 vi:-0.2 reactions:-0.2
member:-0.2 overview:-0.2 pe:-0.2 settings:-0.2 gold:-0.2 insights:-0.2 neutral:-0.2 hint:-0.2 prod:-0.2
hp:-0.2 empty:-0.2 bot:-0.2 try:-0.2 search:-0.2 bordered:-0.2 kit:-0.2 sb:-0.2 of:-0.2 now:-0.2
enhanced:-0.2 fieldset:-0.2 ee:-0.2 projects:-0.2 read:-0.2 flex:-0.2 danger:-0.2 tabbed:-0.2 control:-0.2
lazyload:-0.2 wrap:-0.2 supported:-0.2 flow:-0.2 vy:-0.2 scroll:-0.2 book:-0.2 util:-0.2 qd:-0.2 sale:-0.2
picker:-0.2 display:-0.2 strip:-0.2 jb:-0.2 xsmall:-0.2 topbar:-0.2 place:-0.2 parts:-0.2 sports:-0.2
ap:-0.2 radius:-0.2 version:-0.2 leftnav:-0.2 availability:-0.2 alignleft:-0.2 avatar:-0.2 as:-0.2
current:-0.2 subtext:-0.2 qk:-0.2 old:-0.2 bo:-0.2 padding:-0.2 mq:-0.2 hu:-0.2 url:-0.2 ky:-0.2 robots:-0.2
xlarge:-0.2 vu:-0.2 hentry:-0.2 hz:-0.2 attributes:-0.2 descr:-0.2 networks:-0.2 ij:-0.2 badges:-0.2 ko:-0.2
if:-0.2 jg:-0.2 example:-0.2 uu:-0.2 jk:-0.2 initialized:-0.2 inner:-0.2 ug:-0.2 xf:0.2 ji:0.2 uk:0.2 md:0.2
scale:0.2 ci:0.2 output:0.2 override:0.2 eee:0.2 gg:0.2 by:0.2 highlights:0.2 hn:0.2 space:0.2 balance:0.2
number:0.2 tn:0.2 origin:0.2 development:0.2 oi:0.2 part:0.2 uj:0.2 where:0.2 half:0.2 jc:0.2 gs:0.2
ghost:0.2 tile:0.2 hk:0.2 om:0.2 column:0.2 crawler:0.2 fd:0.2 split:0.2 ratio:0.2 started:0.2 before:0.2
bz:0.2 ie:0.2 engine:0.2 credit:0.2 gap:0.2 larger:0.2 baf:0.2 category:0.2 td:0.2 il:0.2 pf:0.2 wrapper:0.2
apps:0.2 jd:0.2 ew:0.2 gatsby:0.2 panel:0.2 cat:0.2 sn:0.2 website:0.2 columns:0.2 over:0.2 reference:0.2
ltr:0.2 nl:0.2 out:0.2 mm:0.2 shared:0.2 platform:0.2 examples:0.2 main:0.2 security:0.2 tu:0.2 kn:0.2
cp:0.2 rl:0.2 award:0.2 go:0.2 math:0.2 hx:0.2 jf:0.2 science:0.2 ys:0.2 descriptor:0.2 add:0.2 subject:0.2
fm:0.2 nk:0.2 commerce:0.2 accent:0.2 lp:0.2 web:0.2 rw:0.2 locations:0.2 shrink:0.2 management:0.2
introduction:0.2 action:0.2 ix:0.2 za:0.2 iu:0.2 state:0.2 dy:0.2 trends:0.2 icon:0.2 six:0.2 products:0.2
concealed:0.2 col:0.2 scrollable:0.2 benefits:0.2 iq:0.2 dk:0.2 track:0.2 description:0.2 yx:0.2 con:0.2
boc:0.2 api:0.2 ql:0.2 conditions:0.2 cde:0.2 ba:0.2 file:0.2 ae:0.2 section:0.2 will:0.2 ml:0.2 reading:0.2
relaxed:0.2 ne:0.2 nt:0.2 canvas:0.2 br:0.2 library:0.2 do:0.2 fluid:0.2 div:0.2 fit:0.2 new:0.2 bf:0.2
services:0.2 iy:0.2 round:0.2 pb:0.2 pinterest:0.2 features:0.2 vo:0.2 self:0.3 gx:0.3 cfa:0.3 gray:0.3
ex:0.3 fe:0.3 field:0.3 ct:0.3 dz:0.3 body:0.3 wz:0.3 mj:0.3 hy:0.3 stat:0.3 selection:0.3 qt:0.3 lg:0.3
alignment:0.3 logged:0.3 nr:0.3 publish:0.3 hi:0.3 collapsed:0.3 ded:0.3 tech:0.3 qa:0.3 both:0.3 free:0.3
calc:0.3 gq:0.3 true:0.3 microsoft:0.3 scheme:0.3 qw:0.3 agency:0.3 ab:0.3 cmp:0.3 real:0.3 find:0.3
price:0.3 formatted:0.3 flexible:0.3 gutters:0.3 yb:0.3 minimal:0.3 eu:0.3 owner:0.3 max:0.3 xi:0.3 tr:0.3
answer:0.3 af:0.3 parallax:0.3 jobs:0.3 gz:0.3 eq:0.3 cons:0.3 tj:0.3 person:0.3 xxl:0.3 ue:0.3 listbox:0.3
em:0.3 rk:0.3 cli:0.3 script:0.3 words:0.3 shop:0.3 vh:0.3 nb:0.3 silver:0.3 vj:0.3 ls:0.3 holder:0.3
default:0.3 getting:0.3 advanced:0.3 works:0.3 large:0.3 performance:0.3 shell:0.3 per:0.3 pad:0.3 money:0.3
width:0.3 story:0.3 ny:0.3 ul:0.3 border:0.3 oh:0.3 training:0.3 compare:0.3 oo:0.3 accessibility:0.3
leaf:0.3 centered:0.3 options:0.3 kb:0.3 react:0.3 source:0.3 highlight:0.3 content:0.3 process:0.3
edition:0.3 green:0.3 dv:0.3 wy:0.3 contained:0.3 hh:0.3 background:0.3 cc:0.3 homepage:0.3 mid:0.3 rank:0.3
yk:0.3 hw:0.3 ease:0.3 subtitle:0.3 font:0.3 step:0.3 span:0.3 frame:0.3 pv:0.3 gp:0.3 yj:0.3 special:0.3
closed:0.3 id:0.4 ef:0.4 im:0.4 point:0.4 solution:0.4 lb:0.4 so:0.4 overall:0.4 notification:0.4 pm:0.4
check:0.4 zk:0.4 kk:0.4 accepted:0.4 animation:0.4 jy:0.4 ag:0.4 stretch:0.4 message:0.4 pub:0.4 yd:0.4
buying:0.4 guide:0.4 titles:0.4 thumbs:0.4 qn:0.4 yc:0.4 zu:0.4 nd:0.4 visible:0.4 entity:0.4 para:0.4
wr:0.4 height:0.4 tab:0.4 stats:0.4 collapse:0.4 pi:0.4 pg:0.4 indicator:0.4 edit:0.4 tax:0.4 cases:0.4
fill:0.4 an:0.4 alignfull:0.4 document:0.4 word:0.4 mi:0.4 landscape:0.4 wide:0.4 ig:0.4 min:0.4 zero:0.4
assets:0.4 like:0.4 type:0.4 follow:0.4 clickable:0.4 preview:0.4 recipe:0.4 vw:0.4 collapsible:0.4
headers:0.4 re:0.4 cards:0.4 article:0.4 layer:0.4 admonition:0.4 ed:0.4 studio:0.4 loc:0.4 blk:0.5
padded:0.5 acf:0.5 big:0.5 pj:0.5 genesis:0.5 landing:0.5 the:0.5 forms:0.5 locale:0.5 lt:0.5 bk:0.5 rp:0.5
no:0.5 style:0.5 commercial:0.5 swatch:0.5 xl:0.5 health:0.5 bullet:0.5 mv:0.5 cost:0.5 bc:0.5 sk:0.5 gr:0.5
lj:0.5 qq:0.5 picture:0.5 rc:0.5 alternate:0.5 drawer:0.5 ec:0.5 mod:0.5 dt:0.5 general:0.5 iz:0.5
constrained:0.5 na:0.5 building:0.5 stock:0.5 checklist:0.5 systems:0.5 mo:0.5 enterprise:0.5 full:0.5
phone:0.5 normal:0.5 paragraph:0.5 contents:0.5 pane:0.5 reveal:0.5 index:0.5 repeater:0.5 forum:0.5
radiogroup:0.5 fef:0.5 fitness:0.5 solutions:0.5 children:0.5 ads:0.5 five:0.6 root:0.6 what:0.6 drop:0.6
lf:0.6 original:0.6 player:0.6 visibility:0.6 cos:0.6 use:0.6 ck:0.6 ms:0.6 home:0.6 styled:0.6 disc:0.6
df:0.6 boxes:0.6 trail:0.6 responsivegrid:0.6 entry:0.6 shadow:0.6 invert:0.6 nine:0.6 templates:0.6
tablist:0.6 components:0.6 my:0.6 submission:0.6 spacing:0.6 mw:0.6 pros:0.6 false:0.6 portable:0.6
browse:0.6 styles:0.6 data:0.6 rt:0.6 package:0.6 listing:0.6 insurance:0.6 outer:0.6 ph:0.6 db:0.6
narrow:0.6 pdp:0.6 identity:0.6 research:0.6 redesign:0.6 qh:0.6 dfe:0.6 steps:0.6 medium:0.6 why:0.6
simple:0.6 child:0.6 fr:0.6 bp:0.6 thead:0.7 option:0.7 ace:0.7 unstyled:0.7 lists:0.7 rs:0.7 kh:0.7
tiles:0.7 ty:0.7 effect:0.7 qx:0.7 ks:0.7 tp:0.7 hl:0.7 nested:0.7 motion:0.7 zn:0.7 mr:0.7 richtext:0.7
awards:0.7 blockquote:0.7 best:0.7 cats:0.7 mso:0.7 rte:0.7 slate:0.7 tg:0.7 between:0.7 overflow:0.7 lk:0.7
material:0.7 responsive:0.7 letter:0.7 prose:0.7 docs:0.7 ud:0.7 typography:0.7 html:0.7 stack:0.8 ws:0.8
ca:0.8 xm:0.8 cf:0.8 enabled:0.8 sku:0.8 specs:0.8 how:0.8 isolate:0.8 headings:0.8 slides:0.8 base:0.8
clr:0.8 pricing:0.8 last:0.8 gen:0.8 aa:0.8 outline:0.8 under:0.8 name:0.8 bx:0.8 doc:0.8 sec:0.8
snippet:0.9 design:0.9 dot:0.9 jp:0.9 term:0.9 weight:0.9 and:0.9 rich:0.9 nf:0.9 numbers:0.9 fullwidth:1
cms:1 single:1 basic:1 cj:1 ke:1 master:1 anchor:1.1 lm:1.1 wysiwyg:1.1 ns:1.1 maincontent:1.1 bold:1.2
hfeed:1.3 markup:1.3 strong:1.3 available:1.3 format:1.4 heading:1.4 th:1.4 boxed:1.6 markdown:1.7`,
  text: `
cookies:-4.3 rights:-3.6 agree:-3.2 purposes:-2.8 privacy:-2.8 terms:-2.7 subscribe:-2.6 site:-2.6
reserved:-2.5 copyright:-2.5 news:-2.5 sign:-2.4 registered:-2.4 information:-2.3 option:-2.2 cart:-2.2
email:-2.2 llc:-2.2 accessories:-2.1 please:-2.1 consent:-2.1 store:-2.1 blog:-2.1 payment:-2.1 guides:-2
inc:-2 website:-2 partners:-1.9 mail:-1.9 advertising:-1.9 newsletter:-1.9 facebook:-1.9 skip:-1.9
products:-1.9 log:-1.9 am:-1.9 careers:-1.8 december:-1.8 advice:-1.8 order:-1.8 account:-1.8 import:-1.8
policy:-1.8 us:-1.7 editor:-1.7 join:-1.7 apr:-1.7 vary:-1.7 content:-1.7 services:-1.6 magazine:-1.6
card:-1.6 tab:-1.6 share:-1.6 notice:-1.6 register:-1.6 english:-1.6 amazing:-1.6 deals:-1.6 touch:-1.6
personal:-1.6 image:-1.6 shop:-1.6 com:-1.6 writer:-1.6 reply:-1.6 ba:-1.6 inbox:-1.6 chinese:-1.6
rewards:-1.6 trademarks:-1.6 vs:-1.6 twitter:-1.5 galaxy:-1.5 stories:-1.5 guide:-1.5 en:-1.5 apple:-1.5
instagram:-1.5 shipping:-1.5 read:-1.5 member:-1.5 our:-1.5 gear:-1.5 donate:-1.5 affiliate:-1.5
november:-1.5 ads:-1.5 gov:-1.5 positive:-1.5 login:-1.4 russian:-1.4 table:-1.4 august:-1.4 credit:-1.4
comment:-1.4 medicine:-1.4 ad:-1.4 script:-1.4 submit:-1.4 combination:-1.4 win:-1.4 center:-1.4 cookie:-1.4
books:-1.4 sale:-1.4 updates:-1.4 latest:-1.4 dc:-1.4 product:-1.4 address:-1.4 de:-1.4 view:-1.4
newsletters:-1.4 opens:-1.4 nov:-1.3 links:-1.3 ago:-1.3 politics:-1.3 question:-1.3 coach:-1.3
entertainment:-1.3 financing:-1.3 community:-1.3 forum:-1.3 trade:-1.3 bought:-1.3 中文:-1.3 subject:-1.3
purchase:-1.3 info:-1.3 explore:-1.3 contact:-1.3 daily:-1.3 activity:-1.3 owned:-1.3 filter:-1.3
college:-1.3 except:-1.3 events:-1.3 provided:-1.2 mac:-1.2 selected:-1.2 kids:-1.2 legal:-1.2
advertisement:-1.2 receive:-1.2 simplified:-1.2 commercial:-1.2 next:-1.2 valley:-1.2 posts:-1.2 sorry:-1.2
centers:-1.2 accessibility:-1.2 arts:-1.2 technical:-1.2 care:-1.2 best:-1.2 edition:-1.2 love:-1.2
dedicated:-1.2 author:-1.2 wishlist:-1.2 uk:-1.2 profiles:-1.2 office:-1.2 bag:-1.2 notices:-1.2 worked:-1.2
suite:-1.2 learn:-1.2 technologies:-1.2 pinterest:-1.2 submitting:-1.2 wish:-1.2 tips:-1.2 science:-1.1
websites:-1.1 getty:-1.1 follow:-1.1 comments:-1.1 bags:-1.1 very:-1.1 find:-1.1 qualified:-1.1
virginia:-1.1 regarding:-1.1 parties:-1.1 signing:-1.1 access:-1.1 necessary:-1.1 service:-1.1 act:-1.1
football:-1.1 th:-1.1 unit:-1.1 topics:-1.1 opt:-1.1 linkedin:-1.1 purchased:-1.1 all:-1.1 payments:-1.1
send:-1.1 finance:-1.1 third:-1.1 campus:-1.1 yoga:-1.1 radio:-1.1 exchange:-1.1 los:-1.1 error:-1.1
health:-1.1 oil:-1.1 page:-1.1 youtube:-1.1 style:-1.1 loading:-1.1 presented:-1.1 search:-1.1 label:-1.1
cat:-1.1 quote:-1.1 logo:-1.1 advertise:-1.1 articles:-1.1 español:-1.1 may:-1 navigation:-1 life:-1 main:-1
box:-1 review:-1 kit:-1 disclosure:-1 program:-1 stack:-1 refers:-1 stands:-1 colour:-1 holiday:-1 habits:-1
refine:-1 australia:-1 electronics:-1 link:-1 replies:-1 shelf:-1 reactions:-1 opinion:-1 中国:-1 hear:-1
executive:-1 press:-1 browser:-1 only:-1 audio:-1 thread:-1 cd:-1 tv:-1 university:-1 helping:-1 stock:-1
contained:-1 solid:-1 menu:-1 trademark:-1 manage:-1 browsing:-1 viewing:-1 views:-1 earn:-1 connecticut:-1
would:-1 auto:-1 collect:-1 jobs:-1 collections:-1 outdoor:-1 super:-1 device:-1 points:-1 congress:-1
operated:-1 reviewed:-1 player:-1 law:-1 united:-1 believe:-1 world:-1 communities:-1 hey:-1 photos:-1
global:-1 ear:-1 available:-1 ave:-1 discussion:-0.9 special:-0.9 replace:-0.9 medical:-0.9 enjoyed:-0.9
angeles:-0.9 tables:-0.9 finder:-0.9 awards:-0.9 exception:-0.9 sell:-0.9 photography:-0.9 delivery:-0.9
forums:-0.9 ltd:-0.9 conducted:-0.9 father:-0.9 monthly:-0.9 strictly:-0.9 co:-0.9 europe:-0.9 coupon:-0.9
wrong:-0.9 doing:-0.9 colorado:-0.9 spain:-0.9 feedback:-0.9 yours:-0.9 founder:-0.9 sellers:-0.9
arrivals:-0.9 internet:-0.9 held:-0.9 league:-0.9 coffee:-0.9 sponsored:-0.9 blogs:-0.9 never:-0.9 gift:-0.9
https:-0.9 resident:-0.9 job:-0.9 living:-0.9 off:-0.9 risk:-0.9 unknown:-0.9 hills:-0.9 select:-0.9
toggle:-0.9 pods:-0.9 diverse:-0.9 written:-0.9 os:-0.9 affiliates:-0.9 committed:-0.9 footer:-0.9 book:-0.9
ac:-0.9 measure:-0.9 reserve:-0.9 continuing:-0.9 glad:-0.9 experience:-0.9 nd:-0.9 society:-0.9
recurring:-0.9 advisor:-0.9 tops:-0.9 incredible:-0.9 figure:-0.9 relationship:-0.9 fashion:-0.9 really:-0.9
luggage:-0.9 recommend:-0.9 asset:-0.9 communications:-0.9 joined:-0.9 text:-0.9 bad:-0.9 react:-0.9
webinars:-0.9 helpful:-0.9 ceo:-0.9 week:-0.8 royal:-0.8 gps:-0.8 family:-0.8 france:-0.8 private:-0.8
viewed:-0.8 checking:-0.8 readers:-0.8 calendar:-0.8 items:-0.8 disability:-0.8 wow:-0.8 canada:-0.8
flow:-0.8 therapy:-0.8 returned:-0.8 bundles:-0.8 stores:-0.8 limited:-0.8 ah:-0.8 provide:-0.8 md:-0.8
banking:-0.8 dark:-0.8 top:-0.8 travel:-0.8 woman:-0.8 watch:-0.8 languages:-0.8 certain:-0.8
contribute:-0.8 beautiful:-0.8 first:-0.8 compare:-0.8 official:-0.8 markets:-0.8 cards:-0.8 recovery:-0.8
watches:-0.8 enough:-0.8 archives:-0.8 agreement:-0.8 spirit:-0.8 did:-0.8 recruiting:-0.8 media:-0.8
enter:-0.8 reviews:-0.8 opinions:-0.8 here:-0.8 dining:-0.8 distribution:-0.8 by:-0.8 foundation:-0.8
va:-0.8 board:-0.8 home:-0.8 sitemap:-0.8 market:-0.8 insight:-0.8 solutions:-0.8 looks:-0.8 membership:-0.8
snow:-0.8 item:-0.8 now:-0.8 great:-0.8 sports:-0.8 since:-0.8 morning:-0.8 pro:-0.8 subscriptions:-0.8
clicking:-0.8 future:-0.8 icon:-0.8 informational:-0.8 weather:-0.8 translation:-0.8 national:-0.8
frequency:-0.8 categories:-0.8 js:-0.8 industries:-0.8 prime:-0.8 always:-0.8 enterprise:-0.8 flower:-0.8
vice:-0.8 loves:-0.8 hide:-0.8 elevate:-0.8 online:-0.8 new:-0.8 interact:-0.8 add:-0.8 values:-0.8
carry:-0.8 opportunity:-0.8 signed:-0.8 my:-0.8 advisory:-0.8 tried:-0.8 storage:-0.8 being:-0.8 summer:-0.8
homepage:-0.8 hospital:-0.8 wonderful:-0.8 administration:-0.8 threats:-0.8 report:-0.8 germany:-0.8
episode:-0.8 county:-0.8 automotive:-0.8 displays:-0.8 mostly:-0.7 sam:-0.7 estate:-0.7 restaurant:-0.7
animation:-0.7 country:-0.7 premier:-0.7 corporation:-0.7 tags:-0.7 equity:-0.7 story:-0.7 resources:-0.7
winter:-0.7 discounts:-0.7 ordering:-0.7 companion:-0.7 promotional:-0.7 massachusetts:-0.7 section:-0.7
images:-0.7 messages:-0.7 marks:-0.7 wife:-0.7 senior:-0.7 meet:-0.7 false:-0.7 featured:-0.7
statistical:-0.7 pets:-0.7 tradition:-0.7 quantity:-0.7 nation:-0.7 thanks:-0.7 free:-0.7 breaking:-0.7
name:-0.7 on:-0.7 dollars:-0.7 steve:-0.7 we:-0.7 vision:-0.7 wired:-0.7 arrived:-0.7 collaborative:-0.7
reddit:-0.7 disabled:-0.7 reveals:-0.7 michigan:-0.7 western:-0.7 disclaimer:-0.7 drinks:-0.7 actively:-0.7
et:-0.7 above:-0.7 iii:-0.7 avenue:-0.7 else:-0.7 seller:-0.7 usa:-0.7 hidden:-0.7 choices:-0.7 hub:-0.7
sales:-0.7 starts:-0.7 outstanding:-0.7 deutsch:-0.7 networking:-0.7 transform:-0.7 app:-0.7
specializing:-0.7 pennsylvania:-0.7 mutual:-0.7 process:-0.7 investor:-0.7 cannot:-0.7 forecast:-0.7
military:-0.7 expand:-0.7 primary:-0.7 wood:-0.7 africa:-0.7 dr:-0.7 earned:-0.7 culture:-0.7 wins:-0.7
brown:-0.7 wall:-0.7 thank:-0.7 discover:-0.7 expert:-0.7 www:-0.7 unsubscribe:-0.7 black:-0.7 action:-0.7
bank:-0.7 region:-0.7 claims:-0.7 wealth:-0.7 otherwise:-0.7 premium:-0.7 seeing:-0.7 golf:-0.7 insider:-0.7
faq:-0.7 clothing:-0.7 goal:-0.7 designing:-0.7 goods:-0.7 array:-0.7 http:-0.7 alerts:-0.7 editors:-0.7
partner:-0.7 veteran:-0.7 forms:-0.7 any:-0.7 anything:-0.7 accepted:-0.7 chief:-0.7 disaster:-0.7
registration:-0.7 français:-0.7 candidate:-0.7 forest:-0.7 rd:-0.7 edited:-0.7 filed:-0.7 archive:-0.7
packs:-0.7 bundle:-0.7 approval:-0.7 jewelry:-0.7 food:-0.7 education:-0.7 exclusive:-0.7 remote:-0.7
suits:-0.7 grid:-0.7 navigating:-0.7 notion:-0.7 scott:-0.6 older:-0.6 spots:-0.6 seating:-0.6
delivered:-0.6 shirt:-0.6 display:-0.6 admissions:-0.6 transportation:-0.6 boston:-0.6 notifications:-0.6
arrow:-0.6 dog:-0.6 survey:-0.6 today:-0.6 debate:-0.6 government:-0.6 holidays:-0.6 oops:-0.6
logistics:-0.6 owners:-0.6 movies:-0.6 skin:-0.6 delayed:-0.6 request:-0.6 front:-0.6 think:-0.6 dec:-0.6
paint:-0.6 showing:-0.6 white:-0.6 sf:-0.6 lifetime:-0.6 guy:-0.6 meant:-0.6 makers:-0.6 looking:-0.6
go:-0.6 visits:-0.6 inspired:-0.6 behind:-0.6 ga:-0.6 semi:-0.6 club:-0.6 made:-0.6 blend:-0.6 tuesday:-0.6
purchases:-0.6 street:-0.6 thomas:-0.6 editorial:-0.6 el:-0.6 ordered:-0.6 james:-0.6 school:-0.6
platform:-0.6 feb:-0.6 tailor:-0.6 stand:-0.6 eyes:-0.6 finding:-0.6 hi:-0.6 favorites:-0.6 gray:-0.6
migration:-0.6 topic:-0.6 intelligence:-0.6 newsroom:-0.6 degrees:-0.6 related:-0.6 plus:-0.6 unique:-0.6
deliver:-0.6 insurance:-0.6 nationwide:-0.6 rocket:-0.6 separate:-0.6 unchanged:-0.6 stopping:-0.6
women:-0.6 trending:-0.6 ideas:-0.6 normal:-0.6 labs:-0.6 pants:-0.6 former:-0.6 showcase:-0.6 dev:-0.6
cheese:-0.6 received:-0.6 shopping:-0.6 about:-0.6 bonus:-0.6 leadership:-0.6 title:-0.6 quantum:-0.6
venture:-0.6 oldest:-0.6 videos:-0.6 sciences:-0.6 registry:-0.6 members:-0.6 awesome:-0.6 consumers:-0.6
hello:-0.6 orders:-0.6 outdoors:-0.6 batteries:-0.6 applies:-0.6 ultra:-0.6 glance:-0.6 museum:-0.6
double:-0.6 id:-0.6 shown:-0.6 acceptance:-0.6 seat:-0.6 launch:-0.6 issues:-0.6 welcome:-0.6 returns:-0.6
crew:-0.6 nonprofit:-0.6 enable:-0.6 cash:-0.6 interviews:-0.6 visiting:-0.6 impressed:-0.6 form:-0.6
comparisons:-0.6 tomorrow:-0.6 interface:-0.6 owner:-0.6 pr:-0.6 crash:-0.6 suit:-0.6 heading:-0.6 本語:-0.6
italian:-0.6 names:-0.6 weekly:-0.6 singapore:-0.6 certainly:-0.6 competition:-0.6 hero:-0.6 bill:-0.6
neighborhood:-0.6 rss:-0.6 talk:-0.6 deadline:-0.6 unlock:-0.6 falls:-0.6 affiliated:-0.6 right:-0.6
podcasts:-0.6 connect:-0.6 pickup:-0.6 liked:-0.6 cpu:-0.6 assume:-0.6 affairs:-0.6 finds:-0.6 union:-0.6
grown:-0.6 computers:-0.6 toll:-0.6 security:-0.6 claim:-0.6 faqs:-0.6 hong:-0.6 drops:-0.6 german:-0.6
definitely:-0.6 appreciate:-0.6 july:-0.6 secrets:-0.6 confirm:-0.6 pet:-0.6 op:-0.6 con:-0.6 mission:-0.6
conduct:-0.6 poll:-0.6 alumni:-0.6 sharing:-0.6 startup:-0.6 gallery:-0.5 connected:-0.5 investing:-0.5
podcast:-0.5 repair:-0.5 staff:-0.5 python:-0.5 mixed:-0.5 leave:-0.5 word:-0.5 writers:-0.5 demo:-0.5
defense:-0.5 wear:-0.5 depending:-0.5 me:-0.5 february:-0.5 limit:-0.5 sit:-0.5 directory:-0.5 everyone:-0.5
spotlight:-0.5 subscription:-0.5 supported:-0.5 rating:-0.5 targets:-0.5 mc:-0.5 northern:-0.5
progressive:-0.5 party:-0.5 organized:-0.5 electricity:-0.5 laws:-0.5 publish:-0.5 destinations:-0.5
abstract:-0.5 get:-0.5 economic:-0.5 network:-0.5 db:-0.5 jun:-0.5 got:-0.5 visitors:-0.5 kong:-0.5
funds:-0.5 travelers:-0.5 completed:-0.5 movie:-0.5 counseling:-0.5 wanting:-0.5 captcha:-0.5
guidelines:-0.5 aug:-0.5 status:-0.5 heart:-0.5 oct:-0.5 fast:-0.5 mouse:-0.5 developer:-0.5 winning:-0.5
buy:-0.5 edit:-0.5 inspiration:-0.5 keyboard:-0.5 wellness:-0.5 italiano:-0.5 master:-0.5 testimonials:-0.5
january:-0.5 wireless:-0.5 went:-0.5 article:-0.5 checkout:-0.5 crypto:-0.5 bed:-0.5 inspection:-0.5 ok:-0.5
contain:-0.5 left:-0.5 statement:-0.5 upgrade:-0.5 says:-0.5 rare:-0.5 se:-0.5 print:-0.5 near:-0.5
navigate:-0.5 financial:-0.5 japanese:-0.5 overview:-0.5 christmas:-0.5 decade:-0.5 garden:-0.5 embrace:-0.5
consult:-0.5 category:-0.5 hospitality:-0.5 subscriber:-0.5 input:-0.5 accounting:-0.5 approved:-0.5
mechanical:-0.5 central:-0.5 sleep:-0.5 functionality:-0.5 selling:-0.5 driver:-0.5 profile:-0.5 ohio:-0.5
rep:-0.5 physics:-0.5 justice:-0.5 business:-0.5 fan:-0.5 gt:-0.5 version:-0.5 calculator:-0.5 smoke:-0.5
scope:-0.5 use:-0.5 residential:-0.5 sarah:-0.5 student:-0.5 contributor:-0.5 similar:-0.5 discovery:-0.5
design:-0.5 this:-0.5 army:-0.5 tech:-0.5 operations:-0.5 everyday:-0.5 stunning:-0.5 denver:-0.5 mode:-0.5
hits:-0.5 mortgage:-0.5 upcoming:-0.5 series:-0.5 furniture:-0.5 subscribers:-0.5 planner:-0.5 last:-0.5
transactions:-0.5 stylish:-0.5 marked:-0.5 accept:-0.5 announcements:-0.5 boy:-0.5 under:-0.5 sport:-0.5
gifts:-0.5 português:-0.5 leader:-0.5 washington:-0.5 kits:-0.5 trouble:-0.5 charles:-0.5 zip:-0.5
sponsors:-0.5 didn:-0.5 willing:-0.5 precise:-0.5 replacement:-0.5 engineering:-0.5 benefits:-0.5 how:-0.5
robot:-0.5 second:-0.5 editions:-0.5 election:-0.5 verified:-0.5 preferences:-0.5 cancer:-0.5 war:-0.5
inclusion:-0.5 planet:-0.5 launches:-0.5 ultimate:-0.5 lake:-0.5 plumbing:-0.5 microsoft:-0.5 graph:-0.5
warehouse:-0.5 versus:-0.5 chart:-0.5 professional:-0.5 cyber:-0.5 wild:-0.5 healthcare:-0.5 become:-0.5
web:-0.5 lock:-0.5 camp:-0.5 embed:-0.5 research:-0.5 warning:-0.5 gave:-0.5 java:-0.5 beach:-0.5 face:-0.5
residents:-0.5 wonder:-0.5 pod:-0.5 manager:-0.5 numbers:-0.5 overwhelming:-0.5 partnerships:-0.5
exclusively:-0.4 preview:-0.4 puts:-0.4 pad:-0.4 river:-0.4 pa:-0.4 worst:-0.4 dates:-0.4 line:-0.4
triple:-0.4 score:-0.4 again:-0.4 gone:-0.4 preference:-0.4 back:-0.4 rates:-0.4 bold:-0.4 ahead:-0.4
eric:-0.4 referral:-0.4 economics:-0.4 connection:-0.4 retail:-0.4 prevent:-0.4 scan:-0.4 units:-0.4
thrive:-0.4 insights:-0.4 dead:-0.4 departments:-0.4 mount:-0.4 chapter:-0.4 consulting:-0.4 teacher:-0.4
sms:-0.4 highlights:-0.4 py:-0.4 tube:-0.4 adobe:-0.4 offer:-0.4 submission:-0.4 locations:-0.4
discount:-0.4 effect:-0.4 string:-0.4 mountain:-0.4 resilience:-0.4 tuition:-0.4 associates:-0.4 export:-0.4
org:-0.4 weddings:-0.4 upgrading:-0.4 condition:-0.4 applied:-0.4 explores:-0.4 appointment:-0.4 brush:-0.4
engineer:-0.4 atlanta:-0.4 crisis:-0.4 circle:-0.4 transformation:-0.4 speakers:-0.4 loan:-0.4
passionate:-0.4 highest:-0.4 sector:-0.4 england:-0.4 international:-0.4 noticed:-0.4 prior:-0.4
faculty:-0.4 statements:-0.4 jr:-0.4 photo:-0.4 seeking:-0.4 finally:-0.4 shops:-0.4 refer:-0.4
wondering:-0.4 previous:-0.4 stephen:-0.4 stay:-0.4 jersey:-0.4 space:-0.4 desk:-0.4 obviously:-0.4 ice:-0.4
al:-0.4 turning:-0.4 garage:-0.4 clearance:-0.4 reset:-0.4 players:-0.4 charlotte:-0.4 veterans:-0.4
lovely:-0.4 gym:-0.4 portal:-0.4 recall:-0.4 emerging:-0.4 wine:-0.4 header:-0.4 solution:-0.4 stars:-0.4
solar:-0.4 whatever:-0.4 other:-0.4 tiktok:-0.4 candidates:-0.4 break:-0.4 rings:-0.4 boost:-0.4 canvas:-0.4
miami:-0.4 clips:-0.4 audits:-0.4 color:-0.4 licensed:-0.4 contributors:-0.4 mike:-0.4 versions:-0.4
point:-0.4 availability:-0.4 purpose:-0.4 commitment:-0.4 kept:-0.4 brian:-0.4 alternatives:-0.4 miss:-0.4
marriage:-0.4 scores:-0.4 price:-0.4 adventure:-0.4 fall:-0.4 reads:-0.4 girls:-0.4 automated:-0.4
kitchen:-0.4 independent:-0.4 browse:-0.4 ca:-0.4 complaints:-0.4 east:-0.4 message:-0.4 implications:-0.4
founded:-0.4 smooth:-0.4 waiting:-0.4 refresh:-0.4 likes:-0.4 chris:-0.4 ux:-0.4 carrying:-0.4
evaluation:-0.4 pm:-0.4 historical:-0.4 kingdom:-0.4 width:-0.4 software:-0.4 fri:-0.4 conditions:-0.4
recipes:-0.4 pictures:-0.4 immediately:-0.4 cases:-0.4 wire:-0.4 demonstrate:-0.4 london:-0.4 race:-0.4
age:-0.4 wedding:-0.4 art:-0.4 couple:-0.4 queen:-0.4 economy:-0.4 strike:-0.4 blood:-0.4 epic:-0.4
exceptional:-0.4 parenting:-0.4 surprise:-0.4 digital:-0.4 cooking:-0.4 partial:-0.4 removing:-0.4 max:-0.4
secure:-0.4 nutrition:-0.4 cybersecurity:-0.4 estimated:-0.4 module:-0.4 investors:-0.4 pads:-0.4
traffic:-0.4 pub:-0.4 farm:-0.4 compliance:-0.4 mary:-0.4 removal:-0.4 interview:-0.4 reports:-0.4
advisors:-0.4 multimedia:-0.4 turned:-0.4 enforcement:-0.4 characteristics:-0.4 standard:-0.4
reputation:-0.4 functional:-0.4 public:-0.4 download:-0.4 round:-0.4 date:-0.4 emails:-0.4 turn:-0.4
considering:-0.4 ii:-0.4 traveling:-0.4 forces:-0.4 rock:-0.4 years:-0.4 fax:-0.4 talent:-0.4 guess:-0.4
reading:-0.4 reader:-0.4 classes:-0.4 create:-0.4 brazil:-0.4 post:-0.4 mastodon:-0.4 rated:-0.4 build:-0.4
west:-0.4 pacific:-0.4 inside:-0.4 settings:-0.4 case:-0.4 award:-0.4 chairs:-0.4 patient:-0.4 pick:-0.4
music:-0.4 dress:-0.4 been:-0.4 past:-0.4 sample:-0.4 games:-0.4 lighting:-0.3 oregon:-0.3 maintenance:-0.3
minimum:-0.3 santa:-0.3 tours:-0.3 linux:-0.3 designer:-0.3 modify:-0.3 talks:-0.3 signature:-0.3 scale:-0.3
newly:-0.3 floor:-0.3 selection:-0.3 filled:-0.3 es:-0.3 spanish:-0.3 threads:-0.3 linked:-0.3 licenses:-0.3
electronic:-0.3 specialists:-0.3 write:-0.3 dream:-0.3 exactly:-0.3 worse:-0.3 marketplace:-0.3 active:-0.3
storytelling:-0.3 outlet:-0.3 suggestions:-0.3 records:-0.3 gender:-0.3 from:-0.3 scholarships:-0.3
climate:-0.3 writes:-0.3 jim:-0.3 profit:-0.3 room:-0.3 stuff:-0.3 studio:-0.3 guided:-0.3 sites:-0.3
essentials:-0.3 aid:-0.3 presentations:-0.3 un:-0.3 academics:-0.3 typical:-0.3 things:-0.3 fight:-0.3
copilot:-0.3 measuring:-0.3 supplies:-0.3 processing:-0.3 relations:-0.3 sustainability:-0.3 extension:-0.3
start:-0.3 sponsor:-0.3 relationships:-0.3 listen:-0.3 proud:-0.3 io:-0.3 checklist:-0.3 summit:-0.3
fantastic:-0.3 paying:-0.3 lab:-0.3 council:-0.3 aside:-0.3 yeah:-0.3 appear:-0.3 finish:-0.3 journal:-0.3
consideration:-0.3 signup:-0.3 predict:-0.3 elections:-0.3 september:-0.3 nor:-0.3 forgot:-0.3 eu:-0.3
node:-0.3 decor:-0.3 fund:-0.3 representative:-0.3 star:-0.3 license:-0.3 headlines:-0.3 dozens:-0.3
moon:-0.3 led:-0.3 calculate:-0.3 moments:-0.3 promotions:-0.3 presentation:-0.3 tap:-0.3 engineers:-0.3
anniversary:-0.3 identification:-0.3 data:-0.3 joint:-0.3 entered:-0.3 coast:-0.3 tom:-0.3 major:-0.3
commerce:-0.3 housing:-0.3 refunds:-0.3 non:-0.3 curated:-0.3 net:-0.3 fully:-0.3 leading:-0.3
wisconsin:-0.3 tweet:-0.3 comfort:-0.3 stop:-0.3 hearing:-0.3 mystery:-0.3 used:-0.3 rules:-0.3 do:-0.3
loved:-0.3 embracing:-0.3 blue:-0.3 chance:-0.3 perhaps:-0.3 bike:-0.3 modular:-0.3 cold:-0.3 policies:-0.3
mine:-0.3 edu:-0.3 day:-0.3 explanation:-0.3 at:-0.3 diy:-0.3 collection:-0.3 spring:-0.3 amount:-0.3
doctor:-0.3 password:-0.3 tutorials:-0.3 wholesale:-0.3 safety:-0.3 wednesday:-0.3 scroll:-0.3 weird:-0.3
retailer:-0.3 ended:-0.3 logged:-0.3 dangerous:-0.3 contributing:-0.3 lifestyle:-0.3 calculators:-0.3
intended:-0.3 winners:-0.3 wiki:-0.3 sections:-0.3 faith:-0.3 appointments:-0.3 tx:-0.3 knowing:-0.3
nice:-0.3 mailing:-0.3 ranked:-0.3 featuring:-0.3 graduate:-0.3 ip:-0.3 currency:-0.3 organizing:-0.3
lasting:-0.3 billing:-0.3 cultural:-0.3 unless:-0.3 kim:-0.3 fiction:-0.3 part:-0.3 phoenix:-0.3
returning:-0.3 stretch:-0.3 type:-0.3 film:-0.3 questions:-0.3 speeds:-0.3 current:-0.3 lists:-0.3 real:-0.3
deal:-0.3 asked:-0.3 regular:-0.3 prompts:-0.3 advantage:-0.3 personalized:-0.3 noise:-0.3 broken:-0.3
universities:-0.3 political:-0.3 proposal:-0.3 placement:-0.3 answered:-0.3 horizon:-0.3 heavy:-0.3
partnership:-0.3 assets:-0.3 affordable:-0.3 column:-0.3 sub:-0.3 pays:-0.3 son:-0.3 universal:-0.3
negative:-0.3 pink:-0.3 actually:-0.3 latin:-0.3 writing:-0.3 authors:-0.3 adam:-0.3 prev:-0.3 config:-0.3
enrollment:-0.3 dashboard:-0.3 spam:-0.3 patients:-0.3 jul:-0.3 follows:-0.3 loans:-0.3 copied:-0.3
mini:-0.3 eastern:-0.3 mobility:-0.3 formula:-0.3 areas:-0.3 cars:-0.3 split:-0.3 ever:-0.3 facility:-0.3
playing:-0.3 described:-0.3 respect:-0.3 discuss:-0.3 exchanges:-0.3 creator:-0.3 he:-0.3 original:-0.3
explains:-0.3 characters:-0.3 grow:-0.3 far:-0.3 configuration:-0.3 quiz:-0.3 destination:-0.3 save:-0.3
emerged:-0.3 android:-0.3 leaving:-0.3 body:-0.3 help:-0.3 sunday:-0.3 later:-0.3 arrive:-0.3 grants:-0.3
vendors:-0.3 fit:-0.3 defining:-0.3 gardening:-0.3 more:-0.3 pc:-0.3 annual:-0.3 ct:-0.3 technology:-0.3
expression:-0.3 stats:-0.3 rate:-0.3 fun:-0.3 letters:-0.3 added:-0.3 death:-0.3 quarterly:-0.3 summary:-0.3
intelligent:-0.3 delete:-0.3 coaching:-0.2 sets:-0.2 sea:-0.2 optical:-0.2 scratch:-0.2 deadlines:-0.2
bureau:-0.2 bluesky:-0.2 paths:-0.2 philosophy:-0.2 china:-0.2 collaborate:-0.2 racing:-0.2 rentals:-0.2
note:-0.2 ring:-0.2 due:-0.2 diamond:-0.2 increasing:-0.2 why:-0.2 arizona:-0.2 glossary:-0.2 catalog:-0.2
inch:-0.2 carolina:-0.2 track:-0.2 taste:-0.2 liability:-0.2 anti:-0.2 map:-0.2 adjust:-0.2 generator:-0.2
pack:-0.2 field:-0.2 alex:-0.2 signal:-0.2 republic:-0.2 ed:-0.2 publishing:-0.2 applications:-0.2
supplier:-0.2 slack:-0.2 facilities:-0.2 whats:-0.2 open:-0.2 most:-0.2 fly:-0.2 hot:-0.2 contacts:-0.2
corner:-0.2 battery:-0.2 artist:-0.2 resolution:-0.2 complete:-0.2 teaching:-0.2 picks:-0.2 ethics:-0.2
instant:-0.2 live:-0.2 conferences:-0.2 consumer:-0.2 mi:-0.2 extremely:-0.2 happening:-0.2 clear:-0.2
rankings:-0.2 tracker:-0.2 with:-0.2 gpt:-0.2 sort:-0.2 ticket:-0.2 discussions:-0.2 hire:-0.2 rack:-0.2
character:-0.2 php:-0.2 bugs:-0.2 power:-0.2 beta:-0.2 problems:-0.2 prevention:-0.2 engaged:-0.2
marketing:-0.2 fitness:-0.2 hit:-0.2 quality:-0.2 api:-0.2 matrix:-0.2 pocket:-0.2 recognize:-0.2 baby:-0.2
locator:-0.2 road:-0.2 benchmarks:-0.2 creative:-0.2 volunteer:-0.2 treatment:-0.2 buyers:-0.2 workout:-0.2
effectiveness:-0.2 joe:-0.2 communication:-0.2 measurement:-0.2 launched:-0.2 packaging:-0.2 cities:-0.2
gold:-0.2 host:-0.2 somewhat:-0.2 permanent:-0.2 air:-0.2 outside:-0.2 docs:-0.2 ex:-0.2 running:-0.2
absolutely:-0.2 could:-0.2 modeling:-0.2 success:-0.2 six:-0.2 user:-0.2 references:-0.2 fourth:-0.2
guys:-0.2 nc:-0.2 efforts:-0.2 assistant:-0.2 actionable:-0.2 is:-0.2 pair:-0.2 efficient:-0.2 fortune:-0.2
institute:-0.2 method:-0.2 useful:-0.2 shouldn:-0.2 environmental:-0.2 concern:-0.2 sustainable:-0.2
interests:-0.2 indonesia:-0.2 bar:-0.2 figures:-0.2 enthusiasts:-0.2 updated:-0.2 vacuum:-0.2 truck:-0.2
officially:-0.2 dallas:-0.2 tune:-0.2 boards:-0.2 experienced:-0.2 influence:-0.2 ops:-0.2 had:-0.2 au:-0.2
workshop:-0.2 general:-0.2 christian:-0.2 alaska:-0.2 papers:-0.2 ar:-0.2 felt:-0.2 smarter:-0.2
receiving:-0.2 incredibly:-0.2 testing:-0.2 perfect:-0.2 texas:-0.2 movement:-0.2 cell:-0.2 see:-0.2 li:-0.2
neither:-0.2 based:-0.2 lens:-0.2 earnings:-0.2 posting:-0.2 shoppers:-0.2 everything:-0.2 no:-0.2 make:-0.2
donald:-0.2 started:-0.2 anonymous:-0.2 parents:-0.2 preventing:-0.2 experts:-0.2 capability:-0.2
failed:-0.2 assist:-0.2 smart:-0.2 exercise:-0.2 threat:-0.2 personally:-0.2 director:-0.2 specialty:-0.2
die:-0.2 asking:-0.2 salt:-0.2 workflows:-0.2 laptops:-0.2 matt:-0.2 panels:-0.2 definitions:-0.2 magic:-0.2
consultant:-0.2 tall:-0.2 india:-0.2 path:-0.2 hill:-0.2 transforms:-0.2 filters:-0.2 publications:-0.2
freelance:-0.2 hold:-0.2 hosting:-0.2 saa:-0.2 october:-0.2 suggested:-0.2 screen:-0.2 voice:-0.2
identity:-0.2 lowest:-0.2 ny:-0.2 random:-0.2 heating:-0.2 diversity:-0.2 silver:-0.2 concerns:-0.2
development:-0.2 mark:-0.2 employment:-0.2 invoice:-0.2 men:-0.2 needed:-0.2 money:-0.2 correctly:-0.2
including:-0.2 tight:-0.2 directions:-0.2 breakdown:-0.2 relevant:-0.2 gen:-0.2 assigned:-0.2 runner:-0.2
budgets:-0.2 adaptive:-0.2 window:-0.2 actual:-0.2 turns:-0.2 cross:-0.2 tired:-0.2 governance:-0.2
peter:-0.2 sent:-0.2 literature:-0.2 pot:-0.2 term:-0.2 matter:-0.2 peace:-0.2 hotels:-0.2
specifications:-0.2 man:-0.2 passion:-0.2 everywhere:-0.2 offices:-0.2 era:-0.2 alternative:-0.2
protecting:-0.2 phone:-0.2 vertical:-0.2 succeed:-0.2 loyalty:-0.2 tells:-0.2 日本:-0.2 shoes:-0.2 drag:-0.2
stays:-0.2 force:-0.2 others:-0.2 rain:0.2 wrap:0.2 requirement:0.2 excels:0.2 reach:0.2 growing:0.2
centric:0.2 supposed:0.2 explained:0.2 portability:0.2 exploring:0.2 holding:0.2 skilled:0.2 fire:0.2
lift:0.2 minimal:0.2 carbon:0.2 industrial:0.2 experiences:0.2 class:0.2 bird:0.2 solve:0.2 columbia:0.2
communicate:0.2 firms:0.2 rule:0.2 edge:0.2 leaders:0.2 indian:0.2 behavioral:0.2 appealing:0.2 beyond:0.2
generated:0.2 responsibility:0.2 pipelines:0.2 tracking:0.2 up:0.2 brought:0.2 achieving:0.2 recognition:0.2
wave:0.2 flagship:0.2 american:0.2 schools:0.2 roof:0.2 resistant:0.2 printed:0.2 training:0.2 output:0.2
legacy:0.2 chat:0.2 prioritizing:0.2 solo:0.2 generation:0.2 background:0.2 vegetables:0.2 after:0.2
stress:0.2 audience:0.2 relies:0.2 she:0.2 emergency:0.2 operating:0.2 click:0.2 guarantee:0.2
compelling:0.2 thursday:0.2 replacing:0.2 sends:0.2 associated:0.2 components:0.2 try:0.2 walk:0.2 cli:0.2
lean:0.2 aws:0.2 domestic:0.2 boundaries:0.2 generative:0.2 recorded:0.2 species:0.2 affect:0.2 rooms:0.2
march:0.2 llms:0.2 databases:0.2 protective:0.2 solving:0.2 specification:0.2 publicly:0.2 tik:0.2 clark:0.2
accelerate:0.2 creating:0.2 disk:0.2 ranking:0.2 modules:0.2 stream:0.2 purchasing:0.2 tag:0.2 seamless:0.2
regulations:0.2 secondary:0.2 families:0.2 evaluating:0.2 maker:0.2 agent:0.2 setups:0.2 soon:0.2 youth:0.2
networks:0.2 location:0.2 passed:0.2 tend:0.2 side:0.2 couldn:0.2 duty:0.2 offline:0.2 quite:0.2 saving:0.2
clicks:0.2 tower:0.2 supreme:0.2 slow:0.2 laptop:0.2 upload:0.2 ups:0.2 surveys:0.2 netherlands:0.2
harder:0.2 test:0.2 happened:0.2 workflow:0.2 rich:0.2 popular:0.2 heard:0.2 cancellation:0.2 domain:0.2
strongly:0.2 struggle:0.2 desktop:0.2 muscle:0.2 timely:0.2 ground:0.2 inclusive:0.2 lee:0.2 generic:0.2
bear:0.2 powers:0.2 format:0.2 ve:0.2 moved:0.2 knew:0.2 piece:0.2 informed:0.2 material:0.2 prices:0.2
projects:0.2 updating:0.2 rapidly:0.2 attempt:0.2 origin:0.2 identifies:0.2 drugs:0.2 your:0.2 tank:0.2
consumption:0.2 pure:0.2 lives:0.2 methodology:0.2 drawing:0.2 won:0.2 perfectly:0.2 conversations:0.2
employer:0.2 adapt:0.2 created:0.2 understanding:0.2 tok:0.2 timeless:0.2 houston:0.2 for:0.2 flip:0.2
speak:0.2 nothing:0.2 raise:0.2 vital:0.2 mainly:0.2 charging:0.2 locally:0.2 trials:0.2 became:0.2 feel:0.2
origins:0.2 dental:0.2 fruits:0.2 roll:0.2 domains:0.2 files:0.2 managers:0.2 teachers:0.2 balance:0.2
freedom:0.2 engagement:0.2 sized:0.2 foreign:0.2 vulnerability:0.2 promise:0.2 function:0.2 beat:0.2
retention:0.2 chip:0.2 optimize:0.2 treated:0.2 temperature:0.2 mess:0.2 match:0.2 sec:0.2 colors:0.2
assign:0.2 ultimately:0.2 plants:0.2 history:0.2 administrator:0.2 attract:0.2 covers:0.2 groups:0.2
azure:0.2 battle:0.2 targeting:0.2 highlight:0.2 descriptions:0.2 tests:0.2 larger:0.2 beneficial:0.2
closely:0.2 enhancing:0.2 ergonomic:0.2 extensions:0.2 aesthetic:0.2 area:0.2 authorization:0.2 language:0.2
trading:0.2 offerings:0.2 provider:0.2 linear:0.2 within:0.2 seamlessly:0.2 combine:0.2 combined:0.2
standout:0.2 drivers:0.2 glass:0.2 superior:0.2 accuracy:0.2 measurable:0.2 afraid:0.2 fixes:0.2 theory:0.2
district:0.2 choose:0.2 towards:0.2 widespread:0.2 square:0.2 agreements:0.2 church:0.2 rigorous:0.2
taking:0.2 variables:0.2 foster:0.2 out:0.2 particular:0.2 windows:0.2 minimize:0.2 some:0.2
manufacturer:0.2 aesthetics:0.2 friend:0.2 vintage:0.2 choice:0.2 cooling:0.2 offered:0.2 labels:0.2
motor:0.2 personalize:0.2 further:0.2 walls:0.2 transition:0.2 seriously:0.2 little:0.2 americans:0.2
crafting:0.2 compute:0.2 route:0.2 beginning:0.2 costly:0.2 target:0.2 learning:0.2 preferred:0.2
personality:0.2 collaboration:0.2 modern:0.2 assess:0.2 miller:0.2 workload:0.2 exit:0.2 leaf:0.2
potentially:0.2 exams:0.2 typing:0.2 advance:0.2 interesting:0.2 priorities:0.2 autonomous:0.2 aims:0.2
layer:0.2 cake:0.2 plan:0.2 vehicles:0.2 native:0.2 durable:0.2 environments:0.2 usability:0.2 symptoms:0.2
consuming:0.2 automatically:0.2 sources:0.2 fellow:0.2 reflects:0.2 impossible:0.2 environment:0.2
recipe:0.2 sheets:0.2 institutions:0.2 worker:0.3 reminders:0.3 hiring:0.3 builders:0.3 operate:0.3
interior:0.3 uncover:0.3 seconds:0.3 checked:0.3 minimalist:0.3 countries:0.3 having:0.3 workspace:0.3
north:0.3 giant:0.3 token:0.3 roi:0.3 team:0.3 cast:0.3 taught:0.3 streamlined:0.3 creators:0.3 parallel:0.3
desired:0.3 implementing:0.3 fundamentals:0.3 simpler:0.3 land:0.3 engage:0.3 stick:0.3 improvements:0.3
worldwide:0.3 animal:0.3 greatly:0.3 identifying:0.3 payroll:0.3 startups:0.3 requests:0.3 refined:0.3
initial:0.3 identified:0.3 maximize:0.3 needing:0.3 peer:0.3 commit:0.3 swift:0.3 holds:0.3 flowers:0.3
automate:0.3 labor:0.3 appears:0.3 effectively:0.3 static:0.3 carefully:0.3 george:0.3 cycle:0.3
estimate:0.3 wasn:0.3 defines:0.3 brooklyn:0.3 dozen:0.3 average:0.3 performance:0.3 raising:0.3
personalization:0.3 core:0.3 intensive:0.3 reaching:0.3 client:0.3 reverse:0.3 keywords:0.3 alcohol:0.3
contractor:0.3 rapid:0.3 call:0.3 retirement:0.3 challenging:0.3 parameters:0.3 changes:0.3 usd:0.3
alongside:0.3 want:0.3 inform:0.3 increased:0.3 treat:0.3 element:0.3 listening:0.3 chicago:0.3 serious:0.3
coordination:0.3 providers:0.3 accounts:0.3 integrated:0.3 constraints:0.3 skills:0.3 expected:0.3
raises:0.3 coupons:0.3 impact:0.3 stronger:0.3 breakfast:0.3 feature:0.3 ports:0.3 savings:0.3 query:0.3
old:0.3 principles:0.3 duration:0.3 patterns:0.3 multi:0.3 sequence:0.3 plastic:0.3 biggest:0.3 cs:0.3
properly:0.3 enterprises:0.3 hosted:0.3 weights:0.3 tackle:0.3 branding:0.3 fastest:0.3 arc:0.3
complicated:0.3 necessarily:0.3 academic:0.3 timeline:0.3 beans:0.3 play:0.3 visited:0.3 switching:0.3
passing:0.3 kinds:0.3 pool:0.3 conscious:0.3 feed:0.3 proposals:0.3 has:0.3 acts:0.3 role:0.3 ships:0.3
pandemic:0.3 song:0.3 bi:0.3 custom:0.3 alignment:0.3 meets:0.3 stage:0.3 strange:0.3 minor:0.3 homes:0.3
importance:0.3 authentic:0.3 healthy:0.3 keep:0.3 machine:0.3 leveraging:0.3 effective:0.3 so:0.3 gate:0.3
various:0.3 wait:0.3 sensor:0.3 jump:0.3 releases:0.3 profits:0.3 effort:0.3 agriculture:0.3 extract:0.3
successful:0.3 aligned:0.3 broader:0.3 methods:0.3 restrictions:0.3 reliability:0.3 differences:0.3
equal:0.3 dual:0.3 compiled:0.3 permits:0.3 thoughts:0.3 huge:0.3 capable:0.3 buying:0.3 protocols:0.3
replaced:0.3 entirely:0.3 pretty:0.3 trick:0.3 continuous:0.3 moment:0.3 posted:0.3 fairly:0.3 ways:0.3
attributes:0.3 schedules:0.3 administrative:0.3 peak:0.3 differently:0.3 outcomes:0.3 reflect:0.3 looked:0.3
expenses:0.3 attached:0.3 visualization:0.3 embedded:0.3 natural:0.3 html:0.3 competitors:0.3
transforming:0.3 group:0.3 speaker:0.3 focused:0.3 mind:0.3 claude:0.3 pull:0.3 trends:0.3 guard:0.3
upfront:0.3 hair:0.3 few:0.3 mobile:0.3 brings:0.3 unnecessary:0.3 meta:0.3 favor:0.3 utilize:0.3 decent:0.3
whose:0.3 pressure:0.3 spread:0.3 scientists:0.3 dance:0.3 rice:0.3 permission:0.3 automation:0.3
easiest:0.3 met:0.3 investments:0.3 shoulder:0.3 processed:0.3 cheaper:0.3 complexity:0.3 skill:0.3
obvious:0.3 evolution:0.3 before:0.3 rust:0.3 contrast:0.3 occur:0.3 suppliers:0.3 eventually:0.3
prioritize:0.3 born:0.3 deeper:0.3 degree:0.3 direct:0.3 balancing:0.3 initiatives:0.3 contracts:0.3
frequently:0.3 basket:0.3 friendly:0.3 designers:0.3 centre:0.3 maintains:0.3 architects:0.3 ethical:0.3
engineered:0.3 certificates:0.3 packing:0.3 an:0.3 shifting:0.3 maintained:0.3 tour:0.3 empowering:0.3
energy:0.3 segment:0.3 wouldn:0.3 house:0.3 rarely:0.3 signals:0.3 thorough:0.3 million:0.3 actions:0.3
technically:0.3 integrating:0.3 amounts:0.3 placed:0.3 interactions:0.3 showed:0.3 sees:0.3 automating:0.3
austin:0.3 supports:0.3 moves:0.3 numerous:0.3 momentum:0.3 besides:0.3 ensures:0.3 attend:0.3 wherever:0.3
these:0.3 different:0.3 simplicity:0.3 feeling:0.3 planning:0.3 mechanism:0.3 experiment:0.3 famous:0.3
file:0.3 additionally:0.3 contractors:0.3 sending:0.3 responsibilities:0.3 achieve:0.3 junior:0.4 ranges:0.4
don:0.4 features:0.4 shared:0.4 difficult:0.4 decisions:0.4 tricky:0.4 credits:0.4 examine:0.4 served:0.4
michael:0.4 friends:0.4 entry:0.4 considered:0.4 functions:0.4 excellent:0.4 streams:0.4 iron:0.4
credibility:0.4 pages:0.4 searching:0.4 around:0.4 gradually:0.4 exists:0.4 subjects:0.4 sky:0.4
incorporating:0.4 young:0.4 intel:0.4 true:0.4 inventory:0.4 establishing:0.4 bound:0.4 multiple:0.4
attacks:0.4 flavor:0.4 branch:0.4 cheapest:0.4 keys:0.4 failures:0.4 completion:0.4 sitting:0.4 achieved:0.4
centralized:0.4 reduce:0.4 installation:0.4 martin:0.4 introduce:0.4 cherry:0.4 francisco:0.4 weeks:0.4
established:0.4 aware:0.4 time:0.4 as:0.4 refund:0.4 lessons:0.4 git:0.4 periods:0.4 milk:0.4 apis:0.4
gaining:0.4 eco:0.4 sony:0.4 combat:0.4 increase:0.4 say:0.4 signs:0.4 concept:0.4 too:0.4 hundreds:0.4
supportive:0.4 footprint:0.4 loads:0.4 meeting:0.4 intuitive:0.4 debt:0.4 adopting:0.4 fixed:0.4 aligns:0.4
requiring:0.4 challenges:0.4 organize:0.4 narrow:0.4 stored:0.4 introduction:0.4 georgia:0.4 it:0.4 fits:0.4
submitted:0.4 happen:0.4 dashboards:0.4 foot:0.4 careful:0.4 basically:0.4 shield:0.4 growth:0.4 states:0.4
aren:0.4 expanded:0.4 supporting:0.4 recommendations:0.4 shift:0.4 predictive:0.4 cups:0.4 seems:0.4
proactive:0.4 implementation:0.4 documents:0.4 place:0.4 workouts:0.4 removed:0.4 fundamental:0.4 arms:0.4
scenarios:0.4 lacks:0.4 maybe:0.4 tested:0.4 enhances:0.4 coding:0.4 adds:0.4 grade:0.4 less:0.4 move:0.4
processes:0.4 stages:0.4 greater:0.4 saves:0.4 streaming:0.4 currently:0.4 defined:0.4 root:0.4 patrick:0.4
planned:0.4 equivalent:0.4 structures:0.4 manufacturers:0.4 machines:0.4 creation:0.4 theft:0.4
precision:0.4 one:0.4 scaling:0.4 hand:0.4 visually:0.4 human:0.4 japan:0.4 encryption:0.4 trail:0.4
listed:0.4 suggest:0.4 las:0.4 strategies:0.4 let:0.4 unified:0.4 given:0.4 extended:0.4 principal:0.4
originally:0.4 fiber:0.4 checks:0.4 certification:0.4 steel:0.4 agencies:0.4 quarter:0.4 containers:0.4
fair:0.4 strict:0.4 plates:0.4 situations:0.4 doesn:0.4 bigger:0.4 tutorial:0.4 repeat:0.4 roughly:0.4
confused:0.4 containing:0.4 impressive:0.4 progress:0.4 end:0.4 low:0.4 examples:0.4 honestly:0.4
specialized:0.4 doctors:0.4 conference:0.4 monitoring:0.4 manually:0.4 mit:0.4 oriented:0.4 ocean:0.4
suitable:0.4 count:0.4 extends:0.4 taken:0.4 interactive:0.4 hope:0.4 caught:0.4 switch:0.4 extensive:0.4
fee:0.4 push:0.4 gains:0.4 sensors:0.4 john:0.4 motivation:0.4 depend:0.4 varies:0.4 smartphone:0.4
technique:0.4 straight:0.4 agents:0.4 throughout:0.4 preparation:0.4 specify:0.4 weight:0.4 convert:0.4
primarily:0.4 against:0.4 niche:0.4 compensation:0.4 commands:0.4 loss:0.4 protocol:0.4 responsive:0.4
snacks:0.4 straightforward:0.4 forget:0.4 priority:0.4 shows:0.4 southern:0.4 construction:0.4 her:0.4
bottom:0.4 equipped:0.4 transparent:0.4 load:0.4 operates:0.4 inquiry:0.4 affected:0.4 popularity:0.4
backed:0.4 lbs:0.4 standing:0.4 titles:0.4 exact:0.4 adjustments:0.4 choosing:0.4 thing:0.4 saturday:0.4
followers:0.4 what:0.4 salary:0.4 daunting:0.4 apps:0.4 transformative:0.4 percentage:0.4 deeply:0.4
existing:0.4 description:0.4 professor:0.4 incorporate:0.4 small:0.5 workforce:0.5 grocery:0.5 months:0.5
stone:0.5 scalability:0.5 kevin:0.5 massive:0.5 evaluate:0.5 engine:0.5 proven:0.5 re:0.5 github:0.5
ignore:0.5 vegas:0.5 server:0.5 specs:0.5 valuable:0.5 concise:0.5 courses:0.5 optimized:0.5
developments:0.5 optimal:0.5 techniques:0.5 packed:0.5 encourages:0.5 ons:0.5 reliable:0.5 works:0.5 nyc:0.5
noting:0.5 president:0.5 thoughtful:0.5 capabilities:0.5 who:0.5 recommends:0.5 named:0.5 speaking:0.5
might:0.5 breath:0.5 budgeting:0.5 hasn:0.5 connections:0.5 durability:0.5 expensive:0.5 receives:0.5
paced:0.5 draw:0.5 vehicle:0.5 sugar:0.5 represents:0.5 household:0.5 present:0.5 agile:0.5 satisfaction:0.5
british:0.5 controls:0.5 produced:0.5 sku:0.5 appeared:0.5 issue:0.5 talking:0.5 social:0.5 hr:0.5 yet:0.5
work:0.5 followed:0.5 record:0.5 versatile:0.5 shape:0.5 sensitive:0.5 align:0.5 portfolio:0.5 adjusting:0.5
moreover:0.5 gaming:0.5 stability:0.5 layout:0.5 mar:0.5 ecosystem:0.5 efficiently:0.5 wider:0.5
represent:0.5 executives:0.5 gemini:0.5 person:0.5 analyze:0.5 consultation:0.5 involved:0.5 dan:0.5
result:0.5 messaging:0.5 tier:0.5 affects:0.5 variable:0.5 together:0.5 port:0.5 check:0.5 bulk:0.5 nine:0.5
optional:0.5 metadata:0.5 poor:0.5 handy:0.5 appropriate:0.5 half:0.5 portion:0.5 levels:0.5 percent:0.5
strategy:0.5 remain:0.5 extend:0.5 clients:0.5 judge:0.5 unlimited:0.5 problem:0.5 ins:0.5 computing:0.5
cost:0.5 connectivity:0.5 stable:0.5 whether:0.5 trained:0.5 pdf:0.5 globally:0.5 enables:0.5 both:0.5
thinking:0.5 proof:0.5 logs:0.5 month:0.5 pattern:0.5 ages:0.5 inner:0.5 ten:0.5 feels:0.5 pasta:0.5
going:0.5 happens:0.5 gather:0.5 component:0.5 door:0.5 paper:0.5 ram:0.5 fill:0.5 foundational:0.5
convenient:0.5 keeps:0.5 entire:0.5 below:0.5 extra:0.5 produces:0.5 will:0.5 sophisticated:0.5 tends:0.5
details:0.5 creek:0.5 dependencies:0.5 handles:0.5 cuts:0.5 leather:0.5 bath:0.5 annually:0.5 european:0.5
logging:0.5 dinner:0.5 fat:0.5 sex:0.5 servers:0.5 authority:0.5 expect:0.5 without:0.5 ev:0.5 camera:0.5
optimizing:0.5 flash:0.5 critical:0.5 diego:0.5 describes:0.5 specifically:0.5 curve:0.5 drop:0.5 nearby:0.5
strengths:0.5 installing:0.5 lite:0.5 water:0.5 pain:0.5 three:0.5 facing:0.5 wanted:0.5 struggling:0.5
response:0.5 artists:0.5 seasons:0.5 addresses:0.5 park:0.5 aspects:0.5 essentially:0.5 therefore:0.5
plenty:0.5 explain:0.5 iconic:0.5 look:0.5 state:0.5 french:0.5 guests:0.5 phase:0.5 default:0.5 promote:0.5
makes:0.5 recommendation:0.5 fish:0.5 collective:0.5 heat:0.5 scalable:0.5 loop:0.6 must:0.6 cup:0.6
faster:0.6 frameworks:0.6 scheduling:0.6 charger:0.6 reduced:0.6 visual:0.6 newer:0.6 times:0.6 resource:0.6
model:0.6 coming:0.6 high:0.6 grab:0.6 targeted:0.6 quick:0.6 slightly:0.6 hands:0.6 dishes:0.6 during:0.6
still:0.6 improves:0.6 letter:0.6 combines:0.6 lies:0.6 ship:0.6 reality:0.6 selecting:0.6 setting:0.6
slip:0.6 san:0.6 crucial:0.6 enabled:0.6 eating:0.6 setup:0.6 mix:0.6 included:0.6 improving:0.6 grain:0.6
essential:0.6 scene:0.6 applying:0.6 chair:0.6 covering:0.6 queries:0.6 measures:0.6 addition:0.6
consistency:0.6 implement:0.6 expanding:0.6 template:0.6 routine:0.6 roadmap:0.6 lost:0.6 timing:0.6
infrastructure:0.6 perks:0.6 prompt:0.6 improvement:0.6 channels:0.6 curious:0.6 powerful:0.6 like:0.6
comes:0.6 attention:0.6 authentication:0.6 teach:0.6 meanwhile:0.6 lower:0.6 lesson:0.6 holder:0.6 knows:0.6
something:0.6 cutting:0.6 graphic:0.6 instruction:0.6 obtain:0.6 properties:0.6 performed:0.6 specified:0.6
base:0.6 but:0.6 approaches:0.6 database:0.6 technological:0.6 concerned:0.6 manual:0.6 soft:0.6 mid:0.6
algorithms:0.6 equipment:0.6 limits:0.6 datasets:0.6 awareness:0.6 winner:0.6 those:0.6 festival:0.6
them:0.6 early:0.6 pre:0.6 ml:0.6 object:0.6 upper:0.6 min:0.6 found:0.6 installed:0.6 protects:0.6 code:0.6
fees:0.6 ability:0.6 consultants:0.6 came:0.6 period:0.6 optimization:0.6 leverage:0.6 mentioned:0.6
deploy:0.6 scheduled:0.6 tuning:0.6 mapping:0.6 proper:0.6 improved:0.6 intermediate:0.6 which:0.6
evolve:0.6 station:0.6 either:0.6 course:0.6 ratings:0.6 campaigns:0.6 people:0.6 immediate:0.6 exist:0.6
designed:0.6 execution:0.6 eliminate:0.6 generally:0.6 run:0.6 begins:0.6 runtime:0.6 hd:0.6 vast:0.6
basics:0.6 considerations:0.6 reducing:0.6 seven:0.6 although:0.6 reusable:0.6 computer:0.6 detail:0.6
monitor:0.6 le:0.6 need:0.6 efficiency:0.6 ownership:0.6 beginner:0.6 mood:0.6 journey:0.6 control:0.6
fix:0.6 tie:0.6 large:0.6 ones:0.7 analyzing:0.7 adults:0.7 certifications:0.7 objectives:0.7 blockchain:0.7
math:0.7 system:0.7 when:0.7 robert:0.7 ecommerce:0.7 estimates:0.7 yes:0.7 rather:0.7 meals:0.7 bit:0.7
minute:0.7 simple:0.7 difficulty:0.7 companies:0.7 elements:0.7 comfortable:0.7 latency:0.7 benchmark:0.7
thousands:0.7 distance:0.7 adding:0.7 likely:0.7 single:0.7 frequent:0.7 busy:0.7 becoming:0.7 usb:0.7
aim:0.7 cool:0.7 full:0.7 whenever:0.7 flight:0.7 compact:0.7 homeowners:0.7 models:0.7 presence:0.7
indeed:0.7 yellow:0.7 pass:0.7 boot:0.7 raised:0.7 channel:0.7 appearance:0.7 several:0.7 mean:0.7 trend:0.7
able:0.7 reduces:0.7 formats:0.7 automatic:0.7 advantages:0.7 maximum:0.7 along:0.7 wants:0.7 integrate:0.7
trying:0.7 town:0.7 sizes:0.7 spend:0.7 taxes:0.7 memory:0.7 sync:0.7 advanced:0.7 exploration:0.7
exciting:0.7 jack:0.7 shaped:0.7 mr:0.7 repository:0.7 logic:0.7 comparison:0.7 widely:0.7 capture:0.7
own:0.7 raw:0.7 released:0.7 red:0.7 ms:0.7 activities:0.7 competitive:0.7 decide:0.7 alone:0.7 across:0.7
distinct:0.7 commonly:0.7 session:0.7 upon:0.7 finished:0.7 gives:0.7 feet:0.7 analysts:0.7 certificate:0.7
told:0.7 its:0.7 take:0.7 johnson:0.7 execute:0.7 keyword:0.7 total:0.7 volume:0.7 saying:0.7 serving:0.7
criteria:0.7 seen:0.7 worry:0.7 where:0.7 known:0.8 much:0.8 offering:0.8 billion:0.8 eat:0.8 evidence:0.8
require:0.8 organizations:0.8 compared:0.8 task:0.8 practices:0.8 him:0.8 making:0.8 developing:0.8
opened:0.8 instructor:0.8 faces:0.8 meaning:0.8 adjustable:0.8 produce:0.8 eligible:0.8 caused:0.8 wide:0.8
conclusion:0.8 leaves:0.8 iso:0.8 trust:0.8 establish:0.8 define:0.8 aspect:0.8 tool:0.8 ongoing:0.8
maintaining:0.8 recognized:0.8 foam:0.8 tiny:0.8 particularly:0.8 programming:0.8 sweet:0.8 filing:0.8
basic:0.8 protein:0.8 seek:0.8 unlike:0.8 benefit:0.8 becomes:0.8 damage:0.8 delivers:0.8 reasons:0.8
project:0.8 ibm:0.8 nvidia:0.8 rest:0.8 idea:0.8 customizable:0.8 pin:0.8 plate:0.8 set:0.8 the:0.8
robust:0.8 instantly:0.8 millions:0.8 reduction:0.8 previously:0.8 their:0.8 combining:0.8 realistic:0.8
spending:0.9 complex:0.9 motion:0.9 quickly:0.9 though:0.9 fuel:0.9 encourage:0.9 booking:0.9 keeping:0.9
anywhere:0.9 yourself:0.9 netflix:0.9 foods:0.9 researchers:0.9 url:0.9 increasingly:0.9 structured:0.9
lots:0.9 dry:0.9 fresh:0.9 overall:0.9 surface:0.9 quiet:0.9 platforms:0.9 lets:0.9 hard:0.9 favorite:0.9
gb:0.9 micro:0.9 integration:0.9 parts:0.9 took:0.9 flexibility:0.9 needs:0.9 way:0.9 hybrid:0.9
prepared:0.9 miles:0.9 includes:0.9 install:0.9 involves:0.9 offers:0.9 away:0.9 kind:0.9 organic:0.9
requirements:0.9 until:0.9 arm:0.9 json:0.9 that:0.9 higher:0.9 nearly:0.9 focuses:0.9 consistent:0.9
someone:0.9 campaign:0.9 easily:0.9 oz:0.9 framework:0.9 integrates:0.9 lightweight:0.9 driven:0.9
fabric:0.9 such:0.9 called:0.9 helps:0.9 comprehensive:0.9 steps:0.9 dimensions:0.9 than:0.9 revenue:0.9
words:1 waste:1 train:1 toward:1 identify:1 dropped:1 same:1 packages:1 trip:1 sessions:1 starting:1
google:1 creates:1 number:1 sometimes:1 itself:1 traditional:1 length:1 usually:1 opening:1 announced:1
zero:1 cover:1 budget:1 his:1 determine:1 if:1 moderate:1 easier:1 key:1 flex:1 while:1 meal:1 between:1
allowing:1 specific:1 they:1 analysis:1 seo:1 every:1 began:1 however:1 concepts:1 console:1 cut:1.1
temporary:1.1 resume:1.1 decades:1.1 command:1.1 completely:1.1 position:1.1 develop:1.1 building:1.1
despite:1.1 exercises:1.1 hotel:1.1 mesh:1.1 runs:1.1 put:1.1 lack:1.1 another:1.1 electrical:1.1
consider:1.1 into:1.1 inches:1.1 ensure:1.1 decision:1.1 analytics:1.1 physical:1.1 engines:1.1
developed:1.1 final:1.1 moving:1.1 approach:1.1 there:1.1 income:1.2 important:1.2 significant:1.2 easy:1.2
chicken:1.2 include:1.2 done:1.2 earlier:1.2 etc:1.2 production:1.2 local:1.2 beginners:1.2 typically:1.2
types:1.2 per:1.2 even:1.2 safe:1.2 flexible:1.2 reported:1.2 regularly:1.2 goals:1.2 tip:1.2 charges:1.2
level:1.3 maintain:1.3 common:1.3 five:1.3 light:1.3 detailed:1.3 directly:1.3 potential:1.3 pros:1.3
businesses:1.3 should:1.3 can:1.3 according:1.3 among:1.3 following:1.4 crm:1.4 ll:1.4 additional:1.4
handle:1.4 were:1.4 many:1.4 lines:1.4 cons:1.4 allows:1.4 capacity:1.4 employees:1.5 built:1.5 each:1.5
tasks:1.6 avoid:1.6 instead:1.6 plant:1.6 begin:1.7 provides:1.7 example:1.7 clean:1.7 rental:1.7 also:1.8
step:1.8 once:1.9 isn:1.9 because:1.9 then:2 focus:2.1 often:2.2 said:2.9`,
  first: `
inBest<1 names.relative<-0.11 -0.46 endsInStop<2 outer.likeSiblings<20 wide.linkShare<0.012 0.05 outer.words<0.0019 -0.29 -0.08 0.03 proseBefore<0.87 near.words<-0.071 -0.05 0.15 -0.22 names.relative<-0.31 isCode<1 outer.words<0.13 -0.35 -0.02 0.07 likeSiblings<2 endsInStop<2 level<2 -0.14 0.09 outer.words<-0.41 -0.02 0.21 linkShare<0.74 near.words<-0.27 page.prose<12000 near.words<-1.3 -0.1 0.31 page.prices<3 0.15 -0.18 isRepeat<1 page.isThread<1 0.43 page.prose<17000 0.3 -0.02 0.08 -0.13
names<-0.59 names<-2 -0.38 outer.words<-0.23 -0.27 near.prose<0.015 page.itemShare<0.38 -0.23 0 depth<6 -0.04 near.prose<0.084 0.03 0.23 inBest<1 proseFromHeadline<0.75 near.linkShare<0.11 near.words<-0.31 -0.05 0.15 headlineScope<0.98 near.prose<0.01 page.linkShare<0.63 -0.15 0.06 0.1 page.itemShare<0.62 -0.22 0.07 -0.26 outer.prose<0.44 near.prose<0.0059 -0.06 outer.likeSiblings<3 vast.lineWidth<180 words<-0.61 -0.03 0.17 -0.14 0.24 near.linkShare<0.38 words<-1.2 0.05 proseFromHeadline<0.93 0.35 0.1 -0.09
names.worst<-0.78 names.worst<-1.1 names<-0.59 -0.33 -0.11 near.prose<0.02 best.prose<0.37 0.04 -0.22 names.relative<0.48 -0.04 0.14 endsInStop<2 near.linkShare<0.11 path.lines<3 -0.13 outer.prose<0.72 vast.lineWidth<210 names.worst<-0.55 -0.07 0.11 -0.17 0.21 best.prose<0.59 path.lines<12 -0.11 0.05 near.linkShare<0.25 -0.04 -0.24 path.lines<5 vast.place<0.8 near.prose<0.01 -0.06 names<-0.84 -0.03 0.2 -0.1 outer.prose<0.049 near.linkShare<0.16 0.15 -0.04 vast.prose<0.63 0.17 names.relative<-0.58 -0.02 0.32
names.worst<-1.1 outer.words<0.13 -0.29 -0.04 inBest<1 best.prose<0.68 names.worst<-0.4 best.prose<0.21 0.04 -0.12 place<0.89 page.isShop<2 0.1 -0.07 -0.12 -0.25 outer.prose<0.44 names.worst<-0.55 proseFromHeadline<0.28 0.06 -0.09 place<0.7 near.prose<0.0026 -0.01 0.17 outer.words<0.028 depth<8 0.04 -0.15 0.13 names.relative<-0.31 -0.04 page.prose<34000 around.linkShare<0.27 wide.lineWidth<6900 words<-1.9 -0.09 place<0.86 0.28 page.itemShare<0.27 0.14 -0.12 -0.13 -0.03 vast.lineWidth<88 -0.18 0.09
path.prose<0.087 names.worst<-1.1 -0.27 proseFromHeadline<0.85 path.prose<0.00023 level<2 vast.lineWidth<12 0.1 inTable<1 page.prose<1100 -0.05 -0.2 0.07 0.06 near.firstWords<0.1 path.lines<3 -0.07 0.05 0.12 -0.21 names.worst<-1.1 inMain<1 inItem<1 -0.22 0.05 -0.04 copies<2 path.prose<0.69 proseFromHeadline<0.7 proseFromHeadline<-0.0054 capitalShare<0.0083 -0.13 0.09 page.prose<34000 0.2 -0.08 inMain<1 names.worst<-0.15 -0.12 0.07 0.1 vast.lineWidth<6900 capitalShare<0.091 0.28 0.04 -0.12 -0.09
names<-1.1 names<-2.5 -0.25 endsInStop<2 -0.15 0.02 path.prose<0.14 around.linkShare<0.087 names<-0.17 -0.06 0.08 headlineScopeDepth<3 page.linkShare<0.69 names<0.98 -0.11 0.05 outer.lineWidth<13 -0.06 0.19 inMain<1 -0.23 -0.07 place<0.83 endsInStop<2 wide.lineWidth<290 0.1 path.linkShare<0.0044 -0.2 0.06 linesFromHeadline<67 vast.prose<0.63 headlineScope<0.96 0.2 vast.prose<0.51 0.07 -0.18 0.26 outer.lineWidth<200 0.16 -0.11 path.prose<0.69 headlineScope<0.96 0.01 page.linkShare<0.063 0.05 -0.24 0.15
names.relative<-0.31 names.worst<-1.1 -0.24 path.prose<0.087 -0.15 0 path.prose<0.58 near.words<0.013 names.worst<-0.35 inMain<1 words.heading<0.12 names.relative<0.48 -0.23 page.hasMain<1 -0.02 -0.19 0.06 path.prose<0.0075 -0.1 0.03 copies<2 path.prose<0.052 inMain<1 -0.08 0.04 place<0.73 0.14 -0.03 wide.lineWidth<11 0.09 -0.14 copies<2 page.prices<49 outer.prose<0.02 0.01 0.17 -0.15 -0.08 near.words<-0.4 -0.04 page.width<48000 page.prices<37 linkShare<0.74 0.24 -0.05 -0.03 -0.04
names.worst<-1.1 inArticle<1 headlineScope<0.47 0 outer.words<0.18 -0.23 0.02 page.itemShare<0.47 -0.07 0.18 inBest<1 vast.lineWidth<61 words<-0.7 -0.11 inTable<1 page.prose<1100 outer.likeSiblings<7 0.01 0.19 outer.linkShare<0.62 0.02 -0.13 0.17 vast.linkShare<0.27 -0.23 0.03 names.own<0 headlineScope<0.96 -0.11 0.04 copies<2 vast.place<0.87 page.prose<14000 path.linkShare<0.62 0.19 -0.02 page.isThread<1 path.lines<24 page.itemShare<0.056 0.09 -0.13 0.18 -0.15 path.lines<4 -0.12 0.06 -0.09
path.prose<0.015 inNav<1 near.words<-0.31 best.prose<0.21 0 page.itemShare<0.62 -0.17 0.05 best.prose<0.68 after.width<1 -0.07 page.isShop<2 0.1 -0.05 vast.linkShare<0.058 path.linkShare<0.055 0.07 -0.1 page.itemShare<0.62 -0.13 0.06 -0.24 path.prose<0.69 near.words<-0.57 -0.11 proseBefore<0.51 linesFromHeadline<160 likeSiblings<2 wide.lineWidth<130 0.08 -0.05 0.14 -0.05 near.words<0.082 width<110 0.03 -0.08 outer.prose<0.86 0.01 0.15 near.words<-0.4 -0.02 linesFromHeadline<76 0.22 outer.lineWidth<200 0.13 -0.12
names.worst<-1.1 headlineScope<0.99 near.prose<0.01 -0.15 0 -0.22 copies<2 path.lines<3 titleShare<0.14 -0.14 0.03 linesFromHeadline<67 around.linkShare<0.2 depth<8 names.own<-0.69 -0.03 linkShare<0.21 0.2 0 best.prose<0.94 0.17 headlineScope<0.96 0.05 outer.lineWidth<140 0.07 -0.18 names.own<-0.1 0.12 linesFromHeadline<3 -0.14 proseFromHeadline<0.4 0.13 -0.07 path.lines<24 -0.04 page.isThread<1 page.prose<34000 0.12 headlineScope<0.98 0.09 -0.16 -0.11 path.lines<110 level<2 -0.13 0.04 0.08
names<-2.5 names.worst<-1.1 -0.2 -0.02 endsInStop<2 vast.place<0.9 wide.place<0.069 -0.1 wide.prose<0.28 wide.lineWidth<12 0.11 names.relative<2.1 page.itemShare<0.015 0.03 page.itemShare<0.62 -0.14 0.08 0.04 names<0.071 0.01 0.09 -0.13 path.prose<0.69 names.relative<2.1 vast.prose<0.79 before.linkShare<0.055 path.lines<16 outer.words<-0.12 -0.1 0.07 path.lines<28 -0.23 -0.01 0.09 vast.place<0.87 page.linkShare<0.43 0.09 -0.04 -0.05 0.11 likeSiblings<2 -0.01 depth<11 page.width<48000 0.22 0 -0.05
headlineScopeDepth<3 words<-0.61 path.prose<0.14 -0.07 digitShare<0.033 0.07 -0.1 path.prose<0.69 page.prose<34000 words.after<0.027 capitalShare<0.0083 likeSiblings<8 0.01 wide.prose<0.67 -0.22 0.04 inNav<1 wide.place<0.9 0.07 -0.04 -0.12 0.12 -0.12 capitalShare<0.11 depth<12 0.18 -0.07 -0.07 outer.linkShare<0.18 near.words<0.045 page.isShop<1 words<-0.45 -0.09 page.prose<14000 0.05 -0.07 -0.13 path.prose<0.45 0.03 0.15 headlineScope<0.59 0.03 near.likeSiblings<15 outer.lineWidth<100 -0.2 0.01 0.01
outer.words<-0.45 best.prose<0.21 0.06 inArticle<1 headlineScope<0.78 -0.03 -0.19 -0.01 headlineScopeDepth<2 path.prose<0.58 page.isModern<1 -0.06 page.hasMain<1 0.17 page.prices<12 0.08 -0.06 0.17 around.linkShare<0.2 vast.prose<0.63 headlineScope<0.88 0.02 -0.16 page.width<48000 likeSiblings<7 headlineScope<0.83 best.prose<0.95 vast.prose<0.84 0.11 -0.05 best.prose<0.98 -0.25 -0.01 0.06 0.13 headlineScope<0.94 0.1 -0.21 headlineScope<0.99 best.prose<0.59 0.03 linkKind<3 -0.11 0.09 vast.likeSiblings<2 -0.19 0.04
names.worst<-2.1 -0.18 words<0.08 vast.place<0.87 linesFromHeadline<3 linesFromHeadline<-250 place<0.7 0.06 -0.08 path.prose<0.22 -0.18 0.06 page.width<5300 0.11 vast.linkShare<0.0053 page.width<15000 capitalShare<0.011 -0.1 0.1 -0.18 path.lines<12 names.best<0.42 0.03 vast.linkShare<0.24 -0.09 0.04 page.isThread<1 vast.linkShare<0.12 0.11 0.02 -0.06 path.lines<28 -0.13 0 outer.prose<0.44 names.best<0.25 0.1 words.heading<-0.45 -0.07 vast.place<0.67 0.05 -0.04 page.width<48000 names.worst<-0.65 0.01 0.15 -0.1
names.worst<-2.1 -0.17 endsInStop<2 after.width<19 outer.likeSiblings<7 path.lines<140 -0.1 0.06 0.04 near.lineWidth<120 path.lines<6 -0.03 wide.lineWidth<22 -0.03 0.09 wide.linkShare<0.0067 -0.14 0.01 linesFromHeadline<36 names.own<-0.4 -0.07 copies<2 page.isShop<1 around.width<410 0.01 0.15 -0.02 -0.07 outer.linkShare<0.037 headlineScope<0.83 names.best<0.42 0.04 -0.18 vast.prose<0.84 place<0.62 0.03 -0.15 vast.linkShare<0.089 0.11 -0.09 near.firstWords<0.1 wide.lineWidth<81 page.isArticle<1 0.02 -0.14 0.06 0.12
proseFromHeadline<0.75 names.own<-0.54 level<2 -0.11 0.11 inHeader<1 titleShare<0.071 vast.linkShare<0.049 wide.prose<0.5 vast.linkShare<0.022 vast.lineWidth<16 0.08 -0.11 0.11 0.1 proseBefore<0.24 -0.07 vast.prose<0.071 0.15 vast.lineWidth<78 -0.03 0.08 vast.linkShare<0.022 vast.prose<0.9 digitShare<0.0083 vast.linkShare<0.016 0.03 -0.09 -0.13 0.1 near.words<-1.3 -0.08 isRepeat<1 after.width<13 proseFromHeadline<0.46 0.08 -0.06 outer.lineWidth<22 -0.02 0.12 -0.01 -0.11 near.words<0.013 vast.lineWidth<12 0.05 -0.11 0
names.relative<-1.4 -0.14 copies<2 names.relative<2.1 words<0.08 wide.place<0.069 -0.07 vast.place<0.67 wide.prose<0.9 page.prose<4000 0.06 names<0.49 -0.07 0.03 0.09 names<0.82 inBody<1 -0.08 0.07 0.02 outer.prose<0.72 words.heading<-0.45 -0.08 0.04 page.prose<34000 likeSiblings<2 -0.01 wide.linkShare<0.14 0.17 -0.01 -0.09 page.prices<37 wide.place<0.87 wide.lineWidth<11 -0.05 place<0.16 -0.02 0.13 -0.01 page.prose<4400 0.01 -0.17 page.tables<0.053 page.prose<360 0.06 -0.08 0.06
inNav<1 proseFromHeadline<0.75 path.prose<0.69 level<2 place<0.8 copies<2 proseBefore<0.0092 -0.07 words.heading<-0.67 wide.linkShare<0.0014 -0.13 0.02 outer.lineWidth<140 0.07 page.prose<17000 near.linkShare<0.011 vast.prose<0.9 page.prose<4900 0.02 -0.2 0 0.05 words.heading<-0.45 -0.08 0.12 -0.05 outer.prose<0.2 0.01 -0.12 0.1 near.lineWidth<6900 linesFromHeadline<76 linkShare<0.21 0.15 -0.05 wide.linkShare<0.018 -0.09 0.07 -0.07 page.prose<360 0.17 wide.linkShare<0.12 near.likeSiblings<3 -0.05 0.04 -0.11 -0.17
names.relative<-1.9 -0.13 near.firstWords<-1.3 -0.1 page.isShop<2 after.width<1 vast.lineWidth<61 0.01 wide.prose<0.5 -0.15 -0.02 level<2 capitalShare<0.042 page.prices<49 names.relative<0.73 wide.prose<0.93 words.heading<0.12 near.words<-0.2 0.03 near.words<0.082 -0.1 0 0.08 page.prose<34000 0.09 -0.1 likeSiblings<2 names<1.2 0.07 outer.linkShare<0.037 -0.15 0.03 copies<2 near.words<-0.4 -0.01 0.15 0 -0.12 page.prices<3 -0.03 0.04 0.1 names.relative<0.87 page.prices<1 0.04 -0.13 0
outer.words<-0.45 vast.prose<1 page.isArticle<1 wide.prose<0.95 outer.linkShare<0.029 -0.1 0.02 0.1 -0.1 -0.14 path.lines<5 page.isArticle<1 width<19 -0.07 outer.prose<0.44 0.07 -0.02 -0.1 names.relative<0.24 likeSiblings<3 path.lines<31 headlineScope<0.96 -0.06 0.08 0.15 wide.prose<0.67 -0.1 endsInStop<2 -0.05 linesFromHeadline<86 0.12 -0.07 likeSiblings<3 linesFromHeadline<36 0.07 width<320 0 path.linkShare<0.0044 -0.16 0.04 page.isThread<1 linesFromHeadline<-9 -0.05 0.11 linesFromHeadline<130 0.05 -0.14
inNav<1 path.lines<6 titleShare<0.25 near.words<0.35 names.own<0.3 -0.09 0 0.05 capitalShare<0.042 0.08 -0.01 page.prose<2000 outer.lineWidth<18 path.lines<140 path.lines<45 outer.words<-0.12 -0.04 0.1 -0.1 0.11 copies<2 0.18 0.02 proseFromHeadline<0.58 page.prices<19 best.prose<0.98 outer.linkShare<0.015 page.prose<12000 0.01 -0.14 path.lines<22 proseFromHeadline<0 -0.08 0.04 0.11 best.prose<1 0.12 0.01 names.best<0.46 0.02 page.prose<11000 0 -0.17 around.linkShare<0.15 0 -0.1 -0.14
inFooter<1 words.after<0.027 best.prose<0.21 vast.lineWidth<23 -0.01 0.12 links<2 page.linkShare<0.028 0.09 vast.place<0.67 linesFromHeadline<3 inMain<1 linesFromHeadline<-250 0 -0.14 0.04 names.best<0.37 page.prose<15000 0.07 -0.05 before.linkShare<0.055 page.linkShare<0.4 best.prose<1 0.01 -0.09 -0.11 0.06 outer.lineWidth<170 linesFromHeadline<220 page.prose<2900 -0.02 page.linkShare<0.096 0.01 -0.12 0.01 0.04 -0.1 around.width<2700 linesFromHeadline<220 linkShare<0.74 0.06 -0.02 -0.02 linesFromHeadline<36 0.04 -0.1 -0.13
names.relative<2.1 inTable<1 page.prose<360 0.1 endsInStop<2 outer.linkShare<0.62 path.lines<36 path.prose<0.052 -0.02 isCode<1 near.linkShare<0.011 -0.16 -0.04 0.01 page.prose<9200 0.1 -0.03 names<0.2 -0.11 0.01 path.prose<0.69 path.linkShare<0.01 names.best<0.21 0.03 inQuote<1 wide.lineWidth<73 0 inList<1 -0.13 0.01 0.08 page.isShop<1 place<0.89 0.06 -0.07 -0.07 0.08 0.1 outer.lineWidth<18 -0.04 path.lines<10 names.best<0.29 0.09 page.prose<2900 0.05 -0.05 0.12
headlineScopeDepth<2 page.linkShare<0.063 0.13 page.isModern<1 -0.04 page.hasMain<1 place<0.19 -0.03 0.12 page.prices<10 page.linkShare<0.15 near.lineWidth<120 0.04 -0.1 width<23 -0.03 0.09 near.likeSiblings<5 -0.1 0.05 near.firstWords<-1.3 -0.1 inNav<1 page.tables<0.17 inArticle<1 level<2 place<0.19 -0.09 -0.02 0.04 before.width<2 -0.08 best.prose<1 names.own<-0.54 inItem<1 -0.08 0.07 capitalShare<0.13 0.09 -0.03 -0.05 page.prices<19 page.isModern<1 -0.1 0.06 -0.17 -0.1
linkKind<3 linkShare<0.21 outer.words<-0.073 page.tables<0.053 wide.prose<0.93 -0.04 copies<2 0.04 -0.05 place<0.83 0.09 -0.05 vast.prose<0.98 best.prose<0.87 0.05 path.prose<0.69 page.linkShare<0.14 best.prose<0.96 -0.15 outer.prose<0.98 copies<2 0.05 -0.05 -0.1 vast.lineWidth<210 0.06 -0.09 around.width<1200 -0.04 0.12 0.07 page.linkShare<0.63 around.linkShare<0.68 depth<8 -0.08 0.01 -0.13 vast.prose<0.98 inNav<1 0.1 -0.07 -0.09 outer.prose<0.11 words.heading<-0.78 -0.01 0.16 -0.03
headlineScopeDepth<2 page.linkShare<0.096 page.itemShare<0.019 0.12 -0.04 wide.linkShare<0.025 wide.prose<0.1 0.07 near.prose<0.78 names.own<0.12 -0.15 0.04 0.05 vast.linkShare<0.7 words.after<-1.2 -0.05 0.06 -0.03 page.itemShare<0.47 names.relative<0.24 outer.linkShare<0.0013 0.01 page.itemShare<0.38 -0.08 0.05 before.width<20 names.best<0.37 wide.prose<0.14 0.07 vast.linkShare<0.12 0.05 -0.08 -0.07 names.own<-0.1 names.best<0.42 0.04 -0.11 names.relative<2.1 page.linkShare<0.15 0.05 -0.03 page.linkShare<0.17 -0.01 0.11 headlineScopeDepth<3 0.16 -0.02
words<-1.2 -0.06 linkKind<3 path.prose<0.00023 proseBefore<1 digitShare<0.0083 -0.07 best.prose<0.75 0.05 -0.06 vast.prose<0.84 0.14 -0.04 headlineScopeDepth<2 near.likeSiblings<4 0.02 0.1 vast.prose<0.63 inArticle<1 -0.08 outer.prose<0.98 0.09 -0.08 outer.likeSiblings<2 names<1.4 names.worst<-0.22 best.prose<0.96 best.prose<0.95 vast.prose<0.9 outer.lineWidth<200 0.09 -0.06 -0.04 -0.15 0.05 linesFromHeadline<36 0.01 -0.1 0.06 vast.prose<0.84 near.likeSiblings<10 0.13 -0.04 0.02 near.place<0.47 0.12 -0.03
wide.place<0.95 near.likeSiblings<3 titleShare<0.091 near.words<-0.31 -0.06 -0.01 wide.linkShare<0.0067 headlineScope<0.83 -0.06 0.01 0.02 inList<1 names.worst<-0.22 titleShare<0.15 path.prose<0.45 path.prose<0.087 0.03 -0.08 place<0.76 0.12 -0.03 depth<9 0.1 -0.01 headlineScope<0.83 headlineScope<0.3 0.07 vast.likeSiblings<3 -0.13 0.02 near.likeSiblings<7 -0.03 outer.likeSiblings<2 0.09 near.likeSiblings<10 0.07 -0.07 names.worst<-0.46 -0.01 names.own<0 near.likeSiblings<10 0.08 -0.06 0.16 outer.likeSiblings<7 -0.08 0.03
wide.lineWidth<11 page.prices<5 proseFromHeadline<0.16 -0.08 0.06 0.15 near.lineWidth<21 outer.linkShare<0.021 0.01 inItem<1 -0.09 inBest<0 0.06 -0.05 vast.lineWidth<41 vast.prose<0.72 page.isModern<2 0.08 proseFromHeadline<0.068 0.02 -0.08 proseFromHeadline<0 -0.03 near.place<0.38 0.1 0 page.prices<19 proseFromHeadline<0.4 0.03 page.prices<3 page.prices<1 around.linkShare<0.12 0 wide.prose<0.4 -0.1 -0.01 -0.09 names<-0.59 -0.04 0.1 names<-1.1 0.05 vast.prose<0.92 -0.14 wide.lineWidth<100 -0.06 0.06
inNav<1 near.likeSiblings<2 page.prose<2000 0.04 inBody<1 names<0.82 outer.prose<0.2 vast.linkShare<0.049 best.prose<0.96 best.prose<0.94 0.05 -0.11 0.1 vast.lineWidth<41 path.prose<0.0028 -0.04 0.07 -0.08 words<0.08 -0.14 -0.03 outer.prose<0.2 -0.04 0.06 vast.linkShare<0.0053 -0.06 0.09 inList<1 vast.lineWidth<41 page.prices<19 0.01 0.13 page.prose<8400 -0.04 page.prose<12000 0.1 outer.prose<0.86 vast.linkShare<0.022 -0.12 0.02 0.05 vast.lineWidth<56 page.prose<4900 0.05 -0.09 0.11 -0.09
path.lines<2 -0.04 copies<2 page.width<5300 0.06 page.itemShare<0.015 page.hasMain<1 linesFromHeadline<86 page.width<8100 names<-0.17 0.07 -0.1 0.07 -0.11 wide.lineWidth<27 -0.02 outer.words<-0.56 -0.03 0.1 page.itemShare<0.025 page.hasMain<1 0.03 -0.12 page.isModern<2 near.linkShare<0.074 path.lines<28 -0.14 0.03 0.02 wide.linkShare<0.12 wide.linkShare<0.0014 names<1.2 0.03 page.itemShare<0.056 0.05 -0.13 wide.place<0.87 0.1 -0.02 path.prose<0.45 0 page.hasMain<1 0.03 -0.15 wide.lineWidth<11 0.07 -0.04
headlineScopeDepth<4 names.best<0.35 wide.linkShare<0.14 near.prose<0.14 names<-2.5 -0.01 0.1 near.prose<0.34 -0.06 0.04 page.linkShare<0.56 around.linkShare<0.68 names<-0.36 near.lineWidth<34 -0.02 0.1 headlineScopeDepth<2 0.03 -0.12 -0.1 proseBefore<0.15 -0.04 0.08 inBest<0 0.05 vast.likeSiblings<4 page.prices<49 names<0.49 around.linkShare<1 -0.06 0.08 page.linkShare<0.063 0.09 page.linkShare<0.085 -0.08 inList<1 capitalShare<0.042 near.prose<0.34 -0.02 0.07 -0.07 0.07 -0.15 0.07 titleShare<0.091 -0.08 0.01
page.itemShare<0.62 outer.words<-0.5 -0.04 vast.linkShare<0.7 vast.lineWidth<72 page.isThread<1 page.isShop<1 vast.linkShare<0.068 headlineScope<0.47 -0.01 0.14 around.width<180 -0.02 words.heading<-1.1 -0.06 0.07 page.linkShare<0.17 -0.13 page.itemShare<0.041 -0.05 0.08 inBody<1 headlineScope<0.86 0.02 -0.13 0.05 headlineScope<0.83 outer.linkShare<0.0013 -0.16 page.itemShare<0.27 names.own<-0.2 -0.09 page.linkShare<0.13 -0.06 0.06 -0.13 wide.linkShare<0.14 page.linkShare<0.046 page.isModern<2 0.05 -0.07 wide.place<0.95 0.06 -0.05 -0.06 -0.06 0.06
near.place<0.79 near.words<-1.3 -0.09 page.itemShare<0.62 inMain<1 page.hasMain<1 names<1.4 wide.lineWidth<290 outer.likeSiblings<6 names.own<-0.1 0.03 -0.05 0.06 0.08 0.07 page.prices<19 -0.16 0.02 page.prices<37 wide.lineWidth<37 0.07 page.itemShare<0.015 copies<2 outer.words<-0.56 -0.04 inArticle<1 0.12 0 -0.05 page.linkShare<0.085 -0.1 page.linkShare<0.12 0.12 names.relative<2.1 vast.likeSiblings<3 -0.05 0.07 page.itemShare<0.041 -0.07 0.07 names.relative<0.15 0.06 -0.09 names<0.82 0.1 -0.05 -0.04
words.before<-1.8 -0.1 linkKind<3 links<1 page.prices<37 depth<12 page.prose<2300 path.prose<0.86 words<-0.7 -0.01 0.09 -0.06 page.prose<3700 near.prose<0.34 -0.07 0.03 path.prose<0.69 stops<3 page.isThread<1 wide.prose<0.86 path.prose<0.45 page.prose<14000 0.05 -0.03 page.prose<7900 -0.11 0.04 0.06 page.width<12000 0.06 -0.08 -0.03 outer.words<-0.64 -0.03 0.1 -0.06 -0.06 page.prices<19 width<160 -0.07 0 0.06 outer.prose<0.44 page.prose<2300 -0.01 0.13 -0.04
after.width<17 inTable<1 names<-0.84 page.itemShare<0.38 headlineScope<2 -0.05 0.07 0.12 names.worst<-0.12 page.itemShare<0.2 path.prose<0.45 -0.03 0.06 headlineScope<0.3 0.03 -0.13 vast.lineWidth<56 copies<2 0.09 -0.05 -0.04 0.05 level<2 inList<1 names<-1.1 page.isShop<2 headlineScope<0.98 0.11 -0.01 -0.05 endsInStop<2 -0.05 place<0.29 0.05 outer.linkShare<0.037 -0.04 0.01 names.worst<-0.9 page.itemShare<0.23 page.itemShare<0.0042 0.05 -0.12 0.04 best.prose<0.91 0.02 0.1 0.07
page.isArticle<1 page.isShop<1 names.worst<-0.78 likeSiblings<3 outer.words<-0.74 -0.04 0.13 0 outer.words<-0.74 0.1 proseBefore<0.67 level<2 wide.linkShare<0.32 wide.linkShare<0.039 names.worst<-0.4 0.04 -0.06 0.03 -0.08 0.05 0.03 inItem<1 outer.words<-0.073 proseBefore<0.11 0.01 -0.11 likeSiblings<2 0.05 -0.06 0.04 likeSiblings<3 headlineScope<0.68 -0.12 path.lines<5 -0.08 headlineScope<0.86 0.07 -0.03 headlineScope<0.96 words<-0.13 page.prices<3 -0.04 0.07 0.09 wide.linkShare<0.14 0 -0.12
vast.prose<1 names.best<0.35 vast.prose<0.72 inArticle<1 names.best<0.076 before.width<7 -0.04 0.07 -0.05 0.09 likeSiblings<43 path.prose<0.32 page.isModern<1 -0.07 wide.lineWidth<93 page.isThread<1 0.1 -0.05 vast.prose<0.96 vast.prose<0.87 0.04 -0.1 0.05 0.12 names.best<0.14 -0.11 0.06 wide.likeSiblings<4 likeSiblings<6 path.prose<0.86 -0.02 -0.12 words<0.08 wide.lineWidth<110 0.03 -0.06 0.05 wide.likeSiblings<11 0.07 vast.prose<0.87 -0.08 0.04 names.relative<4.5 path.prose<0.45 -0.08 0.05 0.08
page.isArticle<1 near.prose<0.14 page.isShop<1 near.words<0 vast.linkShare<0.35 0.08 page.linkShare<0.69 -0.03 0.07 names<-0.36 0.05 -0.04 page.linkShare<0.18 -0.09 0.01 near.prose<0.34 near.words<0.013 -0.11 0.02 page.isModern<2 page.prices<10 commas<1 -0.03 0.11 -0.09 wide.linkShare<0.032 -0.08 0.03 names.own<-0.54 -0.11 vast.linkShare<0.1 linkKind<2 best.prose<0.94 0.1 best.prose<0.96 vast.linkShare<0.011 0.05 -0.13 inList<1 path.lines<5 -0.06 0.04 0.12 -0.06 page.isShop<1 -0.08 0.1
width<19 linesFromHeadline<9 -0.09 page.prose<360 0.07 inTable<1 -0.04 0.06 vast.lineWidth<72 words.heading<-1.1 -0.06 linesFromHeadline<-9 linesFromHeadline<-250 0.01 -0.08 page.isModern<1 -0.06 0.04 linesFromHeadline<22 width<190 inList<1 -0.05 0.06 0.07 page.itemShare<0.015 page.width<48000 page.isArticle<1 page.width<8100 -0.02 0.11 -0.02 -0.09 inArticle<1 vast.prose<0.51 0.03 page.width<48000 wide.linkShare<0.039 page.tables<0.053 -0.16 0.03 -0.03 0.05 page.prose<4900 -0.09 page.tables<0.17 0.06 -0.06`,
  second: `
path.chance<0.56 path.chance<0.25 path.chance<0.12 -0.29 -0.22 path.chance<0.45 path.chance<0.34 -0.15 wide.linkShare<0.48 names.worst<-1.5 0.01 near.chance<0.69 -0.11 0 0.01 outer.prose<0.45 names.worst<-0.66 0.06 wide.lineWidth<59 names.worst<-0.4 -0.02 wide.linkShare<0.17 -0.01 0.06 wide.chance<0.59 -0.07 0.03 -0.06 path.chance<0.74 near.chance<0.58 wide.lineWidth<120 0.06 -0.05 section.chance<0.47 around.linkShare<0.039 -0.03 0.04 names.worst<-0.05 0.14 near.firstWords<0.27 0.08 0 path.chance<0.81 0.19 mainBefore<0.97 0.28 0.09
inCore<1 heading.chance<0.35 inDescription<1 -0.24 0 inBest<1 linesUntilMain<74 0 -0.09 -0.14 core.chance<0.75 copies<2 linesUntilMain<52 core.chance<0.59 outer.place<0.31 0.1 linesSinceMain<4 0.06 -0.02 page.main<31000 isCode<1 width<34 0.05 0.17 -0.02 -0.02 after.width<35 heading.chance<0.35 -0.03 0.06 -0.07 headlineScope<0.46 0.03 path.prose<0.0002 -0.11 -0.01 path.prose<0.05 heading.chance<0.53 linesUntilMain<310 -0.01 -0.09 linesUntilMain<310 names<-0.59 0.02 0.18 -0.02 0.24
path.chance<0.56 path.chance<0.25 path.chance<0.12 -0.23 -0.17 path.chance<0.45 near.linkShare<0.76 before.linkShare<0.92 page.main<14000 -0.12 -0.02 -0.03 path.chance<0.34 -0.05 wide.chance<0.49 0.05 -0.03 inBest<1 0.03 names.relative<-0.12 0.04 wide.chance<0.59 outer.words<-0.27 0 -0.09 0 path.chance<0.74 wide.lineWidth<120 ahead.chance<0.28 0.03 0.11 wide.chance<0.66 names.relative<0.86 0.01 -0.06 outer.words<0 0.09 0 near.chance<0.83 copies<2 0.17 0.04 linkShare<0.81 0.23 wide.lineWidth<82 0.08 -0.03
near.chance<0.48 near.chance<0.2 -0.21 near.chance<0.37 path.linkShare<0.99 -0.12 names.worst<-0.78 0.02 -0.07 outer.linkShare<0.46 names.worst<-1.2 0.05 near.words<-0.2 -0.02 -0.08 0.03 near.chance<0.76 near.chance<0.58 path.lines<12 names.worst<-0.23 0.02 -0.07 0.06 outer.lineWidth<120 ahead.chance<0.062 -0.01 0.11 page.main<4700 -0.03 page.linkShare<0.085 mainBefore<0.39 0.05 -0.04 0.08 linkShare<0.24 mainBefore<0.99 names.own<-0.69 0.06 0.2 -0.01 after.chance<0.49 endsInStop<2 -0.06 0.03 path.lines<4 -0.01 0.12
section.chance<0.39 section.chance<0.17 -0.19 after.chance<0.72 ahead.chance<0.28 -0.12 inItem<1 -0.08 -0.01 0.04 section.chance<0.69 near.main<0.0086 ahead.chance<0.28 -0.14 vast.lineWidth<23 0.07 -0.04 after.chance<0.72 wide.lineWidth<82 0.04 mainBefore<0.45 0.02 outer.words<-0.27 0.01 -0.06 names.own<-1 -0.02 likeSiblings<2 0.02 0.13 near.main<0.006 after.chance<0.27 -0.12 0.04 names.own<-0.3 heading.chance<0.44 -0.05 0.08 mainBefore<0.97 path.prose<0.084 heading.chance<0.53 0.03 0.15 outer.words<-0.87 0 0.19 0.01
outer.chance<0.48 outer.chance<0.21 -0.18 wide.chance<0.37 outer.linkShare<0.82 -0.1 -0.02 ahead.chance<0.37 -0.06 outer.linkShare<0.33 -0.03 0.05 ahead.chance<0.73 names.relative<-0.3 outer.main<0.88 0.04 -0.12 copies<2 outer.chance<0.77 page.linkShare<0.12 vast.lineWidth<66 0.04 -0.05 outer.prose<0.92 0.07 near.main<0.32 -0.05 0.04 width<91 ahead.chance<0.37 -0.04 0.05 0.13 wide.lineWidth<22 0.03 -0.05 names.relative<-0.3 0.01 copies<2 linkShare<0.81 0.18 outer.linkShare<0.18 -0.03 0.08 wide.chance<0.83 -0.01 0.07
chance<0.54 chance<0.24 chance<0.12 -0.18 names.worst<-1.2 names.relative<-0.58 0.04 -0.05 -0.12 chance<0.43 page.topChance<0.64 vast.lineWidth<18 -0.04 0.05 level<2 names.worst<-1.2 0 -0.08 -0.01 names.worst<-0.35 0.02 outer.lineWidth<30 0.01 -0.05 chance<0.82 vast.lineWidth<120 inCore<1 outer.linkShare<0.066 -0.03 0.04 outer.main<0.22 0.1 outer.linkShare<0.24 names.relative<1.5 0.04 -0.01 0.09 names.worst<-0.12 0.05 page.topChance<0.98 headlineScope<1 vast.likeSiblings<3 -0.11 0.01 0.02 0.02 0.17
path.chance<0.56 path.chance<0.18 inCore<1 -0.17 wide.linkShare<0.0014 0.02 -0.1 path.chance<0.34 names<-2 wide.chance<0.31 -0.03 0.04 -0.1 names<-0.82 wide.chance<0.31 -0.02 page.tables<0.17 page.topChance<0.97 0.08 -0.02 -0.02 inBest<1 names.best<0.57 0.03 -0.04 near.prose<0.01 -0.01 -0.09 path.chance<0.81 path.chance<0.65 near.prose<0.01 0.08 names<-1.5 0.07 -0.04 page.linkShare<0.12 likeSiblings<21 best.prose<0.96 best.prose<0.84 0.05 -0.04 0.07 -0.04 0.1 mainBefore<0.97 0.16 0.03
chance<0.54 chance<0.12 -0.16 chance<0.32 names.relative<-0.3 outer.linkShare<0.46 -0.05 0.03 -0.1 path.prose<0.14 outer.linkShare<0.24 inCore<1 -0.04 0.01 0.02 names.relative<-0.12 0.02 proseBefore<0.073 0.01 -0.09 chance<0.82 inBest<1 0.09 chance<0.64 path.prose<0.14 0.01 -0.06 path.prose<0.86 inCore<1 -0.03 linesFromHeadline<16 0.01 vast.prose<0.98 page.width<48000 copies<2 0.09 0.01 -0.01 heading.chance<0.53 -0.04 0.04 -0.04 chance<0.92 behind.chance<0.97 0.12 -0.01 0.17
chance<0.64 chance<0.17 chance<0.079 -0.16 names.relative<-0.58 -0.03 -0.11 chance<0.32 names<-2 0 -0.08 names<-0.82 path.chance<0.45 0.01 0.08 outer.prose<0.12 outer.main<0.22 path.chance<0.45 -0.03 likeSiblings<2 0.04 -0.03 0.07 near.linkShare<0.76 proseFromHeadline<0.8 -0.08 -0.01 0.03 chance<0.87 outer.prose<0.45 path.chance<0.65 names<0.81 0.04 -0.04 names.best<0.77 0.1 vast.prose<0.98 0.05 -0.05 path.lines<19 0.05 near.lineWidth<72 0.05 headlineScope<1 -0.07 0.03 0.16
chance<0.64 chance<0.12 -0.15 chance<0.32 names.relative<-0.3 near.linkShare<0.38 -0.04 0.03 page.topChance<0.64 -0.02 -0.09 near.prose<0.14 names.best<0.65 chance<0.43 page.topChance<0.64 0.04 -0.02 wide.chance<0.79 0.04 -0.01 page.main<11000 proseBefore<0.77 page.main<1300 0.01 -0.08 0.02 0.02 depth<8 -0.08 0 chance<0.87 near.prose<0.14 section.chance<0.69 wide.linkShare<0.038 0 0.06 0.09 near.words<-0.17 0.05 chance<0.82 names.relative<-0.12 0.03 -0.04 page.topChance<0.99 0.06 -0.03 0.15
section.chance<0.39 section.chance<0.11 -0.15 ahead.chance<0.28 -0.07 page.topChance<0.84 outer.linkShare<0.029 -0.03 0.05 -0.04 section.chance<0.81 ahead.chance<0.37 near.main<0.0086 -0.08 0 section.chance<0.69 inBest<1 wide.main<0.74 0.07 0.01 ahead.chance<0.73 near.words<-0.13 0.02 headlineScope<0.81 -0.07 -0.01 0.03 page.prose<22000 near.firstWords<-1.1 -0.01 near.main<0.03 0.03 0.09 -0.02 linkShare<0.24 near.main<0.012 path.lines<10 -0.04 0.06 digitShare<0.17 ahead.chance<0.062 0.01 0.14 -0.01 heading.chance<0.12 -0.06 0.02
inCore<1 outer.chance<0.13 -0.15 section.chance<0.17 -0.1 names.worst<-0.78 outer.linkShare<0.13 page.linkShare<0.11 0.03 -0.05 0.05 -0.06 section.chance<0.81 outer.chance<0.64 names.best<0.29 path.linkShare<0.099 0.06 0 page.prose<9800 outer.prose<0.072 outer.prose<0.0066 -0.03 0.03 outer.words<-0.37 0.02 -0.09 0.03 page.prose<22000 copies<2 path.lines<3 0.02 outer.words<0.32 0.08 -0.01 -0.01 proseBefore<0.29 0.03 -0.06 endsInStop<2 links<1 names.own<-0.54 -0.01 0.08 0 copies<2 0.14 0
path.chance<0.65 path.chance<0.12 -0.14 names<-2 wide.chance<0.31 after.linkShare<1 -0.04 0.05 0.09 path.chance<0.34 vast.chance<0.11 0.02 -0.07 inBest<1 best.prose<0.51 outer.likeSiblings<12 linkShare<0.81 -0.01 0.04 -0.05 0.06 names<-0.17 near.words<-0.17 0.04 -0.04 near.main<0.0041 0.02 -0.07 chance<0.92 wide.lineWidth<82 page.isShop<2 0.09 0.01 wide.prose<0.68 vast.chance<0.51 -0.01 headlineScopeDepth<2 path.lines<22 0.04 -0.04 0.08 path.lines<12 0.01 chance<0.87 -0.08 0.02 0.14
near.chance<0.37 near.chance<0.09 -0.14 names.worst<-1.2 headlineScope<0.83 -0.02 page.topChance<0.97 0.09 -0.02 page.topChance<0.64 outer.lineWidth<19 -0.03 0.05 path.linkShare<1 -0.07 -0.02 near.chance<0.83 names.worst<-0.78 0.07 wide.linkShare<0.21 names.worst<-0.05 headlineScope<0.95 page.topChance<0.88 -0.04 0.01 vast.likeSiblings<3 0.05 -0.02 ahead.chance<0.8 best.prose<0.8 0 proseBefore<0.15 0.01 page.topChance<0.98 -0.11 0.01 0.02 0.04 wide.place<0.95 stops<1 links<1 vast.place<0.033 -0.01 0.09 -0.01 0.13 0
chance<0.74 chance<0.079 -0.13 chance<0.32 names.worst<-1.2 core.chance<0.83 0.04 -0.03 -0.06 names<-0.82 core.chance<0.84 outer.words<0.32 0.07 -0.01 -0.03 outer.prose<0.12 outer.main<0.22 names<1.4 path.chance<0.45 -0.02 page.prices<12 0.01 0.06 mainAfter<0.14 0.02 outer.prose<0.0066 0 -0.07 near.firstWords<-0.49 -0.01 0.08 path.linkShare<0.63 page.width<24000 outer.words<-0.64 0.02 -0.07 wide.main<0.74 0.02 -0.03 0.02 chance<0.94 path.chance<0.97 names.worst<-0.23 0.08 0.04 -0.04 0.14
path.chance<0.65 path.chance<0.084 -0.13 path.prose<0.14 path.chance<0.25 names.relative<-0.3 0.02 page.topChance<0.64 0.01 -0.06 wide.chance<0.79 names<0.34 0.03 proseFromHeadline<0.7 -0.02 0.04 -0.03 names<-2 0.02 outer.words<-0.74 0.02 copies<2 page.isShop<2 -0.1 0 -0.02 path.chance<0.91 vast.main<0.99 copies<2 ahead.chance<0.94 0.08 -0.01 0 path.prose<0.69 names<1.7 0.04 wide.chance<0.79 -0.07 0.03 mainAfter<0.47 -0.08 0.03 mainBefore<0.9 capitalShare<0.11 0.13 0.02 0.03
chance<0.82 chance<0.079 -0.13 chance<0.43 path.prose<0.14 names.worst<-1.2 0.05 page.topChance<0.64 wide.lineWidth<18 -0.02 0.06 chance<0.24 -0.05 -0.01 names<-2 vast.chance<0.3 -0.04 0.05 page.main<14000 -0.09 0.01 names.worst<-0.46 names<-1.2 0.08 page.main<4700 0 0.04 path.prose<0.084 vast.linkShare<0.21 page.main<3500 -0.04 0.01 0.05 vast.chance<0.3 0.05 inMain<1 outer.words<-0.15 0.03 -0.05 names<0.34 -0.02 -0.1 chance<0.94 path.prose<0.78 0.07 -0.02 0.13
path.chance<0.65 path.chance<0.055 -0.13 names<-2 vast.chance<0.3 -0.03 0.06 page.width<24000 wide.prose<0.058 vast.linkShare<0.48 0.04 path.chance<0.56 -0.06 0.03 heading.chance<0.12 -0.06 headlineScopeDepth<3 -0.04 headlineScope<0.96 -0.02 0.06 inCore<1 near.linkShare<0.16 -0.05 0.03 0.03 path.chance<0.94 names<0.34 page.linkShare<0.085 0.01 0.08 near.chance<0.83 linesSinceMain<4 headlineScopeDepth<2 -0.06 near.words<-0.13 0.04 -0.02 0.03 0.05 linkShare<0.24 wide.place<0.9 0.12 words<-0.2 -0.03 0.06 -0.02
near.chance<0.14 near.chance<0.036 -0.13 titleShare<0.4 -0.06 0.01 near.chance<0.87 wide.chance<0.31 page.topChance<0.86 names.best<0.36 0.03 -0.04 -0.06 near.place<0.69 names.best<0.65 page.topChance<0.99 near.prose<0.14 near.chance<0.69 proseBefore<0.87 page.topChance<0.86 section.chance<0.55 0.06 -0.01 0 0.06 0.06 ahead.chance<0.8 outer.place<0.38 0.01 -0.05 0.05 -0.03 page.tables<0.00085 outer.linkShare<0.082 -0.04 0.01 0.03 near.prose<0.00042 0.02 -0.04 linkShare<0.24 path.prose<0.22 0.04 near.place<0.87 0.12 0.03 -0.03
inCore<1 near.chance<0.058 -0.12 core.chance<0.68 outer.linkShare<0.0074 path.lines<6 0.01 -0.08 near.prose<0.015 page.main<1300 -0.01 0.07 -0.01 page.width<5300 0 headlineScope<0.98 -0.08 -0.01 near.chance<0.87 linesFromHeadline<160 near.words<0.046 near.chance<0.58 page.prose<8400 -0.02 0.04 near.place<0.82 core.chance<0.89 core.chance<0.59 0 0.06 -0.02 -0.02 path.prose<0.027 0.01 -0.04 page.width<48000 0.06 -0.03 width<91 links<1 0.04 -0.04 capitalShare<0.11 ahead.chance<0.37 0.02 0.11 -0.02
outer.chance<0.13 linkKind<3 -0.11 0.02 ahead.chance<0.8 names.worst<-0.78 behind.chance<0.31 core.chance<0.62 0.03 -0.04 0.05 copies<3 vast.linkShare<0.24 behind.chance<0.81 outer.words<-0.21 inMain<1 0.03 names.relative<0.73 0.02 -0.03 vast.lineWidth<26 0.01 vast.place<0.2 0 -0.06 words<-0.32 -0.03 0.04 page.itemShare<0.32 heading.chance<0.0096 -0.02 depth<10 0.08 -0.02 -0.02 -0.04 path.prose<0.084 heading.chance<0.53 -0.03 0.03 names.relative<-0.3 -0.01 stops<1 0.02 copies<2 0.11 -0.01
path.chance<0.65 path.chance<0.055 -0.11 names.relative<-0.12 page.isArticle<1 page.tables<0.17 0.05 -0.02 page.itemShare<0.0052 0.02 -0.05 near.prose<0.058 path.chance<0.25 page.topChance<0.64 0.02 -0.05 proseFromHeadline<0.7 path.lines<31 path.lines<10 0 -0.04 page.linkShare<0.8 0.04 -0.05 0.03 mainAfter<0.59 -0.07 page.topChance<0.84 0.03 -0.04 path.chance<0.94 best.prose<0.8 page.topChance<0.86 0 0.07 near.place<0.18 0.04 after.chance<0.87 -0.03 0.03 width<110 links<1 0.04 -0.04 linesUntilMain<310 0.11 0.01
chance<0.92 chance<0.052 -0.11 path.prose<0.78 path.chance<0.45 path.prose<0.084 width<21 -0.03 names.best<0.49 near.words<-0.017 0.03 -0.01 headlineScope<0.83 -0.05 0.01 after.linkShare<0.062 page.prose<22000 page.isThread<1 -0.09 0 0 0 outer.lineWidth<27 0.05 near.words<-0.17 headlineScope<2 depth<6 page.itemShare<0.085 -0.03 0.04 0.05 names.best<0.29 0.01 -0.06 path.chance<0.74 vast.main<0.84 0.01 -0.04 names.best<0.57 0.04 path.prose<0.32 0.01 -0.05 near.firstWords<-0.49 0 -0.1 0.1
path.chance<0.74 path.chance<0.055 -0.1 core.chance<0.78 proseBefore<0.9 outer.place<0.24 copies<3 mainBefore<0.45 vast.lineWidth<18 -0.01 0.05 near.words<-0.1 0.02 -0.03 -0.02 inBest<0 core.chance<0.68 outer.chance<0.21 -0.03 heading.chance<0.61 0.04 -0.02 -0.03 proseBefore<0.77 -0.04 0 0.05 heading.chance<0.44 page.linkShare<0.046 0.01 -0.06 outer.lineWidth<30 0.04 inList<1 -0.03 0.03 after.chance<0.92 vast.lineWidth<78 0.05 endsInStop<2 -0.04 ahead.chance<0.8 0 0.05 before.chance<0.63 0.01 0.1
chance<0.94 chance<0.052 -0.1 core.chance<0.84 chance<0.74 proseBefore<0.9 near.words<-0.071 page.prose<3700 page.hasMain<1 outer.main<0.52 0.03 -0.03 -0.03 path.lines<60 0.03 -0.03 proseBefore<0.15 core.chance<0.65 0.04 -0.03 -0.04 best.prose<0.87 0.07 0 best.prose<0.98 page.linkShare<0.12 -0.01 0.06 headlineScope<0.95 vast.prose<0.63 0.01 -0.06 0.03 inList<1 page.prose<15000 path.lines<40 level<2 page.prose<1100 0 -0.07 0 0.02 0.01 wide.chance<0.43 -0.03 0.04 0.1
near.chance<0.036 -0.09 after.chance<0.81 names.worst<-1.2 vast.chance<0.3 -0.01 page.topChance<0.97 0.09 -0.01 near.place<0.78 near.chance<0.28 -0.03 vast.chance<0.72 around.linkShare<0.066 outer.words<-0.64 0.05 page.width<21000 path.prose<0.05 -0.01 names.worst<-0.78 0 outer.chance<0.77 -0.09 0.01 names.relative<1 0.04 -0.03 copies<3 headlineScopeDepth<1 -0.02 0.03 -0.02 heading.chance<0.61 core.chance<0.78 names.worst<-0.66 -0.02 0.06 -0.02 0.05 -0.04 names.own<-0.54 -0.02 mainBefore<0.063 -0.01 links<1 0.08 0.02
chance<0.94 chance<0.033 -0.09 page.topChance<0.97 chance<0.82 names.relative<-0.12 page.tables<0.17 near.firstWords<0.49 0.06 -0.01 -0.04 path.prose<0.14 chance<0.17 wide.lineWidth<27 -0.05 0.01 page.hasMain<1 outer.main<0.97 vast.lineWidth<98 0.05 -0.02 -0.03 page.main<7100 -0.01 0.04 outer.words<-0.64 0.03 page.main<5100 -0.06 core.chance<0.69 outer.chance<0.48 -0.02 0.03 path.lines<22 0.02 -0.06 0.05 page.main<11000 page.prices<12 -0.05 0.02 outer.linkShare<0.029 0.05 outer.main<0.22 0.01 -0.04 0.09
chance<0.96 chance<0.033 -0.09 names.worst<-0.78 vast.chance<0.3 core.chance<0.68 0.01 -0.06 page.main<1600 proseFromHeadline<0.11 0.03 -0.04 core.chance<0.92 outer.words<0.32 0.06 -0.01 -0.02 chance<0.24 -0.04 inBest<1 proseFromHeadline<0.58 page.prose<4000 chance<0.74 wide.main<0.55 0.02 -0.03 0.03 vast.main<0.54 -0.02 0.05 core.chance<0.78 0.06 -0.01 outer.words<-0.41 path.linkShare<0.057 0.04 -0.02 behind.chance<0.75 vast.chance<0.25 0.03 -0.04 outer.linkShare<0.029 0.02 inList<1 -0.04 0.02 0.1
inCore<1 behind.chance<0.11 linkKind<3 -0.08 0.02 outer.linkShare<0.13 names.best<0.14 0 inBest<1 -0.01 copies<2 heading.chance<0.69 -0.09 0.01 0 path.prose<0.14 around.width<160 -0.01 width<21 -0.01 0.06 -0.03 width<230 inList<1 linkKind<1 0.01 outer.linkShare<0.24 words<0.16 -0.07 0 0 0.04 wide.chance<0.88 vast.prose<0.98 page.width<10000 wide.linkShare<0.038 -0.04 0.04 outer.prose<0.72 outer.words<0.32 0.08 0 0 -0.01 words<-0.53 0 0.08
section.chance<0.04 titleShare<0.4 -0.09 0.02 section.chance<0.91 names.worst<-0.46 vast.chance<0.3 core.chance<0.68 0 -0.05 vast.main<0.84 0.06 names.worst<-1.2 mainBefore<0.97 0.06 -0.01 0 proseFromHeadline<0.89 vast.linkShare<0.21 vast.chance<0.72 page.prices<1 mainBefore<0.16 0 -0.07 core.chance<0.68 page.main<3500 -0.03 0.03 -0.04 core.chance<0.78 0.05 linkKind<1 width<270 -0.03 0.03 -0.05 page.itemShare<0.38 best.prose<0.3 -0.01 inMain<1 0 0.06 -0.03 0.03 width<140 0 0.08
inCore<1 ahead.chance<0.14 linkKind<3 -0.07 0.03 around.linkShare<0.087 -0.03 vast.lineWidth<23 -0.02 path.prose<0.14 vast.linkShare<0.14 0 outer.linkShare<1 0.08 -0.01 -0.03 after.chance<0.87 names<-0.17 headlineScope<0.96 width<75 -0.01 0.03 near.likeSiblings<15 0.07 -0.02 vast.linkShare<0.24 linkKind<1 vast.linkShare<0.017 inMain<1 -0.01 0.05 inMain<1 names<0.5 -0.02 0.04 names<0.62 0.01 ahead.chance<0.8 -0.06 0.01 -0.04 page.itemShare<0.38 0.06 -0.03 before.chance<0.0023 -0.03 0.05
chance<0.96 chance<0.033 -0.07 path.prose<0.78 chance<0.54 path.prose<0.14 copies<4 page.topChance<0.64 page.prose<360 -0.01 0.07 vast.linkShare<0.7 outer.linkShare<0.24 linesSinceMain<29 linesFromHeadline<67 -0.01 0.03 -0.03 vast.chance<0.3 -0.02 0.03 -0.04 -0.05 copies<2 outer.lineWidth<250 -0.06 chance<0.24 -0.03 0.04 0.01 outer.linkShare<0.24 near.lineWidth<200 vast.lineWidth<120 vast.chance<0.72 -0.01 0.02 outer.linkShare<0.015 0.01 page.topChance<0.94 0.01 -0.06 0.03 0.05 page.topChance<0.84 0.01 -0.07 0.08
chance<0.96 chance<0.022 -0.07 names<-0.17 path.chance<0.74 outer.words<-0.18 page.itemShare<0.38 vast.chance<0.18 -0.02 0.04 -0.02 names<-1.2 page.topChance<0.86 0.04 vast.chance<0.43 -0.05 0.02 page.main<14000 outer.prose<0.12 wide.chance<0.49 -0.04 0.03 -0.06 0.02 0.07 vast.linkShare<0.24 outer.prose<0.12 vast.chance<0.43 before.width<4 0.02 -0.06 0.01 page.main<10000 linesFromHeadline<140 chance<0.82 page.isShop<2 -0.08 0 -0.01 0.02 -0.01 page.itemShare<0.38 linesFromHeadline<-9 -0.02 0.05 -0.03 0.08
chance<0.97 chance<0.016 -0.07 names.worst<-1.2 vast.chance<0.3 -0.01 page.width<10000 0.01 0.08 chance<0.24 path.lines<24 outer.main<0.082 0 -0.04 -0.07 inBest<1 best.prose<0.51 page.hasMain<1 0.03 path.lines<100 page.linkShare<0.21 0.03 near.lineWidth<84 -0.04 0.02 page.prose<8400 0.06 -0.03 vast.chance<0.61 0.07 -0.01 wide.lineWidth<200 wide.lineWidth<120 vast.chance<0.72 wide.main<0.55 page.linkShare<0.15 0.01 -0.06 core.chance<0.68 0.03 -0.03 0.02 wide.main<0.087 0.01 -0.06 0.02 0.08
chance<0.94 wide.chance<0.082 titleShare<0.33 -0.07 0.01 path.prose<0.78 proseBefore<0.77 page.topChance<0.97 chance<0.82 likeSiblings<2 page.linkShare<0.37 proseBefore<0.15 0.05 vast.chance<0.43 -0.02 0.02 near.lineWidth<23 vast.chance<0.57 0.03 -0.03 -0.03 page.topChance<0.84 best.prose<0.51 -0.03 page.isModern<2 -0.03 0.05 -0.03 page.prose<9800 0.05 -0.02 page.main<11000 -0.04 0.01 page.topChance<0.99 wide.chance<0.31 page.topChance<0.86 0.03 -0.03 0.04 -0.02 near.place<0.22 0.01 -0.08 links<1 0.08 0
near.chance<0.012 -0.07 section.chance<0.91 names.relative<-0.12 vast.chance<0.25 -0.03 core.chance<0.95 page.isThread<1 0.04 -0.01 -0.03 inCore<1 inBest<1 linesSinceMain<21 0.03 core.chance<0.65 wide.main<0.88 0.03 -0.03 -0.04 proseBefore<0.24 0 -0.07 place<0.76 vast.main<0.97 linesFromHeadline<110 0 page.linkShare<0.11 -0.01 0.05 vast.chance<0.3 0.03 ahead.chance<0.8 behind.chance<0.11 0.02 outer.lineWidth<13 0.01 place<0.23 0 -0.05 0 0.03 linkShare<0.079 before.chance<0.87 0.01 0.07 -0.02
chance<0.97 page.topChance<0.99 chance<0.82 section.chance<0.04 -0.05 names.relative<-0.12 vast.chance<0.25 -0.03 0.03 outer.prose<0.12 inCore<1 path.lines<10 0.01 page.itemShare<0.14 -0.06 likeSiblings<4 -0.02 0.05 page.itemShare<0.63 page.prices<12 section.chance<0.47 0.03 -0.01 0.06 -0.04 outer.words<-0.74 0.03 words.heading<0 names.best<0.29 0.03 near.lineWidth<300 -0.03 0.02 headlineScope<0.81 path.linkShare<0.63 -0.07 0.01 section.chance<0.69 -0.03 0.02 best.prose<0.97 0.05 0.01 depth<9 -0.05 0.01 0.07
path.chance<0.56 near.chance<0.012 -0.06 copies<4 copies<2 path.prose<0.14 words.heading<0 path.lines<45 inArticle<1 page.itemShare<0.17 0.05 0 -0.01 -0.03 page.prices<1 page.linkShare<0.25 0 -0.05 0.01 wide.place<0.0084 0.01 path.lines<28 -0.07 0 0.03 -0.04 path.prose<0.0002 0.05 before.chance<0.81 likeSiblings<3 words.heading<0.12 page.linkShare<0.47 path.prose<0.14 0 page.linkShare<0.096 0 0.07 -0.01 -0.02 vast.linkShare<0.21 -0.04 0.02 words<-0.071 path.prose<0.69 0.01 -0.03 0.04
heading.chance<0.12 words<-0.53 -0.04 core.chance<0.68 0.02 titleShare<0.25 vast.lineWidth<120 -0.05 0.01 0.01 page.hasMain<1 page.isArticle<1 vast.lineWidth<130 inHidden<1 page.isThread<1 0.07 0 -0.03 0 vast.chance<0.61 -0.03 0.02 vast.chance<0.82 proseBefore<0.11 core.chance<0.69 0.04 -0.01 names.worst<-0.46 depth<10 page.width<16000 0 0.05 -0.03 vast.lineWidth<180 path.linkShare<0.099 vast.chance<0.3 0.01 depth<5 0.01 -0.07 0 0.04 names.own<-0.11 wide.prose<0.68 0.03 -0.05 0.03
wide.chance<0.31 core.chance<0.68 after.chance<0.01 -0.04 outer.prose<0.012 0.03 -0.01 outer.prose<0.92 -0.06 0.03 width<270 outer.prose<0.2 page.itemShare<0.63 outer.words<0.32 core.chance<0.92 page.main<3900 page.prose<4000 page.prose<2300 wide.linkShare<0.39 0.03 near.firstWords<-0.33 -0.05 0.01 -0.03 0.04 page.prose<9200 0.05 0 -0.02 -0.03 -0.02 heading.chance<0.062 -0.05 around.linkShare<0.12 before.chance<0.87 -0.03 linkShare<0.079 0.04 -0.03 0.02 outer.words<0.17 wide.place<0.76 wide.chance<0.66 0.02 0.06 -0.01 -0.02
chance<0.97 path.prose<0.69 chance<0.54 chance<0.012 -0.05 names.worst<-1.2 names.relative<-0.58 0.06 after.linkShare<1 -0.02 0.03 words.after<-0.11 0 -0.02 names.worst<-0.46 depth<6 -0.02 heading.chance<0.062 -0.01 depth<11 0.07 -0.01 path.prose<0.0002 0.04 mainAfter<0.14 0.02 vast.chance<0.3 0.04 vast.chance<0.72 depth<5 0.02 inArticle<1 -0.06 0 wide.linkShare<0.0014 0.05 near.words<0 mainAfter<0.77 0.04 -0.02 -0.04 vast.chance<0.79 0 outer.prose<0.72 0.02 -0.08 0.06
chance<0.97 page.prices<19 path.chance<0.12 inMain<1 -0.05 0.01 names.worst<-0.78 path.chance<0.45 around.linkShare<0.012 -0.03 0.02 0.05 near.words<-0.17 page.prices<6 path.chance<0.65 page.itemShare<0.32 heading.chance<0.0052 -0.02 page.itemShare<0.041 -0.01 0.05 -0.04 0.03 -0.04 likeSiblings<2 page.itemShare<0.034 0.02 vast.likeSiblings<2 -0.03 0.02 page.itemShare<0.085 near.firstWords<-0.7 0.02 outer.chance<0.93 outer.chance<0.38 0.01 -0.06 0 near.main<0.087 -0.03 0.02 inArticle<1 linesFromHeadline<36 -0.01 0.04 -0.01 0.06
chance<0.97 titleShare<0.33 path.chance<0.12 -0.04 proseBefore<0.87 page.hasMain<1 core.chance<0.86 wide.chance<0.66 vast.prose<0.51 0.04 near.likeSiblings<2 before.width<30 0.03 -0.02 vast.likeSiblings<3 -0.06 0.02 0.04 -0.02 wide.prose<0.19 vast.lineWidth<34 before.width<24 -0.04 0.02 0.02 linesFromHeadline<160 before.width<58 chance<0.82 wide.prose<0.86 -0.04 -0.01 0.02 -0.06 inCore<1 -0.03 0.03 core.chance<0.92 0.04 -0.02 page.isModern<2 -0.02 wide.chance<0.7 outer.likeSiblings<12 0.04 -0.02 0 0.05
chance<0.97 page.isArticle<1 path.lines<3 path.linkShare<0.057 0.04 -0.02 path.linkShare<0.97 wide.chance<0.37 after.linkShare<1 -0.04 0.02 likeSiblings<16 vast.main<0.72 headlineScopeDepth<2 -0.02 0.04 vast.place<0.84 section.chance<0.81 -0.03 0.01 0.02 0.03 isRepeat<1 chance<0.016 -0.02 0.04 -0.02 ahead.chance<0.2 core.chance<0.75 0 page.linkShare<0.11 0.01 -0.07 vast.lineWidth<88 chance<0.54 vast.main<0.94 -0.04 0.01 wide.main<0.35 page.itemShare<0.13 0.02 -0.04 0.04 wide.main<0.74 0 -0.05 0.05
path.chance<0.65 path.prose<0.22 width<21 core.chance<0.62 headlineScopeDepth<2 -0.03 0.02 -0.04 inBest<1 page.prose<7900 page.itemShare<0.27 around.linkShare<0.039 -0.01 linesFromHeadline<2 0 0.05 -0.01 0.06 -0.01 near.lineWidth<300 page.main<14000 -0.05 0.01 0.02 page.itemShare<0.085 wide.lineWidth<64 page.main<3200 -0.01 mainAfter<0.88 0.06 -0.02 section.chance<0.91 path.lines<16 width<310 section.chance<0.75 0.02 -0.04 0.03 -0.05 around.linkShare<0.039 0.04 -0.02 near.prose<0.058 path.linkShare<0.028 -0.02 0.03 0.05
copies<8 near.chance<0.012 -0.04 names<-0.17 path.chance<0.74 near.words<-0.071 names.relative<0.6 path.chance<0.25 near.main<0.012 0.03 -0.02 0.05 0 names<-2 0.02 linesFromHeadline<16 0.02 -0.03 0.06 linesFromHeadline<9 wide.prose<0.1 0.02 page.width<10000 headlineScope<0.81 0 -0.07 0 heading.chance<0.19 -0.02 near.words<0.046 wide.main<0.94 names<0.98 after.chance<0.19 -0.01 0.04 -0.02 0.04 near.chance<0.94 wide.prose<0.68 heading.chance<0.61 -0.02 0.02 names.relative<2.1 -0.06 0.01 0.02 -0.04
wide.chance<0.31 page.topChance<0.86 page.topChance<0.79 page.topChance<0.64 0.01 -0.03 depth<10 0.07 -0.03 -0.04 names.worst<-0.78 path.prose<0.0002 page.width<9100 -0.03 0.04 names<-1.5 0.07 0.02 inList<1 linkKind<1 path.chance<0.87 inBest<1 0.01 page.width<21000 page.hasMain<1 wide.chance<0.66 -0.03 0.03 wide.prose<0.19 0 -0.05 0.01 ahead.chance<0.73 -0.01 0.04 page.topChance<0.84 linesFromHeadline<-270 -0.01 0.04 level<2 -0.04 0.01 wide.chance<0.43 -0.03 vast.prose<0.98 0.04 -0.01
copies<8 wide.chance<0.082 -0.04 inFigure<1 names.relative<-0.12 core.chance<0.95 near.firstWords<0.49 near.words<-1 -0.02 digitShare<0.17 0.05 -0.01 -0.01 -0.03 after.chance<0.92 page.topChance<0.97 near.words<-0.017 best.prose<0.51 page.itemShare<0.38 0.01 -0.03 page.itemShare<0.041 0 best.prose<0.99 0.05 0 vast.main<0.96 0 -0.03 wide.prose<0.14 0.02 page.prices<12 wide.chance<0.7 -0.07 outer.likeSiblings<3 best.prose<0.98 -0.05 names.relative<0.15 -0.04 0.02 0.02 0.03 behind.chance<0.68 -0.03 0.04 -0.04 -0.04
near.place<0.78 wide.chance<0.31 path.lines<31 wide.linkShare<0.48 proseBefore<0.4 0.01 inCore<1 -0.05 0.02 0.02 -0.05 inFigure<1 vast.chance<0.3 0.04 vast.chance<0.72 names.best<0.3 vast.chance<0.39 -0.01 place<0.23 -0.01 0.04 depth<10 mainBefore<0.51 0 vast.linkShare<0.0053 0.01 proseBefore<0.9 -0.06 0 proseFromHeadline<0.4 -0.01 0.04 wide.main<0.74 0.04 outer.words<0.059 before.chance<0.52 vast.chance<0.9 0.01 -0.04 0.03 wide.chance<0.93 -0.04 0.02 -0.04 links<1 0 -0.04
chance<0.97 path.prose<0.69 proseBefore<0.87 chance<0.54 wide.place<0.066 page.width<19000 -0.01 0.04 vast.prose<0.0079 -0.05 path.prose<0.0072 chance<0.24 -0.02 linesSinceMain<29 -0.01 0.03 near.words<-0.35 0 -0.03 around.linkShare<0.066 width<270 -0.02 vast.prose<0.98 vast.prose<0.87 vast.prose<0.72 0.02 -0.03 0.05 -0.02 names.best<0.94 copies<2 0.03 -0.01 -0.02 before.chance<0.058 -0.02 0.04 near.likeSiblings<7 depth<9 proseFromHeadline<0.16 0 vast.prose<0.84 0.01 -0.07 0.01 0.02 0.04
chance<0.97 page.isArticle<1 copies<4 linesFromHeadline<-25 -0.02 headlineScope<0.95 wide.linkShare<0.067 vast.main<0.98 0.01 wide.lineWidth<300 -0.04 0.03 wide.lineWidth<33 core.chance<0.59 0.02 path.lines<16 0 wide.linkShare<0.73 -0.07 0.01 page.itemShare<0.17 0.05 0 core.chance<0.94 behind.chance<0.046 -0.01 0.05 -0.02 headlineScope<0.59 0.02 -0.04 wide.linkShare<0.39 near.lineWidth<200 page.itemShare<0.063 near.lineWidth<84 0.01 -0.03 headlineScopeDepth<4 -0.05 0.01 path.lines<14 0.03 -0.02 behind.chance<0.31 -0.02 0.05 0.04
near.place<0.78 inFigure<1 wide.chance<0.31 path.lines<31 outer.likeSiblings<2 path.lines<3 -0.01 0.03 proseBefore<0.34 0.01 -0.04 wide.lineWidth<11 0.01 -0.06 names.relative<-0.12 outer.words<-0.37 -0.01 page.tables<0.28 wide.chance<0.83 near.firstWords<0.49 0.06 -0.01 0 -0.02 outer.words<-0.41 page.width<4600 -0.01 0.03 outer.prose<0.12 vast.main<0.97 names.relative<3.2 0.04 -0.01 names.relative<2.5 wide.chance<0.79 -0.02 0.02 0.03 section.chance<0.91 names.relative<0.86 0 -0.03 0.03 -0.04 wide.lineWidth<200 -0.03 0.01
chance<0.92 page.isArticle<1 page.main<10000 proseBefore<0.82 names<-1.5 0.02 vast.linkShare<0.1 outer.place<0.043 0.01 -0.04 best.prose<0.58 page.main<3900 outer.lineWidth<30 page.main<1000 0.02 path.chance<0.56 -0.04 0.02 -0.05 inArticle<1 0.03 -0.02 names<-0.36 -0.01 0.04 best.prose<0.87 linesSinceMain<41 0.06 0 0 0.03 inList<1 outer.linkShare<0.33 outer.linkShare<0.029 after.width<42 0.01 -0.03 -0.05 0.02 wide.main<0.11 -0.02 vast.prose<0.99 0.04 -0.02 links<1 0.04 -0.01
titleShare<0.33 chance<0.54 page.isArticle<1 page.main<11000 linesFromHeadline<2 -0.03 path.prose<0.084 page.isThread<1 wide.lineWidth<33 linesFromHeadline<67 -0.03 0.01 0.03 near.place<0.15 0.01 -0.04 -0.03 0.04 -0.04 names.worst<-0.46 vast.prose<1 0.04 -0.02 near.prose<0.00042 0.03 vast.chance<0.3 0.04 chance<0.82 page.main<4300 near.words<-0.4 0 -0.06 vast.likeSiblings<2 vast.chance<0.87 -0.03 0.02 0.03 mainAfter<0.88 words<0 -0.01 path.prose<0.14 -0.02 0.04 -0.03 path.lines<10 0.03 -0.01
commas<1 names.worst<-0.66 path.chance<0.012 -0.03 page.isThread<1 after.linkShare<1 wide.chance<0.16 -0.03 0.02 names.relative<1 0.06 -0.01 -0.02 proseFromHeadline<0.7 isCode<1 names.relative<0.86 outer.main<0.007 0.01 -0.04 near.prose<0.0027 0.01 vast.linkShare<0.48 -0.03 0.02 0.02 0.01 wide.main<0.23 heading.chance<0.61 best.prose<0.8 0.01 names.relative<-0.58 0.01 -0.04 page.topChance<0.88 -0.02 0.03 page.topChance<0.97 names.relative<0.35 heading.chance<0.61 0.06 0 0.01 path.chance<0.91 headlineScope<0.98 0 -0.05 0.03
titleShare<0.33 before.chance<0.22 page.topChance<0.97 likeSiblings<2 words.before<-0.46 -0.02 0.02 -0.03 -0.05 chance<0.82 names.worst<-0.78 0.02 place<0.59 inBest<0 0.01 wide.likeSiblings<4 place<0.16 0.01 outer.prose<0.00014 0 inBody<1 -0.05 0.01 0.01 near.likeSiblings<7 inCore<1 -0.02 inMain<1 0.05 linesFromHeadline<110 -0.02 0.04 -0.02 page.topChance<0.99 0.03 chance<0.98 outer.chance<0.93 -0.05 0.01 0.03 path.lines<10 0.03 outer.linkShare<0.46 vast.lineWidth<180 -0.03 0.02 0.02
copies<8 outer.words<-0.076 core.chance<0.92 proseFromHeadline<-0.00059 best.prose<0.96 -0.02 0.02 best.prose<0.99 page.main<4300 best.prose<0.51 -0.01 wide.linkShare<0.21 0 0.06 vast.chance<0.3 -0.02 0.04 page.width<11000 0.03 -0.02 best.prose<0.84 0.02 wide.chance<0.93 -0.06 0 commas<4 path.linkShare<0.099 core.chance<0.56 0.01 best.prose<0.99 wide.linkShare<0.0014 wide.chance<0.75 -0.03 0.02 width<40 0 -0.06 0 page.main<3900 page.width<4600 0.02 -0.03 0.03 0.02 inMain<1 0.01 -0.05
words<-0.4 width<23 -0.03 outer.linkShare<0.24 page.itemShare<0.085 outer.linkShare<0.015 best.prose<0.96 -0.02 0.03 chance<0.24 0.01 -0.04 0.01 0.02 wide.main<0.23 vast.lineWidth<130 outer.chance<0.64 after.linkShare<1 -0.02 0.02 0.03 page.itemShare<0.012 0.01 mainAfter<0.7 -0.07 0.01 wide.prose<0.28 wide.main<0.74 wide.chance<0.31 0 0.06 0 chance<0.92 path.prose<0.69 linesFromHeadline<160 near.chance<0.9 outer.words<-0.076 0.01 -0.02 0.03 wide.chance<0.43 -0.01 0.04 -0.03 width<140 -0.01 0.04
names.worst<-1.2 path.chance<0.012 -0.03 page.main<1300 -0.01 after.linkShare<1 page.main<3200 -0.01 0.03 0.08 path.chance<0.18 titleShare<0.4 -0.03 0.03 wide.lineWidth<200 wide.lineWidth<120 path.chance<0.56 page.isShop<2 page.prose<2900 wide.lineWidth<38 -0.04 0.01 outer.linkShare<0.24 page.prose<6500 0.01 headlineScope<0.98 -0.05 0.01 outer.linkShare<1 page.main<14000 0.05 -0.01 -0.02 0.02 names.worst<-0.46 0.03 0 page.main<7700 vast.linkShare<0.16 -0.05 0.01 0 headlineScopeDepth<3 0 before.chance<0.3 -0.02 0.06`,
}
