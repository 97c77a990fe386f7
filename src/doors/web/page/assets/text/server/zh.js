// The server's messages in Chinese. lib/messages.js says how keys and blanks are written.

/* eslint-disable max-len -- A message stays on one line, so that a search for it finds it. */

/** @type {Record<string, string>} */
export default {
  // Messages that are put together from others.
  "{}; {hint}": "{+0}；{+hint}",
  "{place}: {error}": "{place}：{+error}",
  "{}, line {line}: {error}": "{0} 第 {line} 行：{+error}",
  "{}, line {line}": "{0} 第 {line} 行",
  "{count} note": "{count} 条笔记",
  "{count} notes": "{count} 条笔记",
  "{count} file": "{count} 个文件",
  "{count} files": "{count} 个文件",
  "{count} section": "{count} 个段落",
  "{count} sections": "{count} 个段落",

  // Single words that fill blanks.
  active: "有效",
  candidate: "待审核",
  deprecated: "已遗忘",
  superseded: "已取代",
  rejected: "已拒绝",
  expired: "已过期",
  conflict: "有冲突",
  unknown: "不明",
  project: "项目",
  workspace: "工作区",
  user: "用户",
  tenant: "租户",
  preferences: "偏好",
  decision: "决策",
  learning: "经验",
  path: "路径",
  command: "命令",
  error: "报错",
  topic: "主题",
  digest: "月度汇总",
  duplicate: "重复",
  cues: "线索词",
  scope: "范围",
  type: "类型",
  status: "状态",
  kind: "类别",
  guard: "拦截",
  "review action": "审核操作",
  embedding: "向量",
  rerank: "重排",
  llm: "语言模型",
  propose: "提议",
  remember: "新增",
  confirm: "确认",
  reject: "拒绝",
  forget: "遗忘",
  edit: "编辑",
  pin: "置顶",
  unpin: "取消置顶",
  merge: "合并",
  resolve: "解决冲突",
  reaffirm: "复核",
  share: "分享",
  undo: "撤销",
  purge: "彻底删除",
  import: "导入",
  restore: "恢复",
  tidy: "整理",
  sync: "同步",
  "project link": "关联项目",
  "project rename": "重命名项目",

  // Files and values.
  "cannot read {}: {cause}": "无法读取 {0}：{+cause}",
  "cannot read in {}: {cause}": "无法读取 {0} 中的内容：{+cause}",
  "cannot write {}: {cause}": "无法写入 {0}：{+cause}",
  "cannot write in {}: {cause}": "无法在 {0} 中写入：{+cause}",
  "cannot create {}: {cause}": "无法创建 {0}：{+cause}",
  "cannot copy {}: {cause}": "无法复制 {0}：{+cause}",
  "cannot delete {}: {cause}": "无法删除 {0}：{+cause}",
  "cannot remove {}: {cause}": "无法移除 {0}：{+cause}",
  "cannot list {}: {cause}": "无法列出 {0} 的内容：{+cause}",
  "cannot lock {}: {cause}": "无法锁定 {0}：{+cause}",
  "cannot open {}: {cause}": "无法打开 {0}：{+cause}",
  "cannot protect {}: {cause}": "无法保护 {0}：{+cause}",
  "cannot start {}: {cause}": "无法启动 {0}：{+cause}",
  "cannot listen in {}: {cause}": "无法在 {0} 中监听：{+cause}",
  "check the path": "请检查路径",
  "name a file, not a folder": "请指定文件，而不是文件夹",
  "split it into smaller files": "请拆成较小的文件",
  "free some disk space": "请腾出一些磁盘空间",
  "check the permissions there; a sandbox must allow the vault and `state_dir`":
    "请检查该处的权限；沙箱必须允许访问笔记库和 `state_dir`",
  "it is not a regular file": "它不是普通文件",
  "iCloud has not downloaded it": "iCloud 尚未下载它",
  "it is over the limit of {} MiB": "它超过了 {0} MiB 的上限",
  "`{label}` is not a known encoding": "`{label}` 不是已知的编码",
  "the file is not valid {}": "文件不是有效的 {0}",
  "{}: its byte-order mark says {}": "{+0}：其字节顺序标记表明它是 {1}",
  "`{word}` is not a {noun}": "`{word}` 不是有效的{+noun}",
  "use one of: {}": "请使用以下之一：{0}",
  "expected `key: value` lines": "应为 `key: value` 形式的行",
  "try again": "请重试",
  "upgrade mam": "请升级 mam",

  // Settings.
  "this folder is not in a Git checkout": "此文件夹不在 Git 检出目录中",
  "run the command in the checkout of the project that you mean":
    "请在目标项目的检出目录中运行该命令",
  "the settings file {} does not exist": "设置文件 {0} 不存在",
  "check the path, or create the file": "请检查路径，或创建该文件",
  "{unknown}, so it is ignored": "{+unknown}，已忽略",
  "not saved: the value has a mask in place of its secret": "未保存：该值中的密钥已被掩码替代",
  "give the whole value": "请输入完整的值",
  "not saved: {error}": "未保存：{+error}",
  "`folders` has several levels": "`folders` 有多个层级",
  "edit {}": "请编辑 {0}",
  "`{key}` cannot be set without disturbing the rest of the file":
    "设置 `{key}` 会影响文件的其余部分",
  "{} is not UTF-8 text": "{0} 不是 UTF-8 文本",
  "open it in an editor and save it as UTF-8": "请用编辑器打开并另存为 UTF-8",
  "{}: not valid YAML: {message}": "{+0}：不是有效的 YAML：{+message}",
  "write each setting as `key: value`; put a path with backslashes in single quotes":
    "每项设置请写成 `key: value`；含反斜杠的路径请加单引号",
  "{} is too large or too deeply nested": "{0} 过大或嵌套过深",
  "keep only settings in it": "请只在其中保留设置",
  "`folders` must map patterns to scopes": "`folders` 必须把模式映射到范围",
  "`folders` cannot use what follows `{}`": "`folders` 无法使用 `{0}` 后面的内容",
  "a pattern in `folders` is empty; a lone `~` needs quotes":
    "`folders` 中有一个模式为空；单独的 `~` 需要加引号",
  "under `folders:`, write `PATTERN: off` or `PATTERN: {project: NAME}`; `workspace` and `tenant` work too":
    "请在 `folders:` 下写 `PATTERN: off` 或 `PATTERN: {project: NAME}`；也可以用 `workspace` 和 `tenant`",
  "`{name}` is not a setting": "`{name}` 不是设置项",
  "`{key}` must be a single value": "`{key}` 必须是单个值",
  "`{key}` must be a whole number between {} and {}": "`{key}` 必须是 {0} 到 {1} 之间的整数",
  "`{key}` must be true or false": "`{key}` 必须是 true 或 false",
  "`include` must be a list of folders": "`include` 必须是文件夹列表",
  "correct it, or remove it to get the default": "请改正，或删除它以使用默认值",
  "the home folder is not known": "无法确定主文件夹",
  "set HOME": "请设置 HOME",
  "`{name}` is not a preset": "`{name}` 不是预设",
  "use deepseek, openai or local, or set `llm_url`":
    "请使用 deepseek、openai 或 local，或设置 `llm_url`",
  "`{key}` must be an address that starts with https:// or http://":
    "`{key}` 必须是以 https:// 或 http:// 开头的地址",
  "the variable {self}, which should hold the key, is not set": "用于存放密钥的变量 {self} 未设置",
  "export it, or put the key itself in the settings": "请导出该变量，或把密钥直接写入设置",
  "`{text}` is not a Git address": "`{text}` 不是 Git 地址",
  "use one such as git@example.com:me/memory.git, or the path of a bare repository":
    "请使用类似 git@example.com:me/memory.git 的地址，或裸仓库的路径",
  "`sync_every` must be a span such as 90s, 15m or 2h":
    "`sync_every` 必须是时长，如 90s、15m 或 2h",
  "`telegram_users` must be numeric user ids, not names":
    "`telegram_users` 必须是数字形式的用户 ID，而不是名字",
  "value of `confirm_by`": " `confirm_by` 取值",

  // What is wrong with a note's file.
  "`{key}` is not a single value, so the note is not recalled":
    "`{key}` 不是单个值，因此这条笔记不会被召回",
  "give `{key}` one value": "请只给 `{key}` 一个值",
  "`{key}` cannot be read, so it is ignored": "无法读取 `{key}`，已忽略",
  "use `true` or `false`": "请使用 `true` 或 `false`",
  "use a date such as 2027-02-03, with or without a time": "请使用类似 2027-02-03 的日期，可带时间",
  "use a date such as 2027-02-03": "请使用类似 2027-02-03 的日期",
  "use semantic, episodic or procedural": "请使用 semantic、episodic 或 procedural",
  "this key is outside the front matter, so the note is not recalled":
    "这个键在头部之外，因此这条笔记不会被召回",
  "keep all keys between one pair of `---` lines at the top":
    "请把所有键放在顶部的一对 `---` 行之间",
  "the front matter is never closed, so the note is not recalled":
    "头部没有结束，因此这条笔记不会被召回",
  "add a `---` line after the last key": "请在最后一个键之后加一行 `---`",
  "the front matter {what}, so the note is skipped": "头部{+what}，因此已跳过这条笔记",
  "move that data below the closing `---`": "请把这些数据移到结尾的 `---` 之下",
  "is over {} KiB": "超过 {0} KiB",
  "nests too deeply or expands to too many values": "嵌套过深或展开后的值过多",
  "write it as `key: value`, with the whole value in one pair of quotes":
    "请写成 `key: value`，并用一对引号括住整个值",
  "`{key}` cannot be read for certain, so the note is not recalled":
    "无法确切读取 `{key}`，因此这条笔记不会被召回",
  "this line is not valid YAML, so Obsidian shows no properties":
    "这一行不是有效的 YAML，因此 Obsidian 不显示属性",
  "keep the right line and delete the other": "请保留正确的一行，删除另一行",
  "two `{key}` lines disagree, so the note is not recalled":
    "两行 `{key}` 不一致，因此这条笔记不会被召回",
  "`{key}` is set twice; the first counts": "`{key}` 设置了两次，以第一次为准",
  "`{key}` hides what the header says, so the note is not recalled":
    "`{key}` 遮住了头部的内容，因此这条笔记不会被召回",
  "give each key a line of its own, as `key: value`, and close any open quote above it":
    "请让每个键以 `key: value` 的形式独占一行，并闭合其上方未闭合的引号",
  "the file is not text, or is UTF-16 with no byte-order mark, so it is not recalled":
    "文件不是文本，或是没有字节顺序标记的 UTF-16，因此不会被召回",
  "the file is not UTF-8 and its front matter cannot be read, so it is not recalled":
    "文件不是 UTF-8，且头部无法读取，因此不会被召回",
  "the file is not UTF-8, so it is read only in part and cannot be changed":
    "文件不是 UTF-8，因此只能读取一部分，且无法修改",
  "save it as UTF-8, or move it away": "请另存为 UTF-8，或把它移走",
  "{path} is not UTF-8 text; the file was not changed": "{path} 不是 UTF-8 文本；文件未被修改",
  "save the note as UTF-8, then try again": "请把笔记另存为 UTF-8 后重试",
  "run `mam edit {argument} --from-encoding {likely_encoding}` (or the encoding that it is in)":
    "请运行 `mam edit {argument} --from-encoding {likely_encoding}`（或改用它实际的编码）",
  "this looks like a secret; agents see it masked": "这像是机密信息；智能体看到的是掩码",
  "`{word}` is an unknown status, so the note is not recalled":
    "`{word}` 是未知的状态，因此这条笔记不会被召回",
  "use candidate, active, deprecated, superseded or rejected":
    "请使用 candidate、active、deprecated、superseded 或 rejected",
  "`{word}` is an unknown scope, so agents are not given the note":
    "`{word}` 是未知的范围，因此智能体不会得到这条笔记",
  "use global, project, workspace, user or tenant":
    "请使用 global、project、workspace、user 或 tenant",
  "the note is scoped to a {0} but names no {0}, so agents are not given it":
    "这条笔记的范围是{+0}，却没有写明是哪一个，因此智能体不会得到它",
  "add `{}: NAME`, or make it a global note of a type other than `project`":
    "请加上 `{0}: NAME`，或把它改为类型不是 `project` 的全局笔记",
  "the note has Git conflict markers, so it is not recalled":
    "这条笔记含有 Git 冲突标记，因此不会被召回",
  "keep one version and delete the markers": "请保留一个版本并删除标记",
  "this is a sync tool's conflict copy, so it is not recalled":
    "这是同步工具留下的冲突副本，因此不会被召回",
  "move what you need into the original, then delete the copy":
    "请把需要的内容移入原件，再删除副本",
  "this comment is never closed, so the rest of the note is hidden":
    "这段注释没有闭合，因此笔记的其余部分被隐藏了",
  "close it, or put the `%%` or `<!--` in backticks": "请闭合它，或用反引号括住 `%%` 或 `<!--`",
  "take it out of the note, and change it if the vault is shared; if it is none, put `mam:allow` on that line":
    "请把它从笔记中删除，若笔记库是共用的还应更换它；若并非机密，请在该行加上 `mam:allow`",
  "the file is empty, so agents are not given it": "文件是空的，因此智能体不会得到它",
  "write the note, or delete the file; `mam history` may have what it said":
    "请写入内容，或删除文件；`mam history` 中可能还有原来的内容",
  "{path}{line}: {}; the file was not changed": "{path}{+line}：{+0}；文件未被修改",
  "the note has Git conflict markers": "这条笔记含有 Git 冲突标记",
  "{path}: `{}` cannot be set without disturbing the rest of the front matter":
    "{path}：设置 `{0}` 会影响头部的其余部分",
  "write the front matter as plain `key: value` lines, under 64 KiB, or make this change by hand":
    "请把头部写成普通的 `key: value` 行且小于 64 KiB，或手动完成这次修改",
  "another note also has the id {id}, so commands need the path":
    "另一条笔记的 ID 也是 {id}，因此命令中需要使用路径",
  "delete the `id` line from one of them, or rename it if it has none":
    "请删除其中一条的 `id` 行；若没有这一行，请重命名它",
  "this has another note's id and name, so it is taken for a conflict copy and is not recalled":
    "它的 ID 和名称与另一条笔记相同，因此被视为冲突副本，不会被召回",
  "move what you need into the original and delete the copy, or delete its `id` line to keep both":
    "请把需要的内容移入原件并删除副本，或删除它的 `id` 行以同时保留两者",
  "{link} is not exactly one note of the same scope and owner, so this note does not retire it":
    "{link} 没有唯一指向范围和所有者相同的一条笔记，因此本笔记不会停用它",
  "correct the link under `supersedes` or `retires`, or remove it":
    "请改正或删除 `supersedes` 或 `retires` 下的链接",
  "this note supersedes itself, directly or through others, so the cycle retires nothing":
    "这条笔记直接或间接地取代了自己，因此这个循环不会停用任何笔记",
  "remove one of the `supersedes` links": "请删除其中一个 `supersedes` 链接",
  "the file is skipped: {cause}": "已跳过该文件：{+cause}",
  "split it, or move it out of the memory folders": "请拆分它，或把它移出记忆文件夹",
  "the file is unavailable: {cause}": "文件不可用：{+cause}",
  "check its permissions, and that it is downloaded": "请检查它的权限，以及是否已下载",
  "this is a symbolic link, and links are not followed": "这是符号链接，而链接不会被跟随",
  "move the notes here or, for a vault, list their folder under `include`":
    "请把笔记移到这里；若是笔记库，也可以把其文件夹列入 `include`",
  "this is not a regular file, so it is skipped": "这不是普通文件，已跳过",
  "move it out of the memory folders": "请把它移出记忆文件夹",
  "the note is unavailable: iCloud has not downloaded it": "笔记不可用：iCloud 尚未下载它",
  "in Finder, choose Keep Downloaded for the vault": "请在访达中对笔记库选择“保留下载”",
  "this should be a folder of notes, but is a file or a link that leads to no folder":
    "这里应是笔记文件夹，实际却是文件，或是未指向文件夹的链接",
  "mend the link or mount its disk, or move it away": "请修复链接或挂载其磁盘，或把它移走",
  "this is unavailable: it cannot be looked at": "它不可用：无法查看",
  "check its permissions and those of its folder": "请检查它及其所在文件夹的权限",

  // Triggers and guards.
  "`{key}` is not a list of texts, so it is ignored": "`{key}` 不是文本列表，已忽略",
  'give each item a line of its own, as `- "item"`': '请让每一项以 `- "item"` 的形式独占一行',
  "the glob `{glob}` matches nothing: {cause}": "通配模式 `{glob}` 匹配不到任何内容：{+cause}",
  "correct it, or take it out": "请改正或删除它",
  "the command `{command}` matches nothing: {cause}": "命令 `{command}` 匹配不到任何内容：{+cause}",
  "`{command}` is read as one command": "`{command}` 会被当作一条命令",
  "give each command a line of its own": "请让每条命令独占一行",
  "`guard` has an unknown value, so it guards nothing":
    "`guard` 的值无法识别，因此不会拦截任何操作",
  "use once or always": "请使用 once 或 always",
  "the guard has no path or command, so it guards nothing":
    "这条拦截没有路径或命令，因此不会拦截任何操作",
  "add `paths` or `commands`": "请添加 `paths` 或 `commands`",
  "this guard came with an import, and guards nothing until it is reviewed":
    "这条拦截是导入时带来的，审核之前不会拦截任何操作",
  "decide on it in `mam review`, or set `guard_confirmed: true`":
    "请在 `mam review` 中做出决定，或设置 `guard_confirmed: true`",
  "it names no command": "它没有指明命令",
  "it names no file; `**` stands for all of them": "它没有指明文件；`**` 表示所有文件",
  "it starts with more than one `!`": "它以多个 `!` 开头",
  "it leads out of the checkout": "它指向检出目录之外",
  "folders are separated by `/`, also on Windows": "文件夹要用 `/` 分隔，在 Windows 上也是如此",
  "the guard goes from {} to {}": "拦截从 {0} 变为 {1}",
  "the guard no longer names {places}": "拦截不再包含{+places}",
  "files `{}`": "文件 `{0}`",
  "commands `{}`": "命令 `{0}`",
  "it holds a substitution, whose output is never known": "它含有命令替换，其输出无从得知",
  "it holds several lines, but must be one command": "它有多行，但必须是一条命令",
  "it holds a redirection, which is not matched": "它含有重定向，而重定向不参与匹配",
  "it holds `{operator}`, but must be one simple command":
    "它含有 `{operator}`，但必须是一条简单命令",
  "a quote or a brace is not closed": "有引号或花括号未闭合",
  "it holds a choice in braces; write one pattern for each":
    "它含有花括号选项；请为每个选项各写一个模式",
  "`{command}` cannot match a command: {cause}": "`{command}` 无法匹配命令：{+cause}",
  "give the first words of one command, such as 'git push'":
    "请给出一条命令开头的几个词，如 'git push'",
  "the error `{error}` is in almost any output": "报错 `{error}` 几乎会出现在任何输出中",
  "give more of the message": "请给出更完整的报错信息",
  "the {kind} `{}…` is over the limit of {} bytes": "{+kind} `{0}…` 超过了 {1} 字节的上限",
  "give only the part that is the same each time": "请只给出每次都相同的部分",
  "one {kind} of the note is empty": "笔记中有一项{+kind}为空",
  "give it some text, or leave it out": "请填写内容，或去掉它",
  "`{typed}` is not a usable glob: {cause}": "`{typed}` 不是可用的通配模式：{+cause}",
  "write it from the checkout's root, such as 'src/**/*.{ts,tsx}'":
    "请从检出目录的根写起，如 'src/**/*.{ts,tsx}'",
  "`{glob}` starts at the checkout's root, and never matches a file outside it":
    "`{glob}` 从检出目录的根算起，不会匹配其外的文件",
  "`{command}` is one command; give each of several on its own":
    "`{command}` 是一条命令；多条命令请分别给出",
  "`{command}` misses that option after an argument; `{wider}` finds it anywhere":
    "该选项位于参数之后时，`{command}` 匹配不到；`{wider}` 在任何位置都能匹配",
  "`{command}` never matches, as `mam` itself brings no note and is never stopped":
    "`{command}` 永远不会匹配，因为 `mam` 本身不会带出笔记，也不会被拦下",
  "a note can have up to {} paths, and as many commands and errors":
    "一条笔记最多可有 {0} 个路径，命令和报错也是如此",
  "use a wildcard for several of them": "请用通配符合并其中几项",
  "every path starts with `!`, so no file could match":
    "所有路径都以 `!` 开头，因此匹配不到任何文件",
  "put a glob such as '**' before the ones that leave files out":
    "请在排除文件的模式之前加上类似 '**' 的模式",
  "a guard needs a path or a command to stop": "拦截需要有可拦下的路径或命令",
  "give the note a path or a command, or set its guard to `none`":
    "请给笔记添加路径或命令，或把拦截设为 `none`",
  "{}: `{key}` is not a list of texts, and changing it would lose what it holds":
    "{0}：`{key}` 不是文本列表，修改它会丢失其中的内容",
  "rename or correct that key by hand first": "请先手动重命名或改正这个键",
  "{} has no `{unwanted}` in `{key}`": "{0} 的 `{key}` 中没有 `{unwanted}`",
  "name it just as the note does": "请照笔记中的原样书写",
  "{} and {} have different guards, and one would spread to the other's triggers":
    "{0} 和 {1} 的拦截不同，其中一个会扩展到另一条的触发条件上",
  "keep them as two notes, or give both the same guard first":
    "请保留为两条笔记，或先给两者设置相同的拦截",
  "in place of {}, {loss}": "取代 {0} 后，{+loss}",
  "{} is not a guard that is in force": "{0} 不是正在生效的拦截",
  "name an active note that has a guard": "请指定一条带拦截的有效笔记",

  // Rights and requests.
  "global notes": "全局笔记",
  "{before} and those of the {scope} {name}": "{+before}和{+scope} {name} 的笔记",
  "only {scopes} are covered, as this runs under an agent ({host})":
    "由于在智能体（{host}）下运行，只涵盖{+scopes}",
  "only {scopes} are covered": "只涵盖{+scopes}",
  "this caller may only read": "此调用方只能读取",
  "this caller may only read and propose": "此调用方只能读取和提议",
  "ask the person to make the change, or for a token with more rights":
    "请让用户来修改，或申请权限更高的令牌",
  "this caller is tied to its own scopes, and cannot name another {scope}":
    "此调用方仅限于自己的范围，不能指定其他{+scope}",
  "leave the {scope} out": "请不要指定{+scope}",
  "there were more requests than the limit of {per_second} a second":
    "请求数超过了每秒 {per_second} 次的上限",
  "wait as `Retry-After` says; the limit is set when the server starts or the token is made":
    "请按 `Retry-After` 等待；上限在启动服务器或创建令牌时设定",
  "a token is needed": "需要令牌",
  "this token is not known here, or was revoked": "此令牌无法识别，或已被吊销",
  "send `Authorization: Bearer` with the content of `token` in `state_dir`, or sign a browser in with `mam ui`":
    "请随 `Authorization: Bearer` 发送 `state_dir` 中 `token` 文件的内容，或用 `mam ui` 登录浏览器",
  "this link has been used, or has expired": "此链接已被使用或已过期",
  "run `mam ui` again": "请重新运行 `mam ui`",
  "the guard did not run": "请求检查没有运行",
  "an extra token cannot use this route": "附加令牌不能使用此路由",
  "use the main token": "请使用主令牌",
  "`ids` names no note": "`ids` 没有指定任何笔记",
  "only `edit` takes `changes`": "只有 `edit` 接受 `changes`",
  "`share` needs `revision`, and takes no `supersedes`":
    "`share` 需要 `revision`，且不接受 `supersedes`",
  "the query cannot be used: {cause}": "查询参数无法使用：{+cause}",
  "the body cannot be used: {cause}": "请求体无法使用：{+cause}",
  "it is not UTF-8": "它不是 UTF-8",
  "it is not a JSON object": "它不是 JSON 对象",
  "the request does not say what to change": "请求没有说明要修改什么",
  "give a field such as `text` or `tags`; `scope_name` needs `scope`":
    "请提供 `text` 或 `tags` 等字段；`scope_name` 需要与 `scope` 一起使用",
  "`old_text` and `new_text` go together": "`old_text` 和 `new_text` 必须一起使用",
  "`prompt` does not go with `path`, `command` or `error`":
    "`prompt` 不能与 `path`、`command` 或 `error` 同时使用",
  "no note was changed": "没有笔记被修改",
  "only context and recall take `budget`": "只有 context 和 recall 接受 `budget`",
  "only context and recall take `path`, `command` and `error`":
    "只有 context 和 recall 接受 `path`、`command` 和 `error`",
  "only search and the list take `offset` and `highlights`":
    "只有搜索和列表接受 `offset` 和 `highlights`",
  "a token cannot change the settings": "令牌不能修改设置",
  "use `mam ui` or `mam config set`": "请使用 `mam ui` 或 `mam config set`",
  "a whole file is saved only over the revision that was read":
    "整个文件只能覆盖保存到已读取的那个版本上",
  "give `revision`, or the `ETag` in `If-Match`":
    "请提供 `revision`，或在 `If-Match` 中提供 `ETag`",
  "/api/v1/openapi.json describes each request": "/api/v1/openapi.json 描述了每种请求",
  "try again; if it lasts, report it with the server's log":
    "请重试；若问题持续，请附上服务器日志报告",
  "use the address that `mam serve` printed, or start it with this name as an allowed host":
    "请使用 `mam serve` 输出的地址，或在启动时把此名称设为允许的主机",
  "this {header} is not allowed": "不允许此 {header}",
  "the body broke off: {cause}": "请求体中断：{cause}",
  "the body did not arrive in time": "请求体没有及时到达",
  "send it at once, or start the server with a longer idle timeout":
    "请一次性发送，或用更长的空闲超时启动服务器",
  "the body is over the limit of {} MiB": "请求体超过了 {0} MiB 的上限",
  "split it into several notes": "请拆成多条笔记",
  "the page has no such file": "页面没有这个文件",
  "reload it": "请重新加载",
  "{} can be reached from other machines": "其他机器可以访问 {0}",
  "allow each name or address that they will use": "请逐一允许它们将使用的名称或地址",
  "a server for this vault is already running at {url}, as process {pid}":
    "此笔记库的服务器已在 {url} 运行，进程号为 {pid}",
  "`mam stop` ends it": "`mam stop` 可以结束它",
  "port {} is already in use by another program": "端口 {0} 已被其他程序占用",
  "{} is not an address of this machine": "{0} 不是本机的地址",
  "cannot listen on {address}: {cause}": "无法监听 {address}：{cause}",
  "choose another port or address": "请换一个端口或地址",
  "/api/v1/openapi.json lists the routes": "/api/v1/openapi.json 列出了所有路由",
  "there is no such route": "没有这个路由",
  "this route does not take that method": "此路由不接受该方法",

  // Health, agents and the watcher.
  "agents are not given its {}, as it is not trusted": "它未受信任，因此智能体不会得到其中的 {+0}",
  "run `mam project trust`": "请运行 `mam project trust`",
  "some files have no clear scope, so they are not named here":
    "有些文件的范围不明，因此未在此列出",
  "run `mam doctor` yourself, in a terminal and with no scope named":
    "请在终端中亲自运行 `mam doctor`，不要指定范围",
  "on macOS and Windows this name is the same as {}": "在 macOS 和 Windows 上，此名称与 {0} 相同",
  "rename one of them before the vault is synced": "请在同步笔记库之前重命名其中一个",
  "{} of {} under {other} may belong to this checkout, which does not see them":
    "{other} 下 {1} 的 {+0}可能属于此检出目录，但它看不到这些笔记",
  "run `mam project link {quoted}`": "请运行 `mam project link {quoted}`",
  "run `mam project rename {quoted} {name}`": "请运行 `mam project rename {quoted} {name}`",
  "give this checkout its `origin` remote": "请为此检出目录设置 `origin` 远程仓库",
  "if it is the same project, {remedy}": "如果是同一个项目，{+remedy}",
  "the guard {} still holds, though its file was changed or deleted":
    "拦截 {0} 的文件已被修改或删除，但它仍在生效",
  "put the file back, or accept the change with `mam project trust`":
    "请还原文件，或用 `mam project trust` 接受这次更改",
  "this `include` folder does not exist": "这个 `include` 文件夹不存在",
  "correct the setting; a relative path starts at the vault": "请改正设置；相对路径从笔记库算起",
  "the index is read-only, so each call reads every changed note again":
    "索引是只读的，因此每次调用都要重新读取所有改动过的笔记",
  "make its folder writable, or run `mam rebuild-index` outside the sandbox":
    "请让其文件夹可写，或在沙箱外运行 `mam rebuild-index`",
  "the index is inside the vault, where sync tools will copy and damage it":
    "索引位于笔记库内，同步工具会复制并损坏它",
  "set `state_dir` and `index_path` to a place outside it":
    "请把 `state_dir` 和 `index_path` 设到笔记库之外",
  "`{typed}` is not a known agent": "`{typed}` 不是已知的智能体",
  "{} changed meanwhile": "{0} 在此期间被修改了",
  "run the command again": "请重新运行该命令",
  "{} is a link to nothing": "{0} 是失效的链接",
  "mend or delete the link": "请修复或删除该链接",
  "an unknown host": "未知智能体",
  "{title} ({name}) still has the Python mam's hooks, which never look at the prompt":
    "{title}（{name}）仍在使用 Python 版 mam 的钩子，它们从不查看提示词",
  "{title} ({name}) is on this machine, but mam is not installed in it":
    "本机装有 {title}（{name}），但其中未安装 mam",
  "{}'s adapter is missing or out of date here": "此处缺少 {0} 的适配器，或适配器已过时",
  "run `mam install --agent {}`": "请运行 `mam install --agent {0}`",
  "{title}'s new hooks around tools are not trusted, so triggers and guards do nothing there":
    "{title} 在工具调用前后的新钩子未受信任，因此触发条件和拦截在那里不起作用",
  "{title}'s hooks are not trusted, so it gets no memory":
    "{title} 的钩子未受信任，因此它得不到记忆",
  "Start `codex` once and trust the hooks when it asks. Until then it skips them. Hooks that you trusted before stay trusted, but new ones need trust too.":
    "请启动一次 `codex`，并在它询问时信任这些钩子。在此之前它会跳过它们。以前信任过的钩子仍受信任，但新钩子也需要信任。",
  "{} starts its MCP server with {gone}, which is not there":
    "{0} 用 {gone} 启动其 MCP 服务器，但该程序不存在",
  "run `mam install --agent {} --mcp --force`": "请运行 `mam install --agent {0} --mcp --force`",
  "set `{}` to {}": "请把 `{0}` 设为 {1}",
  "{title}'s hooks are all switched off": "{title} 的钩子已全部关闭",
  "run `mam context` to see whether it still fails": "请运行 `mam context`，看看是否仍然失败",
  "run `mam context`": "请运行 `mam context`",
  "a hook of {title} failed at {}: {cause}": "{+title} 的一个钩子在 {0} 失败：{+cause}",
  "its input was not an event: {why}": "它的输入不是事件：{+why}",
  "it is a terminal": "它是终端",
  "run `mam install` again; a hook reads the host's JSON on standard input":
    "请重新运行 `mam install`；钩子从标准输入读取宿主的 JSON",
  "put {} first on the PATH that your agents start with":
    "请把 {0} 放在智能体启动时所用 PATH 的最前面",
  "`mam` is not on the PATH, so no hook can run it": "`mam` 不在 PATH 中，因此钩子无法运行它",
  "the first `mam` on the PATH is {}, not this one": "PATH 中的第一个 `mam` 是 {0}，而不是当前这个",
  "{} is not the checkout's own, so nothing was changed": "{0} 不属于此检出目录，因此未做任何更改",
  "it is behind a link, or holds your own settings; leave this agent out":
    "它位于链接之后，或含有你自己的设置；请略过这个智能体",
  "{} has been edited, so nothing was changed": "{0} 已被编辑过，因此未做任何更改",
  "{} was not written by mam, so nothing was changed": "{0} 不是 mam 写入的，因此未做任何更改",
  "look at it, and move it away if it is not needed": "请查看它，若不需要就移走",
  "`{key}` is not an object": "`{key}` 不是对象",
  "`{key}` is not a list": "`{key}` 不是列表",
  "`{key}` is there twice": "`{key}` 出现了两次",
  "{} cannot be changed safely, so nothing was: {why}":
    "无法安全地修改 {0}，因此未做任何更改：{+why}",
  "correct the file, then run the command again": "请改正文件后重新运行该命令",
  "{} has another server called `mam`, so nothing was changed":
    "{0} 中已有另一个名为 `mam` 的服务器，因此未做任何更改",
  "rename it": "请重命名它",
  "{} is not UTF-8, so it was not changed": "{0} 不是 UTF-8，因此未被修改",
  "save it as UTF-8, or take the Python mam's block out of it by hand":
    "请另存为 UTF-8，或手动删除其中 Python 版 mam 的内容块",
  "`{}` is not an open table": "`{0}` 不是可扩展的表",
  "`{name}` is not an open list": "`{name}` 不是可扩展的列表",
  "not every folder can be watched: {why}": "并非所有文件夹都能被监视：{+why}",
  "a note has a hard link, and a change made through that gives no event":
    "有笔记存在硬链接，通过它所做的修改不会产生事件",
  "{} is on a file system that may change without an event":
    "{0} 所在的文件系统发生变化时可能不产生事件",
  "only Linux reports changes in order": "只有 Linux 会按顺序报告更改",
  "a watcher is already running for this vault{pid}": "此笔记库已有文件监视在运行{+pid}",
  ", as process {pid}": "，进程号为 {pid}",
  "it is starting": "正在启动",
  "it has other settings, or is another version": "它使用了其他设置，或是另一个版本",
  "it is not answering": "它没有响应",
  "the watcher was asked to stop and has not yet": "已要求文件监视停止，但它尚未停止",
  "it may be building the index; ending process {pid} yourself is safe":
    "它可能正在建立索引；你可以放心地自行结束进程 {pid}",
  "the watcher did not start": "文件监视没有启动",
  "run `mam watch` to see why": "请运行 `mam watch` 查看原因",
  "{} was moved or deleted": "{0} 已被移动或删除",
  "start the watcher again": "请重新启动文件监视",
  "each call still checks the vault itself: {reason}": "每次调用仍会自行检查笔记库：{+reason}",

  // Search, and the models.
  "not every note has a vector: {}": "并非每条笔记都有向量：{+0}",
  "cannot start a thread for the model: {cause}": "无法为模型启动线程：{cause}",
  "check the limit on processes": "请检查进程数上限",
  "the model at {} is not a model file": "{0} 不是模型文件",
  "the model at {} was made by another version of mam": "{0} 处的模型由其他版本的 mam 生成",
  "the model at {} is damaged: its header cannot be read": "{0} 处的模型已损坏：无法读取其文件头",
  "the model at {} is damaged: it was cut short or added to":
    "{0} 处的模型已损坏：内容被截断或追加",
  "the model at {} is damaged: it does not match its checksum": "{0} 处的模型已损坏：与校验和不符",
  "run `mam model install` to replace it, or `mam model remove`":
    "请运行 `mam model install` 替换它，或运行 `mam model remove`",
  "it is not a file": "它不是文件",
  "no model is installed": "尚未安装模型",
  "run `mam model install`": "请运行 `mam model install`",
  "another mam is installing the model": "另一个 mam 正在安装模型",
  "wait for it to finish": "请等待它完成",
  "did not answer in the form that it was asked to": "没有按要求的格式回答",
  "did not send one vector for each of {} texts": "没有为 {0} 段文本各返回一个向量",
  "sent {found} dimensions, and `embedding_dimensions` is {wanted}":
    "返回了 {found} 维，而 `embedding_dimensions` 是 {wanted}",
  "sent an empty or malformed vector": "返回了空的或格式错误的向量",
  "timed out after {:?}": "在 {0} 后超时",
  "could not be used: {cause}": "无法使用：{+cause}",
  "answered {status} {}": "返回了 {status} {0}",
  "sent an empty reply": "返回了空响应",
  "sent a malformed reply: {cause}": "返回了格式错误的响应：{cause}",
  "did not rank the documents that it was sent": "没有对收到的文档排序",
  "the {name} provider {what}": "{+name}服务{+what}",
  "check `{name}_url`, `{name}_model`, `{name}_key` and the time-out":
    "请检查 `{name}_url`、`{name}_model`、`{name}_key` 和超时时间",
  "cannot save vectors in {}": "无法在 {0} 中保存向量",
  "check the disk's space and permissions, then run the command again":
    "请检查磁盘空间和权限，然后重新运行该命令",
  "the embedding provider sent {found} dimensions after {expected}":
    "向量服务先返回了 {expected} 维，随后却返回了 {found} 维",
  "check `embedding_model`": "请检查 `embedding_model`",
  "the prompt could not be embedded in time": "未能及时为提示词生成向量",
  "the vectors of {sections} are stale, as the model has changed":
    "模型已更换，{+sections}的向量已过时",
  "run `mam rebuild-index`": "请运行 `mam rebuild-index`",
  "check `embedding_url`, its model and its key": "请检查 `embedding_url` 及其模型和密钥",
  "search goes by keywords only: {error}": "搜索只能使用关键词：{+error}",
  "{} is a smaller model, and better at telling which note a prompt needs; `mam model install` ({} MB to download) puts it in place of yours":
    "{0} 模型更小，也更善于判断提示词需要哪条笔记；`mam model install`（需下载 {1} MB）会用它替换你现有的模型",
  "the vault mixes languages, and words alone rarely find a note in the other one; `mam model install` ({} MB to download) does":
    "笔记库混用了多种语言，仅靠词语很难找到另一种语言的笔记；`mam model install`（需下载 {0} MB）可以做到",
  "the budget must be between {least} and {most} bytes": "预算必须在 {least} 到 {most} 字节之间",
  "leave it out to use `context_budget`": "不填则使用 `context_budget`",
  "{files} could not be searched; `mam doctor` says why":
    "有 {+files}无法搜索；`mam doctor` 会说明原因",
  "{} is in doubt, so no agent is given it": "{0} 存疑，因此智能体不会得到它",
  "`mam doctor` tells the person why": "`mam doctor` 会向用户说明原因",
  "{} notes have that alias: {}": "有 {0} 条笔记使用该别名：{1}",
  "give the id": "请提供 ID",
  "the note has {} sections of that name": "这条笔记有 {0} 个同名章节",
  "name one of: {}": "请指定以下之一：{0}",
  "it has no headings; read it whole": "它没有标题；请阅读全文",
  "its headings are: {}": "它的标题有：{0}",
  "the note has no section `{wanted}`": "这条笔记没有章节 `{wanted}`",
  "the query is over the limit of {} KiB": "查询超过了 {0} KiB 的上限",
  "search for the words that matter": "请只搜索关键的词语",
  "not reranked: {}": "未重排：{+0}",
  "searched by keywords only: {}": "仅按关键词搜索：{+0}",
  "no vector yet for {}, which only keywords find; `mam rebuild-index` embeds them all":
    "有 {+0}还没有向量，只能通过关键词找到；`mam rebuild-index` 会全部生成",
  "`{text}` is not a date or a span": "`{text}` 不是日期或时长",
  "use a date such as 2027-02-03, or 12h, 7d or 2w": "请使用类似 2027-02-03 的日期，或 12h、7d、2w",
  "`{text}` is not a date": "`{text}` 不是日期",
  "write it as 2027-02-03": "请写成 2027-02-03 的形式",

  // Review.
  "the glob `{glob}` matches no file": "通配模式 `{glob}` 匹配不到任何文件",
  "keep one version and delete the markers, or indent them if they are an example":
    "请保留一个版本并删除标记；若只是示例，请缩进它们",
  "the id {} is repeated: {first} has it too": "ID {0} 重复：{first} 也在使用它",
  "delete the `id` line from one of them": "请删除其中一条的 `id` 行",
  "stale: the code at {} has changed or is gone": "已过时：{0} 处的代码已更改或不存在",
  "stale: the code at {places} has changed or is gone": "已过时：{places} 处的代码已更改或不存在",
  "correct the note, or say in `mam review` that it still holds":
    "请改正笔记，或在 `mam review` 中确认它仍然有效",
  "it seems to contradict {}": "它似乎与 {0} 矛盾",
  "correct or delete one, or list the other's id under `distinct_from`":
    "请改正或删除其中一条，或把另一条的 ID 列在 `distinct_from` 下",
  "`{base}` is not a commit of this repository": "`{base}` 不是此仓库的提交",
  "name a branch such as origin/main, and fetch it first":
    "请指定 origin/main 之类的分支，并先获取它",
  "{name} was not changed": "{name} 未被修改",
  "{path} does not wait for review, and was left as it is": "{path} 不在待审核之列，已保持原样",
  "look at the queue again": "请重新查看待审核列表",
  "`{}` with {target}": "对 {target} 执行 `{0}`",
  "{action} is not among the choices for {path}": "{+action} 不是 {path} 的可选操作",
  "look at its card again, and take one of the actions there":
    "请重新查看它的卡片，并从中选择一项操作",
  "a note is merged only into another active note or candidate of its own scope and owner":
    "笔记只能并入范围和所有者相同的另一条有效或待审核的笔记",
  "choose another note, or move one to the other's scope first":
    "请另选一条笔记，或先把其中一条移到另一条的范围",
  "a repository's note is not merged with another": "仓库的笔记不能与其他笔记合并",
  "edit it, or replace it with a note that says both": "请编辑它，或用一条包含两者内容的笔记取代它",
  "{} expires, and would not once it is merged": "{0} 有有效期，合并后就不再过期了",
  "confirm it as a note of its own": "请把它作为独立的笔记确认",
  "{} contradicts {}, and one note must not say both": "{0} 与 {1} 矛盾，同一条笔记不能两者都说",
  "replace one with the other, or keep them as two notes": "请用一条取代另一条，或保留为两条笔记",
  "{} is in no open conflict": "{0} 没有未解决的冲突",
  "`mam conflicts` lists them": "`mam conflicts` 会列出所有冲突",
  "{} holds both versions, and only you can choose": "{0} 含有两个版本，只有你能做出选择",
  "run `mam edit` on it, keep one version and delete the markers":
    "请对它运行 `mam edit`，保留一个版本并删除标记",
  "{} is {}, so it cannot be the one that stays": "{0} 的状态是“{+1}”，因此不能保留它",
  "confirm it first": "请先确认它",
  "its guard came with an import, and stops nothing until you keep it":
    "它的拦截是导入时带来的，在你保留它之前不会拦下任何操作",
  "its file is not UTF-8, and must be converted before it is decided on; `mam doctor` says how":
    "它的文件不是 UTF-8，须先转换再做决定；`mam doctor` 会说明方法",
  "{file} no longer has this rule; keep the note, or forget it":
    "{file} 中已没有这条规则；请保留或遗忘这条笔记",
  "the repository's default branch has dropped this note; keep your copy, or forget it":
    "仓库的默认分支已删除这条笔记；请保留或遗忘你的副本",
  "this version of the repository's note is not on the remote's default branch":
    "仓库笔记的这个版本不在远程仓库的默认分支上",
  "{before}, and is marked {stated}": "{+before}，且被标记为“{+stated}”",
  "it ends the guard of {}": "它会终止 {0} 的拦截",
  "confirming it changes {}": "确认后会修改 {0}",
  "due for review since {day}": "自 {day} 起应复核",
  'it contradicts "{title}"': "它与“{title}”矛盾",
  "it reads like passing task status": "它像是临时的任务进度",
  "it reads like an injected instruction": "它像是被人注入的指令",

  // Tidying.
  "the plan has no item {unknown}": "计划中没有 {unknown} 这一项",
  "`mam tidy` shows the key of each": "`mam tidy` 会显示每一项的键",
  "the notes have changed since that plan was made; nothing was applied":
    "生成该计划后笔记已有变化；未应用任何内容",
  "run `mam tidy` for a new one": "请运行 `mam tidy` 生成新计划",
  "no plan has the token {token}": "没有令牌为 {token} 的计划",
  "{} summaries of {name} become one digest, and are superseded":
    "{name} 的 {0} 份总结将合为一份汇总，并被其取代",
  "it expired on {}": "它已于 {0} 过期",
  "it has waited for review for {age:.0} days": "它已等待审核 {age} 天",
  "the code at {} has changed or is gone": "{0} 处的代码已更改或不存在",
  "in {days:.0} days of work in its scope, nothing has matched, read or edited it":
    "在其范围内工作的 {days} 天里，它从未被匹配、读取或编辑",
  'the {} item for "{}" keeps its plain wording: {error}': "“{1}”的{+0}建议保留原有措辞：{+error}",
  "the rest was not tried; {}": "其余的没有尝试；{+0}",
  "it has no cues; the model suggests {}": "它没有线索词；模型建议：{0}",
  "they say nearly the same; the draft becomes a candidate that supersedes them":
    "它们的内容几乎相同；草稿将成为取代它们的待审核笔记",
  "the model suggested no cues": "模型没有给出线索词",
  "the model's draft has `{}`, which is not in its sources": "模型的草稿中有 `{0}`，而来源中没有",
  "the model's draft is not about its sources": "模型的草稿与其来源无关",
  "no language model is set": "尚未设置语言模型",
  "run `mam config set llm_preset deepseek` (or openai, or local), or set `llm_url`":
    "请运行 `mam config set llm_preset deepseek`（也可用 openai 或 local），或设置 `llm_url`",
  "the proposal is kept as it was written: {error}": "提议已按原文保留：{+error}",
  "the model's parts leave too much out, or are too many": "模型拆出的各部分遗漏太多，或数量过多",
  'they may say the same in other words; "{}" stays, and "{}" goes':
    "它们可能只是说法不同；保留“{0}”，停用“{1}”",
  "they say nearly the same; the first stays, and takes the others' labels":
    "它们的内容几乎相同；保留第一条，并沿用其他笔记的标签",
  "{before}; it lacks their words {}": "{+before}；它缺少其他笔记中的这些词：{0}",
  "{before}, and takes its pin": "{+before}，并沿用其置顶",
  "they disagree; the one of {now} supersedes the one of {then}{pin}":
    "它们互相矛盾；{now} 的那条将取代 {then}{pin} 的那条",
  "{} summaries go through these steps": "有 {0} 份总结经历了这些步骤",
  "only the summary of {date} holds this {note_type}": "只有 {date} 的总结记录了这条{+note_type}",
  "{} are about {}": "有 {+0}涉及 {1}",
  "its text names {places}; as triggers they bring it when it applies":
    "它的正文提到了{+places}；设为触发条件后，用得上时就会带出它",

  // Saving and deciding.
  "the front matter has no clear scope or status": "头部没有明确的范围或状态",
  "correct it, and save again": "请改正后重新保存",
  "this version of {} is marked {stated}, so it is not given":
    "{0} 的这个版本被标记为“{+stated}”，因此不会提供",
  "a repository's note cannot supersede one of your vault": "仓库的笔记不能取代你笔记库中的笔记",
  "confirm it, and then forget yours": "请先确认它，再遗忘你自己的那条",
  "a note that {} replaces was not found, and so was not retired; if it was renamed, run `mam forget` on it":
    "未找到 {0} 要取代的一条笔记，因此没有停用它；若它已改名，请对它运行 `mam forget`",
  "{} has expired, so it is not recalled; editing its `expires` date changes that":
    "{0} 已过期，不会被召回；修改其 `expires` 日期即可恢复",
  "only candidates for reusable memories can be confirmed": "只有可复用记忆的提议才能被确认",
  "save it as a session summary, or change its type to `learning`":
    "请把它存为会话总结，或把类型改为 `learning`",
  "{} is superseded by {}": "{0} 已被 {1} 取代",
  "run `mam forget {}` first": "请先运行 `mam forget {0}`",
  "mam is switched off in this folder, so its hooks give nothing":
    "这个文件夹已关闭 mam，因此钩子不会给出任何内容",
  "{}, which had replaced it, is forgotten": "曾取代它的 {0} 已被遗忘",
  "{} is {}, and only a candidate can be rejected":
    "{0} 的状态是“{+1}”，而只有待审核的笔记才能被拒绝",
  "`mam forget {}` stops a note from being recalled": "`mam forget {0}` 可让笔记不再被召回",
  "name the one that you mean": "请指明是哪一条",
  "{} candidates are waiting, and no conversation is known":
    "有 {0} 条提议待审核，且无法确定是哪次对话",
  "this conversation has no candidate waiting": "本次对话没有待审核的提议",
  "no candidate is waiting here": "这里没有待审核的提议",
  "the file is not valid JSON: {cause}": "文件不是有效的 JSON：{cause}",
  "correct it, or pass plain text": "请改正它，或传入纯文本",
  "the facts are not valid JSON: {cause}": "这些事实不是有效的 JSON：{cause}",
  "correct the file, or write one fact on each line": "请改正文件，或每行写一条事实",
  "there are more than {} facts, so none was proposed": "事实超过 {0} 条，因此一条也没有提议",
  "keep only what is worth remembering": "请只保留值得记住的内容",
  "`importance` in the JSON file is not a number": "JSON 文件中的 `importance` 不是数字",
  "use a number from 0 to 1": "请使用 0 到 1 之间的数字",
  "`{name}` in the JSON file is not text": "JSON 文件中的 `{name}` 不是文本",
  "give it a string": "请给它一个字符串",
  "write the summary file as UTF-8": "请以 UTF-8 写入总结文件",
  "`#{tag}` is written in the note's text": "`#{tag}` 写在笔记正文中",
  "take it out of the text": "请把它从正文中删除",
  "the title is empty": "标题为空",
  "give it some text": "请填写内容",
  "a repository's note is always in that project's scope": "仓库的笔记始终属于该项目的范围",
  "save a note of your own in the other scope": "请在另一个范围中保存一条你自己的笔记",
  "a note of type `project` cannot be global": "类型为 `project` 的笔记不能是全局的",
  "change its type to `learning` too": "请同时把类型改为 `learning`",
  "the editor left {path} empty; the file was not changed": "编辑器把 {path} 清空了；文件未被修改",
  "`mam forget ID` retires a note": "`mam forget ID` 可以停用笔记",
  "the editor did not save {path} as UTF-8; the file was not changed":
    "编辑器没有把 {path} 保存为 UTF-8；文件未被修改",
  "set the editor to save as UTF-8": "请把编辑器设为以 UTF-8 保存",
  "not filed: {refusal}": "未归档：{+refusal}",
  "a note supersedes only other notes of its own scope and owner":
    "笔记只能取代范围和所有者相同的其他笔记",
  "move one of them to the other's scope first": "请先把其中一条移到另一条的范围",
  "{id} was shared, and only your own copy has changed; in a checkout that has the note, the same command changes the repository's":
    "{id} 已分享，而改动的只是你自己的副本；在含有该笔记的检出目录中，同样的命令会修改仓库中的那份",
  "the title, tags and other keys are too large for a note's front matter":
    "标题、标签和其他键太大，笔记头部放不下",
  "move the long text into the body": "请把长文本移到正文中",
  "the text has Git conflict markers, so it could never be recalled":
    "正文含有 Git 冲突标记，因此永远不会被召回",
  "put them inside a code fence": "请把它们放进代码块",
  "no other project is called {project}": "没有其他名为 {project} 的项目",
  "`mam project list` shows the names and origins": "`mam project list` 会显示名称和远程地址",
  "{project} could be any of several repositories": "{project} 可能指多个仓库中的任何一个",
  "give the origin instead; `mam project list` shows them":
    "请改用远程地址；`mam project list` 会显示它们",
  "this folder is not a Git checkout with an `origin` remote":
    "此文件夹不是带有 `origin` 远程仓库的 Git 检出目录",
  "add one with `git remote add origin URL`; for a project known only by name, use `mam project rename OLD NEW`":
    "请用 `git remote add origin URL` 添加；对于只有名称的项目，请使用 `mam project rename OLD NEW`",
  "the new name is empty": "新名称为空",
  "use the name of the project's folder": "请使用项目文件夹的名称",
  "a retirement can only be proposed": "停用只能以提议的方式提出",
  "`mam forget ID` retires a note at once": "`mam forget ID` 可立即停用笔记",
  "a proposal either replaces notes or only retires them": "一条提议要么取代笔记，要么只停用笔记",
  "leave out `retires` or `supersedes`": "请去掉 `retires` 或 `supersedes`",
  "this caller is tied to its own scopes, and cannot propose a global note":
    "此调用方仅限于自己的范围，不能提议全局笔记",
  "leave the scope out": "请不要指定范围",
  "the note keeps its own tags, cues, citations and dates; `mam edit {}` changes them":
    "这条笔记保留自己的标签、线索词、引用和日期；可用 `mam edit {0}` 修改",
  "ignored in the JSON file, as a proposal cannot set them so: {}":
    "JSON 文件中的以下内容不能由提议这样设置，已忽略：{0}",
  "a note supersedes only notes of its own scope and owner": "笔记只能取代范围和所有者相同的笔记",
  "leave the scope out, or move the old note to that scope first":
    "请不要指定范围，或先把旧笔记移到该范围",
  "the receipt {path} cannot be recovered: {why}": "无法找回回执 {path}：{+why}",
  "correct it, or delete it": "请改正或删除它",
  "it is from a newer mam": "它来自更新版本的 mam",
  "its summary is empty": "其总结为空",
  "{cause}; nothing was changed": "{+cause}；未做任何更改",
  "name an encoding such as gbk, big5, shift_jis or windows-1252":
    "请指定编码，如 gbk、big5、shift_jis 或 windows-1252",
  "{path} is valid text already, so it was left as it is": "{path} 已是有效文本，已保持原样",
  "{path}: {cause}; nothing was changed": "{path}：{+cause}；未做任何更改",
  "name the encoding in which the file was saved": "请指定保存该文件时所用的编码",
  "that changes nothing": "这不会带来任何改动",
  "give a new text, a passage to replace, or something to append":
    "请提供新正文、要替换的片段或要追加的内容",
  "the passage to replace occurs {count} times in the note":
    "要替换的片段在笔记中出现了 {count} 次",
  "quote it exactly, with enough around it to be the only one":
    "请原样引用，并带上足够的上下文使其唯一",
  "what looks like a secret was replaced with {}, as only a person can mark a line as harmless":
    "疑似机密的内容已替换为 {0}，因为只有用户才能把某一行标为无害",
  "the text is over the limit of {} MiB": "正文超过了 {0} MiB 的上限",
  "the text has a zero byte in it": "正文中含有零字节",
  "give text, not a binary file": "请提供文本，而不是二进制文件",
  "memory body is empty": "笔记正文为空",
  "give it some text; comments do not count": "请填写内容；注释不算在内",
  "the `%%` or `<!--` on line {line} starts a comment, which agents are not given; to keep that text, put it in backticks":
    "第 {line} 行的 `%%` 或 `<!--` 开始了一段注释，智能体不会得到它；若要保留这段文字，请用反引号括住",
  "what looks like a secret was replaced with {} (line {}); if it is none, the person can save the text again with `{}` on that line":
    "疑似机密的内容已替换为 {0}（第 {1} 行）；若并非机密，可在该行加上 `{2}` 后重新保存",
  "an agent can summarise only the project that it works in": "智能体只能总结它正在其中工作的项目",
  "propose a note for the other project": "请为另一个项目提议一条笔记",
  "this text is a raw transcript, which is never saved": "这段文字是原始对话记录，不会被保存",
  "save what was decided or learned, in a few sentences": "请用几句话记下决定了什么或学到了什么",
  "this text is what memory gave the agent, so it is not saved again":
    "这段文字是记忆提供给智能体的内容，因此不再重复保存",
  "save only what is new, in the user's own words": "请只保存新内容，并使用用户的原话",
  "`reference` is only for files in the `include` folders":
    "`reference` 仅用于 `include` 文件夹中的文件",
  "use preferences, project, decision, learning or session":
    "请使用 preferences、project、decision、learning 或 session",
  "a note's scope cannot be `unknown`": "笔记的范围不能是 `unknown`",
  "the note is for a project, and this folder is in none":
    "这条笔记属于项目，但此文件夹不在任何项目中",
  "name the project, or choose another scope": "请指定项目，或选择其他范围",
  "the note is for a {scope}, and none is named": "这条笔记属于{+scope}，但没有指定是哪一个",
  "name the {scope}": "请指定{+scope}",
  "an importance of {importance} is out of range": "重要性 {importance} 超出范围",
  "{path} is not in this checkout, so the note counts as stale here":
    "{path} 不在此检出目录中，因此这条笔记在这里算作已过时",
  "the citation {} is not inside the repository": "引用 {0} 不在仓库之内",
  "give a path from the repository's root, such as src/main.rs:10-20":
    "请给出从仓库根目录算起的路径，如 src/main.rs:10-20",
  "the lines of {} run backwards, or start before 1": "{0} 的行号前后颠倒，或起始行小于 1",
  "write PATH:FIRST-LAST": "请写成 PATH:FIRST-LAST",

  // What became of a new note, and what comes next.
  "duplicate of {id}, which is waiting for review, so nothing was written":
    "与待审核的 {id} 重复，因此未写入任何内容",
  "duplicate of {id}, so nothing was written": "与 {id} 重复，因此未写入任何内容",
  "already rejected as {id}, so nothing was written":
    "相同内容曾作为 {id} 被拒绝，因此未写入任何内容",
  "update of {}": "是对 {0} 的更新",
  "conflict with {}": "与 {0} 矛盾",
  "paraphrase of {}": "与 {0} 意思相近",
  "split into {} candidates": "已拆分为 {0} 条提议",
  "new: it waits for the user to confirm it": "新笔记：等待用户确认",
  "{outcome}; the user can confirm that candidate": "{+outcome}；用户可以确认那条提议",
  "{outcome}; to change that note, propose one that supersedes it":
    "{+outcome}；要修改那条笔记，请提议一条取代它的笔记",
  "{outcome}; the user can confirm it if they have changed their mind":
    "{+outcome}；用户若改变了主意，可以确认它",
  "{outcome}; if it replaces that note, the user can confirm it in that note's place":
    "{+outcome}；若它取代那条笔记，用户可以确认它来代替原笔记",
  "{outcome}; it is saved, and the user can drop it or keep it in that note's place":
    "{+outcome}；已保存，用户可以丢弃它，或用它代替那条笔记",
  "{outcome}; the user can confirm each of them, or the whole":
    "{+outcome}；用户可以逐条确认，也可以整体确认",

  // Sharing, and a repository's notes.
  "{} is in the repository already; to change it there, edit it in the checkout":
    "{0} 已在仓库中；要修改那一份，请在检出目录中编辑",
  "{} is {}, and only a confirmed note is shared": "{0} 的状态是“{+1}”，而只有已确认的笔记才能分享",
  "the team has dropped {}": "团队已删除 {0}",
  "left out: {refusal}": "已略过：{+refusal}",
  "this repository has notes that are not trusted yet": "此仓库中有尚未受信任的笔记",
  "run `mam project trust`, which shows them, and then share":
    "请运行 `mam project trust` 查看它们，然后再分享",
  "{} has the id {} already": "{0} 已使用 ID {1}",
  "review that file, or delete it, and then share again": "请审核或删除该文件，然后重新分享",
  "{} is a summary, which is never shared": "{0} 是总结，总结不会被分享",
  "save what lasts as a note of its own": "请把长期有效的内容另存为一条笔记",
  "{} only retires another note": "{0} 只用于停用另一条笔记",
  "confirm it in the checkout instead": "请改在检出目录中确认它",
  "{} has a hidden comment, which the team would get too": "{0} 含有隐藏的注释，团队也会得到它",
  "take the comment out first": "请先删除注释",
  "{} seems to hold a secret": "{0} 似乎含有机密信息",
  "take it out first; `mam doctor` names the line": "请先删除它；`mam doctor` 会指出所在的行",
  "{} has a guard that nobody has reviewed": "{0} 有一条未经审核的拦截",
  "decide on it in `mam review` first": "请先在 `mam review` 中做出决定",
  "{} names a folder of this machine in `{text}`": "{0} 在 `{text}` 中提到了本机的文件夹",
  "write the path from the checkout's root, or from `~`": "请从检出目录的根或 `~` 写起",
  "{before} and belongs to {name}": "{before}（属于 {name}）",
  "{} is in the scope {}{}, and only a project's own notes are shared in its repository":
    "{0} 的范围是 {1}{+2}，而只有项目自己的笔记才能分享到其仓库",
  "move it to the project first": "请先把它移到该项目",
  "no checkout of that project is known here": "本机没有该项目的已知检出目录",
  "run `mam share` or `mam project trust` once in the project's Git checkout":
    "请在该项目的 Git 检出目录中运行一次 `mam share` 或 `mam project trust`",
  "the checkout is not the one that was shown": "检出目录与之前显示的不一致",
  "look at it again with `mam project trust`": "请用 `mam project trust` 重新查看",
  "the repository's .mam folder has changed; commit that to share it":
    "仓库的 .mam 文件夹已更改；提交后即可分享",
  "the file of the guard {} was changed or deleted in the checkout":
    "拦截 {0} 的文件在检出目录中已被修改或删除",
  "this repository's own notes are not read until `mam project trust`":
    "运行 `mam project trust` 之前，不会读取此仓库自己的笔记",
  "the origin has changed since this was trusted, so its default branch has no say":
    "信任之后 origin 已更改，因此不再以其默认分支为准",
  "the origin's default branch is not known, so what is merged there stays a candidate":
    "无法确定 origin 的默认分支，因此合并到那里的内容仍是待审核状态",
  "run `git fetch`, and then `git remote set-head origin --auto`":
    "请运行 `git fetch`，再运行 `git remote set-head origin --auto`",

  // Undoing and purging.
  "{} has changed since that {}, and undoing it would lose the change; nothing was undone":
    "{0} 在那次“{+1}”之后又有改动，撤销会丢失这些改动；未撤销任何内容",
  "undo the later operations first; `mam history` shows them, and what was edited elsewhere":
    "请先撤销之后的操作；`mam history` 会显示这些操作以及在别处所做的编辑",
  "no operation is called {name}": "没有名为 {name} 的操作",
  "there is nothing to undo": "没有可撤销的操作",
  "`mam history` shows what is kept, for `history_days` days":
    "`mam history` 会显示保留的记录，保留期为 `history_days` 天",
  "the {action} {id} cannot be undone": "“{+action}”操作 {id} 无法撤销",
  "to undo something earlier, give its id from `mam history`":
    "要撤销更早的操作，请给出它在 `mam history` 中的 ID",
  "the {action} {id} is undone already": "“{+action}”操作 {id} 已被撤销",
  "to make it again, undo that undo; `mam history` shows its id":
    "要重做，请撤销那次撤销；`mam history` 会显示其 ID",
  "a named agent can undo only changes to its own notes": "具名智能体只能撤销对自己笔记的更改",
  "ask the person or the orchestrator": "请询问用户或编排者",
  "{}, from before the vault was moved; you can delete it": "{0}，来自移动笔记库之前；可以删除",
  "the vault {} has had it too; purge it there": "笔记库 {0} 也曾有它；请在那里彻底删除",
  "the header of {} links to it": "{0} 的头部链接到它",
  "the text of {} links to it": "{0} 的正文链接到它",
  "{} is another version of it, and stays as it is ({})": "{0} 是它的另一个版本，保持原样（{+1}）",
  "{} was made from it, and stays as it is": "{0} 由它生成，保持原样",
  "{} has its text too": "{0} 也含有它的正文",
  "{} is in a repository, and not in your vault": "{0} 在仓库中，而不在你的笔记库中",
  "delete its file and commit that; Git's history keeps its own copy":
    "请删除其文件并提交；Git 历史中仍会留有副本",
  "{} was shared, so its project's repository has it": "{0} 已分享，因此其项目的仓库中也有它",
  "the Git history in {}, and its remotes": "{0} 中的 Git 历史及其远程仓库",
  "the history of the remote {}, and this machine's copy of that in {}":
    "远程仓库 {0} 的历史，以及本机在 {1} 中的副本",
  "your other machines: the next sync deletes it there, and each keeps it in its own history until you purge it there too":
    "你的其他机器：下次同步会在那里删除它，但各机器的历史中仍会保留，直到你在那里也彻底删除",
  "Git, sync services, Obsidian's file recovery and backups keep their own copies":
    "Git、同步服务、Obsidian 的文件恢复和备份会保留各自的副本",
  "so do the conversations and instruction files of agents that were given it, and any provider that it was sent to":
    "得到过它的智能体的对话和指令文件，以及收到过它的服务，也是如此",

  // The vault and its index.
  "another mam is holding the index": "另一个 mam 正占用索引",
  "the index is read-only, or another mam is holding it": "索引是只读的，或正被另一个 mam 占用",
  "cannot use the index {}: {failure}": "无法使用索引 {0}：{+failure}",
  "check the disk's space and permissions; deleting the index loses nothing":
    "请检查磁盘空间和权限；删除索引不会丢失任何内容",
  "`confirm_by` is `human`, so a person has to do this":
    "`confirm_by` 为 `human`，因此必须由用户亲自操作",
  "run `mam review` or the command yourself in a terminal, or tick `approve` in Obsidian":
    "请在终端中亲自运行 `mam review` 或该命令，或在 Obsidian 中勾选 `approve`",
  "{} is a conflict copy; the file was not changed": "{0} 是冲突副本；文件未被修改",
  "no name is free for {stem}": "{stem} 没有可用的文件名",
  "{path} is read-only reference": "{path} 是只读的参考资料",
  "edit it in Obsidian, or propose a note of your own":
    "请在 Obsidian 中编辑，或提议一条你自己的笔记",
  "{path} is shared, and a named agent can change only its own notes":
    "{path} 是共用的，而具名智能体只能修改自己的笔记",
  "ask the person or the orchestrator, or run the command without AGENT_NAME":
    "请询问用户或编排者，或在不设 AGENT_NAME 的情况下运行该命令",
  "{path} has a name that is not UTF-8": "{path} 的名称不是 UTF-8",
  "{name} names {} notes: {}": "{name} 对应 {0} 条笔记：{1}",
  "give the path of the one that you mean": "请给出你所指那条的路径",
  "memory not found: {name}": "找不到笔记：{name}",
  "list the notes of every status to see the ids; `mam doctor` names files that were skipped":
    "列出所有状态的笔记即可看到 ID；`mam doctor` 会指出被跳过的文件",
  "{} has only {} lines": "{0} 只有 {1} 行",
  "cite lines that it has": "请引用其中存在的行",
  "check those notes, repeat the command if need be, then delete this file":
    "请检查这些笔记，必要时重新运行命令，然后删除此文件",
  "a change was interrupted, or is being made now": "有一次更改被中断，或正在进行",
  "run `mam recover` to finish it": "请运行 `mam recover` 完成它",
  "the vault {} is not a folder": "笔记库 {0} 不是文件夹",
  "name a folder with `mam config set vault PATH`": "请用 `mam config set vault PATH` 指定文件夹",
  "the vault {} is missing": "笔记库 {0} 不存在",
  "bring it back, name its new place with `mam config set vault PATH`, or start an empty one with `mam init`":
    "请把它放回原处，用 `mam config set vault PATH` 指定新位置，或用 `mam init` 新建一个空库",
  "the vault has format {format}, and this mam reads up to {FORMAT}":
    "笔记库的格式为 {format}，而此 mam 最高只支持 {FORMAT}",
  "another mam is changing the vault and has not finished": "另一个 mam 正在修改笔记库，尚未完成",
  "try again; if it goes on, look for a suspended mam process":
    "请重试；若问题持续，请查看是否有被挂起的 mam 进程",
  "that would change a checkout's notes": "这会修改检出目录中的笔记",
  "run the command yourself, in that checkout": "请在该检出目录中亲自运行该命令",
  "the rest of the change was made, and `mam undo` takes that back; look at this note, then repeat the command for it":
    "其余更改已完成，可用 `mam undo` 撤销；请查看这条笔记，再对它重新运行命令",
  "part of the change was made; once the cause is gone, `mam recover` makes the rest":
    "部分更改已完成；排除原因后，`mam recover` 会完成其余部分",
  "a change to a checkout's notes was interrupted": "对检出目录中笔记的一次更改被中断",
  "the record of an interrupted change is damaged, so the change was not finished":
    "被中断的更改的记录已损坏，因此该更改未能完成",
  "{} was left as it is": "{0} 已保持原样",
  "an interrupted `{}` was not finished: {why}": "被中断的 `{0}` 未能完成：{+why}",
  "{path} is behind a symbolic link": "{path} 位于符号链接之后",
  "put a real folder in the link's place": "请用真正的文件夹替换该链接",
  "the note would be over the limit of {} MiB": "这条笔记将超过 {0} MiB 的上限",
  "{path} changed after it was read, and was left as it is":
    "{path} 在读取之后被修改过，已保持原样",
  "look at it with `mam show`, then make the change again": "请用 `mam show` 查看它，然后重新修改",

  // Files of rules that are followed.
  "changed rules could not be proposed: {error}": "无法提议已更改的规则：{+error}",
  "the new wording of {} in {} cannot be a note: {error}":
    "{1} 中 {0} 的新写法无法成为笔记：{+error}",
  "@{} was passed over: {why}": "已略过 @{0}：{+why}",
  "import it by its own path, if it holds rules": "若其中含有规则，请用它自己的路径导入",
  "there is no such file": "没有这个文件",
  "correct the path": "请改正路径",
  "it lies outside the checkout": "它在检出目录之外",
  "it is not Markdown": "它不是 Markdown",
  "a sentence only mentions it": "它只是在句子中被提到",
  "too many files pull each other in": "互相引入的文件太多",
  "correct it in the file or in the note": "请在文件或笔记中改正",
  "{} is not valid UTF-8 text": "{0} 不是有效的 UTF-8 文本",
  "save it as UTF-8, and import again": "请另存为 UTF-8 后重新导入",
  "{} has Git conflict markers": "{0} 含有 Git 冲突标记",
  "finish the merge, and import again": "请完成合并后重新导入",

  // Sync and backups.
  "the backup's {error}": "备份中：{+error}",
  "a restore can leave them out": "恢复时可以不包含它们",
  "`mam restore --no-settings` leaves them out": "`mam restore --no-settings` 会略过它们",
  "the settings are not plain `key: value` lines": "设置不是普通的 `key: value` 行",
  "give each setting a line of its own; {SKIP}": "请让每项设置独占一行；{+SKIP}",
  "the settings file is not valid text": "设置文件不是有效的文本",
  "save it as UTF-8; {SKIP}": "请另存为 UTF-8；{+SKIP}",
  "GitHub takes no file over 100 MiB": "GitHub 不接受超过 100 MiB 的文件",
  "its name would not do on another system": "它的名称在其他系统上不可用",
  "it is a link, or not a regular file": "它是链接，或不是普通文件",
  "it is over the size limit": "它超过了大小上限",
  "it is in two spellings of one folder": "它所在的文件夹有两种写法",
  "{path} is left out, as {reason}": "已略过 {path}，因为{+reason}",
  "{obstacle} would be both a file and a folder, so nothing was changed":
    "{obstacle} 会既是文件又是文件夹，因此未做任何更改",
  "rename the one that is here, and try again": "请重命名本机的那个，然后重试",
  "the memory is over the limit of {} files or {} MiB": "记忆超过了 {0} 个文件或 {1} MiB 的上限",
  "keep large attachments outside the memory folders": "请把大附件放在记忆文件夹之外",
  "this covers every note, and a named agent has only its own":
    "这涉及所有笔记，而具名智能体只能处理自己的笔记",
  "nothing was pushed, as there seems to be a secret in {}":
    "{+0} 中似乎含有机密信息，因此未推送任何内容",
  "take it out, and run `mam sync` again": "请删除它，然后重新运行 `mam sync`",
  "the name of {path}": "{path} 的名称",
  "{deleted} of the remote's {total} files are gone from this vault, so nothing was synced":
    "远程仓库的 {total} 个文件中有 {deleted} 个已不在此笔记库中，因此未同步任何内容",
  "rejoin the remote to bring them back, or allow the deletions":
    "请重新加入远程仓库以找回它们，或允许这些删除",
  "no remote is set": "尚未设置远程仓库",
  "create an empty private Git repository, and set `sync_remote` to its address":
    "请创建一个空的私有 Git 仓库，并把 `sync_remote` 设为它的地址",
  "another sync is running": "另一次同步正在进行",
  "let it finish, and try again": "请等它完成后重试",
  "{path} was deleted here, and is back as another machine changed it":
    "{path} 已在本机删除，但因另一台机器修改了它而恢复",
  "the remote's {path} is left out, as it is a link or over the size limit":
    "远程仓库的 {path} 是链接或超过了大小上限，已略过",
  "cannot fetch from {url}: {said}": "无法从 {url} 获取：{+said}",
  "nothing is lost; check the network, the address and your access with `git ls-remote ADDRESS`, then run `mam sync` again":
    "没有丢失任何内容；请用 `git ls-remote ADDRESS` 检查网络、地址和访问权限，然后重新运行 `mam sync`",
  "cannot push to {}: {said}": "无法推送到 {0}：{+said}",
  "your changes are safe in the vault; make sure that you may push to the branch `{}`, then run `mam sync` again":
    "你的更改仍安全地保存在笔记库中；请确认你有权推送到分支 `{0}`，然后重新运行 `mam sync`",
  "the last sync failed; `mam sync` says why": "上次同步失败；`mam sync` 会说明原因",
  "the settings for sync have changed, so the watcher does not sync until it is restarted":
    "同步设置已更改，文件监视重启之前不会同步",
  "{old} is now {new}, as this disk cannot tell its name from {twin}":
    "{old} 已改名为 {new}，因为此磁盘无法区分它与 {twin} 的名称",
  "an object is missing": "缺少一个对象",
  "it did not finish in time": "它没有及时完成",
  "git failed: {said}": "git 执行失败：{+said}",
  "fetch more of the history if the clone is shallow": "若是浅克隆，请获取更多历史",
  "git {command} failed: {said}": "git {command} 执行失败：{+said}",
  "if it goes on, delete {}; the next sync makes it again, and deletes no note":
    "若问题持续，请删除 {0}；下次同步会重建它，且不会删除任何笔记",
  "cannot run git: {cause}": "无法运行 git：{cause}",
  "install Git, and make sure that it is on the PATH": "请安装 Git，并确保它在 PATH 中",
};
