# These texts reach rows. A frozen version keeps those that its lock holds.
code: zh
credit: The Chinese texts are model-written translations in simplified characters, and no native speaker has checked them.
joiner: ""
texts:
  - variants: [lrt, longchat, kamradt, arize, lwm, key_value, vt, graphwalks, kinship, overwrites]
    set:
      answer_request: "请按 {form} 的格式，把答案写在以“{label}”开头的最后一行。"
      answer_label: "答案："
      answer_form: <你的答案>
  - variants: [lrt, longchat]
    set: {answer_form: <数字>}
  - variants: [lrt, longchat, arize, lwm, key_value]
    set: {absent_answer: 无法回答}
  - variants: [lrt, longchat, lwm, key_value]
    set: {absent_instruction: "如果文中没有答案，请回复“{absent_answer}”。"}
  - variants: [lrt, longchat]
    set: {field: 寄存器内容}
  - variants: lrt
    set:
      line: "第 {key} 行：{field}是 <{value}>"
      answer_prefix: "指令所要的{field}是"
      instruction: "【请执行】：转到第 {key} 行，只报告它的{field}{form_request}"
      form_request: ，不要任何说明，只写数字，然后结束
      request: 这个文件中有一行是指令。请执行这条指令。
      prompt: "文件内容如下：\n长上下文测试\n\n{context}\n"
  - variants: longchat
    set:
      line: "条目 {key} 的{field}是 <{value}>"
      question: "请告诉我，条目 {key} 的{field}是多少？{form_request}"
      form_request: 我需要那个数字。
      answer_prefix: "条目 {key} 的{field}是"
      prompt: "下面是一份记录，每一行有一个键和一个数字。请记住哪个数字属于哪个键，记录结束后会问到其中一个。\n\n{context}\n\n记录到此结束。{question}"
  # Things, and words for their make or setting, so that no pair can speak of people.
  - variants: [longchat, overwrites]
    set:
      adjectives: [
        红色, 橙色, 青色, 蓝色, 紫色, 白色, 灰色, 金色, 银色, 棕色, 彩色, 碧蓝, 雪白, 火红, 湛蓝, 洁白, 淡紫,
        深蓝, 透明, 明亮, 鲜艳, 朴素, 华丽, 巨大, 微型, 小巧, 高大, 宽阔, 圆形, 方形, 椭圆, 弧形, 菱形, 笔直,
        厚重, 轻盈, 轻便, 光滑, 结实, 坚固, 牢固, 平整, 温暖, 凉爽, 干燥, 清澈, 芬芳, 古老, 崭新, 遥远, 邻近,
        神秘, 安静, 热闹, 整齐, 干净, 珍贵, 普通, 罕见, 著名, 精致, 简单, 奇妙, 优雅, 木制, 竹制, 石制, 铜制,
        铁制, 纸制, 陶瓷, 水晶, 青铜, 手工, 折叠, 便携, 双层, 复古, 现代, 传统, 古典, 新式, 春日, 夏日, 秋日,
        冬日, 清晨, 傍晚, 海边, 山间, 湖畔, 林间, 乡间, 条纹, 格子, 雕花, 闪亮, 美丽, 壮观, 漂亮, 别致, 典雅,
        舒适, 实用,
      ]
      nouns: [
        苹果, 葡萄, 柠檬, 南瓜, 面包, 茶壶, 盘子, 桌子, 椅子, 沙发, 镜子, 山峰, 河流, 湖泊, 森林, 沙漠, 草原,
        岛屿, 瀑布, 峡谷, 火山, 月亮, 星星, 彩虹, 云朵, 雪花, 闪电, 石头, 贝壳, 竹子, 荷花, 火车, 轮船, 马车,
        风筝, 灯笼, 雨伞, 钥匙, 书包, 铅笔, 信封, 地图, 钢琴, 笛子, 铃铛, 时钟, 围巾, 手套, 靴子, 城堡, 灯塔,
        桥梁, 花园, 车站, 码头, 剧院, 村庄, 窗户, 楼梯, 屋顶, 篱笆, 剪刀, 绳子, 篮子, 箱子, 蜡烛, 枕头, 书架,
        台灯, 地毯, 窗帘, 衣柜, 抽屉, 屏风, 扇子, 算盘, 毛笔, 砚台, 画框, 相册, 日历, 邮票, 棋盘, 积木, 陀螺,
        秋千, 帐篷, 帆船, 木筏, 雪橇, 风车, 水车, 喷泉, 凉亭, 长廊, 庭院, 阳台, 仓库, 广场, 街道, 罗盘, 沙漏,
        风铃, 口琴, 吉他,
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
  - variants: kamradt
    set:
      prompt: "请阅读文档，然后回答后面的问题。只依据文档作答，并写出文档中与问题有关的全部细节。\n\n<context>\n{context}\n</context>\n\n{question}"
  - variants: lwm
    set:
      prompt: "请阅读文档，然后回答后面的问题。只依据文档作答，回答要简短。\n\n<context>\n{context}\n</context>\n\n{question}"
      needle: "{city}的特殊魔法数字是：{number}。"
      question: "{city}的特殊魔法数字是多少？"
      plural_question: "请问{cities}的特殊魔法数字分别是多少？"
      comma: 、
      last_comma: 和
      answer_form: <城市>：<数字>，……
  - variants: lwm
    when: {retrieve: 1}
    set: {answer_form: <数字>}
  - variants: arize
    set:
      prompt: "请根据下面的上下文回答问题。\n\n#上下文\n{context}\n#上下文结束\n\n#问题\n{question}只依据上下文作答。如果其中没有答案，请回复“{absent_answer}”。"
      months: [一月, 二月, 三月, 四月, 五月, 六月, 七月, 八月, 九月, 十月, 十一月, 十二月]
      # The needle of the three date forms; the others have their own.
      needle: "{city}的魔法月份是：{a}，魔法日是：{b}。"
  - variants: arize
    when: {form: number}
    set:
      answer_form: <数字>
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
  - variants: key_value
    set:
      question: '键："{key}"'
      prompt: "请在下面的 JSON 对象中查找给定的键，并给出它的值。\n\nJSON 数据：\n{context}\n\n{question}"
      answer_prefix: 对应的值：
      answer_form: <值>
  - variants: key_value
    when: {query_aware: true}
    set:
      prompt: "请在下面的 JSON 对象中查找给定的键，并给出它的值。\n\n{question}\n\nJSON 数据：\n{context}\n\n{question}"
  - variants: vt
    set:
      noise: 草是绿的。天是蓝的。阳光很明亮。我们出发吧。去了又回来。
      question: 请找出上文中值为 {value} 的全部 {count} 个变量。
      prompt: "下面的文本中藏有一些变量赋值语句。请追踪每个值如何从一个变量传到下一个变量。\n\n{context}\n问题：{question}"
      answer_prefix: 答案：值为 {value} 的 {count} 个变量是
      answer_form: <变量>，<变量>，……
  - variants: graphwalks
    set:
      bfs_question: 从节点 {node} 出发进行广度优先搜索，只列出深度恰好为 {hops} 的节点（不包括中间各层的节点）。
      parents_question: 找出节点 {node} 的父节点。
      prompt: |-
        下面是一个有向图，每行一条边，之后是一项操作。在广度优先搜索中，节点的深度是从起点沿箭头到达它的最短距离。一个节点的父节点是有边指向它的其他节点。

        示例。边：ab -> cd，ab -> ef，cd -> ef，ef -> gh。
        从 ab 出发深度为 2 的节点：[gh]
        ef 的父节点：[ab, cd]
        ab 的父节点：[]

        要操作的图有以下这些边：
        {context}

        操作：
        {question}

        请在回复的最后一行列出这些节点；如果没有，就写一对空的方括号：
        答案：[节点1, 节点2]
      answer_prefix: 答案：
  - variants: kinship
    set:
      prompt: "下面是几个家族的亲属关系，顺序是打乱的。父母与子女相差一代，祖父母与孙子女相差两代。每个人的姓名都不相同，姓氏与亲属关系无关。\n\n{context}\n\n{question}{answer_format}"
      question: 从{person}往上数恰好 {generations} 代，这位祖先是谁？
      answer_format: 请在回复的最后把姓名写在 \boxed{} 中。
      answer_prefix: 这个人的姓名是
      answer_form: <姓名>
      fact: "{subject}是{other}的{relation}。"
      relations: [母亲, 父亲, 祖母, 祖父, 女儿, 儿子, 孙女, 孙子]
      full_names: ["{surname}{given}", "{surname}{given}"]
      women: [
        秀英, 秀兰, 桂英, 玉兰, 淑华, 淑芬, 美玲, 雅琴, 丽华, 丽娟, 晓燕, 晓梅, 春梅, 雪梅, 海燕, 红霞, 彩云,
        慧敏, 慧芳, 婉婷, 雨婷, 雨欣, 欣怡, 佳怡, 诗涵, 思琪, 梦瑶, 若兰, 静怡, 静雯, 文静, 文娟, 嘉欣, 可欣,
        心怡, 语嫣, 紫萱, 雅婷, 雅芳, 秋萍, 秋月, 冬梅, 玉珍, 玉婷, 凤英, 兰英, 素琴, 爱莲, 翠萍, 芳芳, 婷婷,
        丽丽, 晓琳, 晓雯, 佳琪, 佳慧, 美琳, 惠兰, 淑英, 燕玲, 碧云, 月琴, 清荷, 雪莹,
      ]
      # With a surname, none names a well-known political figure: a hosted model may refuse a prompt that holds one.
      men: [
        志恒, 志刚, 志明, 志远, 思远, 文轩, 建军, 建平, 皓轩, 国栋, 文杰, 文博, 彦博, 俊杰, 俊峰, 浩然, 浩宇,
        宇轩, 宇航, 子轩, 子豪, 明辉, 明哲, 明轩, 海涛, 海峰, 永强, 俊豪, 德胜, 德明, 家豪, 家辉, 启航, 柏川,
        振宇, 天宇, 天翔, 睿哲, 嘉树, 立新, 立恒, 晓东, 晓峰, 学军, 学文, 庆华, 庆祥, 宏斌, 宏宇, 瑞祥, 瑞林,
        成林, 成刚, 金山, 长江, 长青, 东升, 锦程, 修远, 凯旋, 博文, 承宇, 景明, 松林,
      ]
      # None that puns on a coarse word with a given name after it.
      surnames: [
        王, 李, 张, 刘, 陈, 赵, 周, 徐, 马, 郭, 何, 林, 罗, 高, 郑, 梁, 谢, 唐, 许, 韩, 冯, 邓, 彭,
        曾, 肖, 田, 董, 潘, 袁, 蔡, 蒋, 余, 于, 叶, 程, 魏, 苏, 吕, 丁, 任, 卢, 姚, 钟, 姜, 崔, 谭,
        陆, 汪, 廖, 石, 金, 韦, 方, 邹, 孟, 邱, 江, 尹, 薛, 闫, 段, 雷, 侯, 龙, 陶, 黎, 贺, 顾, 郝,
        龚, 邵, 万, 钱, 严, 孔, 向, 汤, 常, 温, 康, 施, 文, 樊, 葛, 邢, 安, 齐, 易, 乔, 伍, 庞, 颜,
        骆, 庄, 聂, 章, 鲁, 岳, 翟, 申, 耿, 关, 兰, 俞, 左, 柳, 甘, 祝, 宁, 尚, 舒, 柯, 纪, 童, 凌,
        季, 裴, 霍, 苗, 谷,
      ]
  - variants: kinship
    when: {relative: descendant}
    set:
      question: 从{person}往下数恰好 {generations} 代，这位后代是谁？
  - variants: overwrites
    set:
      prompt: "下面是一连串更新。每次更新都给某个键一个新值，取代它原来的值。请留意这些键：{keys}。\n\n更新从下一行开始。\n{context}\n\n{question}{answer_format}"
      question: 下列各键当前的值分别是什么：{keys}？
      statement: "{key}当前的值是{value}。"
      answer_format: 请对每个键按“<键>：<值>”的格式作答。
      answer_form: <键>：<值>，<键>：<值>，……
      comma: 、
      update: "{key}：{value}；"
      value: "{adjective}{noun}"
      key_words: [
        松树, 柳树, 枫树, 桦树, 杉树, 榕树, 槐树, 梧桐, 银杏, 翠柏, 牡丹, 玫瑰, 茉莉, 海棠, 丁香, 芍药, 水仙,
        桂花, 梅花, 兰花, 山茶, 杜鹃, 月季, 紫藤, 芦苇, 薄荷, 艾草, 小麦, 水稻, 高粱, 大豆, 芝麻, 花生, 核桃,
        板栗, 荔枝, 龙眼, 芒果, 菠萝, 柚子, 橘子, 石榴, 山楂, 杨梅, 枇杷, 草莓, 蓝莓, 萝卜, 芹菜, 番茄,
      ]
  - variants: overwrites
    when: {which: first}
    set:
      question: 下列各键最初的值分别是什么：{keys}？
      statement: "{key}最初的值是{value}。"
