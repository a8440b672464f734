# These texts reach rows. Frozen versions depend on them, so they must not change.
code: zh
credit: The Chinese texts are model-written translations in simplified characters, and no native speaker has checked them.
joiner: ""
texts:
  - variants: [lrt, longchat, arize, lwm]
    set: {absent_answer: 无法回答}
  - variants: [lrt, longchat, lwm]
    set: {absent_instruction: "如果文中没有答案，请回复“{absent_answer}”。"}
  - variants: [lrt, longchat]
    set:
      field: 寄存器内容
      line: "第 {key} 行：{field}是 <{value}>"
      answer_prefix: "第 {key} 行的{field}是"
  - variants: lrt
    set:
      answer_prefix: "指令所要的{field}是"
      instruction: "【请执行】：转到第 {key} 行，只报告它的{field}，不要任何说明，只写数字，然后结束"
      prompt: "文件内容如下：\n长上下文测试\n\n{context}\n"
  - variants: longchat
    set:
      question: "请告诉我第 {key} 行的<{field}>是多少？我需要那个数字。"
      prompt: "下面是一份记录，每一行有一个键和一个数字。请记住哪个数字属于哪个键，记录结束后会问到其中一个。\n\n{context}\n\n记录到此结束。{question}"
      adjectives: [
        红色, 橙色, 黄色, 绿色, 青色, 蓝色, 紫色, 黑色, 白色, 灰色, 金色, 银色, 粉色, 棕色, 透明, 明亮, 昏暗, 鲜艳, 朴素, 华丽,
        巨大, 微小, 高大, 矮小, 宽阔, 狭窄, 细长, 圆润, 扁平, 弯曲, 笔直, 厚重, 轻盈, 坚硬, 柔软, 光滑, 粗糙, 锋利, 结实, 脆弱,
        温暖, 寒冷, 炎热, 凉爽, 潮湿, 干燥, 清澈, 浑浊, 芬芳, 甜蜜, 苦涩, 新鲜, 古老, 年轻, 崭新, 陈旧, 遥远, 邻近, 神秘, 平凡,
        快乐, 忧郁, 安静, 热闹, 勇敢, 胆小, 聪明, 笨拙, 勤劳, 懒惰, 温柔, 严肃, 活泼, 沉稳, 骄傲, 谦虚, 诚实, 狡猾, 慷慨, 节俭,
        迅速, 缓慢, 灵巧, 整齐, 凌乱, 干净, 珍贵, 普通, 罕见, 著名, 孤独, 自由, 忙碌, 悠闲, 精致, 简单, 复杂, 奇妙, 可爱, 优雅,
      ]
      nouns: [
        苹果, 香蕉, 葡萄, 西瓜, 桃子, 柠檬, 樱桃, 南瓜, 玉米, 蘑菇, 饺子, 面包, 茶壶, 杯子, 筷子, 盘子, 桌子, 椅子, 沙发, 镜子,
        熊猫, 老虎, 狮子, 大象, 骆驼, 兔子, 松鼠, 狐狸, 海豚, 鲸鱼, 企鹅, 孔雀, 燕子, 天鹅, 蝴蝶, 蜜蜂, 蚂蚁, 青蛙, 乌龟, 螃蟹,
        山峰, 河流, 湖泊, 森林, 沙漠, 草原, 岛屿, 瀑布, 峡谷, 火山, 月亮, 星星, 彩虹, 云朵, 雪花, 闪电, 石头, 贝壳, 竹子, 荷花,
        火车, 轮船, 飞机, 马车, 风筝, 灯笼, 雨伞, 钥匙, 书包, 铅笔, 信封, 地图, 钢琴, 笛子, 铃铛, 时钟, 帽子, 围巾, 手套, 靴子,
        城堡, 灯塔, 桥梁, 花园, 车站, 码头, 剧院, 村庄, 窗户, 楼梯, 屋顶, 篱笆, 锤子, 剪刀, 绳子, 篮子, 箱子, 旗帜, 蜡烛, 枕头,
      ]
  - variants: [arize, lwm]
    set:
      answer_prefix: 答案：
      cities: [
        北京, 上海, 广州, 深圳, 成都, 重庆, 杭州, 南京, 武汉, 西安, 天津, 苏州, 青岛, 厦门, 昆明, 哈尔滨, 东京, 大阪, 首尔, 曼谷,
        河内, 新加坡, 吉隆坡, 雅加达, 马尼拉, 孟买, 迪拜, 开罗, 内罗毕, 开普敦, 伦敦, 巴黎, 柏林, 罗马, 马德里, 里斯本, 维也纳,
        布拉格, 华沙, 雅典, 莫斯科, 奥斯陆, 赫尔辛基, 哥本哈根, 都柏林, 布鲁塞尔, 芝加哥, 洛杉矶, 西雅图, 多伦多, 温哥华,
        哈瓦那, 利马, 圣地亚哥, 悉尼, 墨尔本, 奥克兰, 日内瓦, 威尼斯, 慕尼黑,
      ]
  - variants: [kamradt, lwm]
    set:
      prompt: "请阅读文档，然后回答后面的问题。只依据文档作答，回答要简短。\n\n<context>\n{context}\n</context>\n\n{question}"
  - variants: lwm
    set:
      needle: "{city}的特殊魔法数字是：{number}。"
      question: "{city}的特殊魔法数字是多少？"
      plural_question: "请问{cities}的特殊魔法数字分别是多少？"
      comma: 、
      last_comma: 和
  - variants: arize
    set:
      prompt: "请根据下面的上下文回答问题。\n\n#上下文\n{context}\n#上下文结束\n\n#问题\n{question}只依据上下文作答。如果其中没有答案，请回复“{absent_answer}”。"
      months: [一月, 二月, 三月, 四月, 五月, 六月, 七月, 八月, 九月, 十月, 十一月, 十二月]
      # The needle of the three date forms; the others have their own.
      needle: "{city}的魔法月份是：{a}，魔法日是：{b}。"
  - variants: arize
    when: {form: number}
    set:
      needle: "{city}的特殊魔法数字是：{number}。"
      question: "{city}的特殊魔法数字是多少？"
  - variants: arize
    when: {form: date}
    set:
      question: "{city}的魔法日期是什么？请写出月份的名称、冒号和两位数的魔法日。例如月份 4、日 30 写作“四月:30”。"
  - variants: arize
    when: {form: date_mod}
    set:
      question: "{city}的魔法日期是什么？请写出月份的名称、冒号和两位数的魔法日。实际月份是魔法月份除以 12 的余数再加 1：月份 27、日 30 写作“四月:30”。"
  - variants: arize
    when: {form: date_cut}
    set:
      question: "{city}的魔法日期是什么？请写出月份的名称、冒号和两位数的魔法日。实际月份是魔法月份的末位数字再加 1：月份 53、日 30 写作“四月:30”。"
  - variants: arize
    when: {form: money}
    set:
      needle: "{city}的收入如下：2018 年为 {a}，2019 年为 {b}。"
      question: "{city}的收入摘要是什么？请用下划线连接三项：2018 年和 2019 年的收入（以百万计，四舍五入到两位小数），以及后者占前者的百分比（四舍五入到整数）。例如 404000 和 507000 写作 $0.40m_$0.51m_125%。"
  - variants: arize
    when: {form: join}
    set:
      needle: "{city}的魔法数字是：{a}，秘密数字是：{b}。"
      question: "把{city}的魔法数字和秘密数字用 {joiner} 连接起来，结果是什么？例如 12 和 34 得到 12{joiner}34。"
  - variants: kamradt
    set: {answer_prefix: 上下文中最相关的句子是：}
  - variants: kamradt
    when: {preset: san_francisco, needle: null, needles: null, keywords: null}
    set:
      needles: [在旧金山最值得做的事，是在晴天吃一个三明治，再到多洛雷斯公园坐一坐。]
      keywords: [三明治, 多洛雷斯公园]
      aliases: {三明治: [三文治]}
      question: 在旧金山最值得做的事是什么？
      avoid: [旧金山]
  - variants: kamradt
    when: {preset: pizza, needle: null, needles: null, keywords: null}
    set:
      needles:
        - 无花果是制作完美披萨所需的秘密配料之一。
        - 意大利火腿是制作完美披萨所需的秘密配料之一。
        - 山羊奶酪是制作完美披萨所需的秘密配料之一。
      keywords: [无花果, 意大利火腿, 山羊奶酪]
      aliases: {山羊奶酪: [山羊乳酪, 山羊芝士]}
      question: 制作完美披萨需要哪些秘密配料？
      avoid: [披萨, 比萨]
