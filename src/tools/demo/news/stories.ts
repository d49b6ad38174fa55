/** The contents of 青溪在线, the portal of a made-up town. */

export interface Channel {
  name: string
  path: string
  channels?: Channel[]
}

export interface Story {
  id: number
  /** The path of its channel. */
  channel: string
  title: string
  time: string
  source: string
  views: number
  /** The first is also the summary. */
  paragraphs: string[]
}

export const CHANNELS: Channel[] = [
  {
    name: '新闻',
    path: '/news/',
    channels: [
      {
        name: '本地',
        path: '/news/local/',
        channels: [
          {
            name: '城区',
            path: '/news/local/town/',
            channels: [
              { name: '老街', path: '/news/local/town/old-street/' },
              { name: '码头', path: '/news/local/town/wharf/' },
            ],
          },
          { name: '乡镇', path: '/news/local/villages/' },
        ],
      },
      { name: '科技', path: '/news/tech/' },
    ],
  },
  {
    name: '生活',
    path: '/life/',
    channels: [
      { name: '美食', path: '/life/food/' },
      { name: '出行', path: '/life/travel/' },
    ],
  },
  { name: '文化', path: '/culture/' },
]

const WRITTEN: Array<[channel: string, title: string, ...paragraphs: string[]]> = [
  [
    '/news/local/town/old-street/',
    '老街石桥修缮完工，本周六恢复通行',
    '封闭了八个月的老街石桥将在本周六清晨重新开放，两岸居民不必再绕行两公里。',
    '这次修缮共拆下桥面条石三百一十二块。工人给每一块都编了号，清洗之后按原位放回，只有十九块因为开裂而换成新料。新石料取自上游的同一座山，过上几个雨季，颜色就会和旧的相差无几。',
    '施工中还有意外的收获：东侧桥墩下露出一排松木桩，在水里泡了两百多年，敲上去依然结实。木桩已原地保留，其中一段将放在文化馆展出。',
    '开放以后，石桥只供行人和自行车通过。桥头新装了矮柱灯，夜里照得见台阶，又不会晃到临河人家的窗户。',
  ],
  [
    '/news/local/town/wharf/',
    '渡船换上电动机，早班提前到五点半',
    '青溪渡口的两条渡船已全部改用电力，头班船从下月起提前半小时开出。',
    '改装以后，过一次河仍是七分钟，船舱里却安静得能听见水声。渡船利用靠岸上下客的间隙充电，一天往返四十六趟，不必另外停航。',
    '提前开船是对岸菜农提出来的。早市六点开张，过去他们赶到时，好位置往往已经没有了。票价不变，行人一元，挑担和推车不另收费。',
  ],
  [
    '/news/local/villages/',
    '高山茶园开采，今年春茶比往年早五天',
    '连日晴暖，云岭一带的茶园昨天正式开采，第一批春茶预计周末上市。',
    '茶园在海拔八百米的向阳坡上，清晨多雾，午后才见太阳。采茶只取一芽一叶，熟手忙一整天，也不过采得五六斤鲜叶，炒成干茶刚够一斤出头。',
    '合作社今年添了两间摊青房，鲜叶下山后不用再排队等锅。气象站提醒，下周中段可能有一次倒春寒，低洼处的茶园应提前备好覆盖物。',
  ],
  [
    '/news/tech/',
    '山里信号慢，图书馆让旧手机也能读新闻',
    '县图书馆用一台闲置电脑架起了阅读服务，网页经它整理之后，旧手机几秒钟就能打开。',
    '在最远的几个村子，手机常常只有一格信号，打开一个普通网页要等上一两分钟。整理过的页面先送正文，图片缩小，菜单和评论留到读者点开时再传。',
    '馆里还征集到六十多部旧手机，换好电池后借给老人使用。问得最多的是三件事：天气、班车时刻和茶叶的收购价。',
  ],
  [
    '/life/food/',
    '一碗笋干面，汤要从前一天晚上熬起',
    '春笋上市的时节，老街的面馆反倒用起去年的笋干，说是晒过的笋才压得住汤。',
    '笋干要用淘米水泡足两天，撕成细条，同筒骨一起小火煨上一夜。面是当天早上擀的，下锅滚两滚就捞，浇汤之前，碗底先搁一小勺猪油和几粒葱花。',
    '在家里做可以省些工夫：笋干用温水泡四小时，再用高压锅压二十分钟。盐要最后放，因为笋干本身带着咸味。',
  ],
  [
    '/life/travel/',
    '沿溪步道全线贯通，走完约需三小时',
    '从老街到白鹭滩的步道上周接通了最后一段，全长十一公里，一路都在水边。',
    '前四公里是平整的石板路，推婴儿车也走得动。过了水碓房转为砂石路，有两处要踩着石墩过溪，雨后水大时请改走上方的便桥。',
    '沿途设有三处饮水点。终点可以乘六路公交车回城，末班是傍晚六点二十分。四月到六月是白鹭育雏的季节，请不要走进滩上的竹林。',
  ],
  [
    '/culture/',
    '三百块旧雕版重见天日，年画又能印了',
    '文化馆整理库房时清点出三百多块梨木雕版，其中四十套完整，可以直接上墨。',
    '一张年画要用五块版：先印墨线，再依次套上黄、绿、红、紫。纸不能挪动分毫，所以一叠纸从头到尾都夹在案子上，换的只是版。',
    '原版将妥善收藏，日常印制使用复刻版。从下月起，每个星期天下午开设体验课，印好的画可以带回家。',
  ],
  [
    '/news/local/town/old-street/',
    '老街夜市重开，摊位让出一条消防通道',
    '停办一冬的老街夜市昨晚亮灯，八十个摊位统一后退一米，街心宽敞了许多。',
    '摊位按抽签排定，每月轮换一次。用明火的小吃摊集中在靠河的一头，电线全部改走地槽，不再从头顶上拉过。',
    '夜市每晚六点开始，十点收摊。自带碗筷的顾客，每份小吃可以少付五角钱。',
  ],
  [
    '/news/local/town/wharf/',
    '旧粮仓改成阅览室，窗外就是码头',
    '空置多年的码头粮仓变成了一间有两万册藏书的阅览室，每天开放到晚上九点。',
    '粮仓墙厚窗小，冬暖夏凉，本来就适合存书。改建时只在临河的一面开了一排长窗，木屋架和墙上量粮食用的刻度都原样留着。',
    '等船的人可以借一本书带上渡船，到对岸投进还书箱就行。开放头一个星期，借得最多的是连环画。',
  ],
  [
    '/news/local/villages/',
    '梯田放水，三个村子共用一张时刻表',
    '春耕在即，云岭梯田今天开闸放水，上中下三个村子照老规矩轮流用水。',
    '分水靠的是渠口一根凿了缺口的横木，田多的缺口宽，田少的缺口窄，谁都看得明白。水从最高一级流到山脚，要走整整四天。',
    '今年的时刻表除了贴在村口，还发到了各家的手机上。灌满水的梯田在清早最好看，游客请把车停在山下。',
  ],
  [
    '/news/tech/',
    '中学生自制水位计，涨水前半小时报警',
    '青溪中学科技小组在上游装了六个自制的水位计，每个的成本不到一百元。',
    '水位计挂在桥下，用超声波测量到水面的距离，靠一块巴掌大的太阳能板供电。数据每五分钟发回学校一次，水涨得快时改为每分钟一次。',
    '去年秋天试用期间，它误报过两回，查下来都是蜘蛛在探头前结了网。现在，每月清扫探头已经排进了小组的值日表。',
  ],
  [
    '/life/food/',
    '新茶怎么泡：水别太烫，杯子别加盖',
    '刚炒好的春茶芽叶细嫩，用滚水一冲就闷黄了，八十度左右的水正合适。',
    '没有温度计也不要紧，水烧开后敞着盖放五六分钟就差不多。先倒三分之一杯水润一润茶，等叶子舒展开，再把水加到七分满。',
    '喝到还剩三分之一时续水，第二泡的味道最好。喝不完的茶叶要密封避光，别同有气味的东西放在一起。',
  ],
]

export const STORIES: Story[] = WRITTEN.map(([channel, title, ...paragraphs], index) => ({
  id: 1001 + index,
  channel,
  title,
  time: `2024-03-${28 - index} ${String(8 + ((index * 5) % 11)).padStart(2, '0')}:${10 + index * 4}`,
  source: index % 3 === 0 ? '青溪日报' : '青溪在线',
  views: 300 + ((index * 733 + 2100) % 2500),
  paragraphs,
}))

export function storyPath({ id }: Story): string {
  return `/news/${id}.html`
}

/** The channel at this path, after all those above it. Empty if there is none. */
export function channelTrail(path: string, channels: Channel[] = CHANNELS): Channel[] {
  const channel = channels.find((candidate) => path.startsWith(candidate.path))
  if (channel === undefined) return []
  if (channel.path === path) return [channel]
  const below = channelTrail(path, channel.channels ?? [])
  return below.length === 0 ? [] : [channel, ...below]
}
