// What the page says, in Chinese and then in English.

import { recall, remember } from "./storage.js";

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const STRINGS = {
  otherLanguage: ["English", "中文"],
  new: ["新建", "New"],
  open: ["打开文件", "Open"],
  undo: ["撤销", "Undo"],
  redo: ["重做", "Redo"],
  copy: ["复制", "Copy"],
  download: ["下载", "Download"],
  word: ["Word 修订稿", "To Word"],
  tracked: ["下载带修订标记的 Word 文档", "Download as a Word document with tracked changes"],
  settings: ["词表", "Word lists"],
  manuscript: ["稿件", "Manuscript"],
  suggestions: ["校对建议", "Suggestions"],
  upcoming: ["其后的建议", "The next suggestions"],
  placeholder: ["在此输入或粘贴文字，也可以把文件拖进来。", "Type or paste Chinese text, or drop a file here."],
  formats: [
    "支持 Word、PDF、Excel、Markdown、HTML、字幕、CSV、JSONL 和纯文本。",
    "Word, PDF, Excel, Markdown, HTML, subtitles, CSV, JSONL and plain text.",
  ],
  sample: ["试一段示例", "Try a sample"],
  drop: ["松开即可打开", "Drop to open"],
  size: [(n) => `${n.toLocaleString("zh")} 字`, (n) => plural(n, "character")],
  waiting: ["校对建议会出现在这里", "Suggestions will appear here"],
  opening: ["正在打开…", "Opening…"],
  checking: ["正在校对…", "Checking…"],
  unchecked: ["校对没有完成", "The check did not finish"],
  retry: ["重试", "Try again"],
  left: [(n) => `${n.toLocaleString("zh")} 处待处理`, (n) => `${n.toLocaleString("en")} to review`],
  clean: ["没有发现错别字", "No typos found"],
  finished: [(n) => `校对完毕，改了 ${n} 处`, (n) => `All reviewed, with ${plural(n, "change")}`],
  acceptAll: [(n) => `接受 ${n} 处有把握的`, (n) => `Accept ${n.toLocaleString("en")} confident`],
  sure: ["有把握", "Confident"],
  unsure: ["供参考", "Less sure"],
  accepted: ["已接受", "Accepted"],
  rejected: ["已忽略", "Rejected"],
  confidence: [(x) => `置信度 ${x}`, (x) => `${x} confidence`],
  previous: ["上一处", "Previous"],
  next: ["下一处", "Next"],
  accept: ["接受", "Accept"],
  reject: ["忽略", "Reject"],
  reopen: ["恢复为待处理", "Review it again"],
  protect: [(word) => `保护“${word}”`, (word) => `Protect ${word}`],
  protected: [(word) => `以后不再改动“${word}”`, (word) => `${word} will be left alone from now on`],
  others: ["也可能是", "Or"],
  delete: ["删除", "delete"],
  unfixable: [
    "这个文件的格式或编码容不下这处修改，请在原文件中手动修改。",
    "The file’s markup or encoding cannot hold this change. Make it in the original.",
  ],
  debate: ["智能体的辩论", "The agents’ debate"],
  agent: ["智能体", "Agent"],
  proposal: ["初判", "Alone"],
  support: ["各轮支持度", "Support by round"],
  weight: ["权重", "Weight"],
  orthographic: ["字形", "Shape"],
  phonetic: ["字音", "Sound"],
  semantic: ["语义", "Meaning"],
  general: ["综合", "General"],
  trajectory: [
    (chance, options, choice) => `此处有误的概率为 ${chance}；候选 ${options.join("、")}；裁定为“${choice}”。`,
    (chance, options, choice) => `Wrong with a chance of ${chance}. Of ${options.join(" and ")}, they chose ${choice}.`,
  ],
  review: ["用键盘审阅", "Review by keyboard"],
  edit: ["回到正文", "Edit the text"],
  copied: ["已复制", "Copied"],
  noClipboard: ["浏览器不允许复制，请改用下载。", "The browser does not allow copying here. Download it instead."],
  suffix: ["-已校对", "-corrected"],
  untitled: ["稿件", "text"],
  longText: ["文字较长，已作为文件打开：可以审阅，不能直接输入。", "This long text is open as a file: for review, but not for typing."],
  tooLarge: [(mb) => `文件超过了 ${mb} MB 的上限。`, (mb) => `The file is over the limit of ${mb} MB.`],
  oneFile: ["一次只能打开一个文件。", "Open one file at a time."],
  unreachable: ["连不上服务器。稿件还在本页，没有丢失。", "The server did not answer. Your work is still on this page."],
  busy: ["服务器正忙，请稍后重试。", "The server is busy. Try again in a moment."],
  refused: [(why) => `未能完成：${why}`, (why) => `That did not work: ${why}`],
  profile: ["文字来源", "Where the text comes from"],
  serverDefault: ["服务器的默认设置", "The server’s default"],
  typing: ["键盘输入", "Typing"],
  asr: ["语音识别", "Speech recognition"],
  ocr: ["文字识别（OCR）", "OCR"],
  protectList: ["保护词：永不改动，每行一个", "Protected words, which are never changed. One on a line."],
  termsList: ["术语：写错时予以纠正，每行一个", "Terms, whose misspellings are corrected. One on a line."],
  listsKept: ["词表保存在这个浏览器里，稿件不会保存。", "This browser keeps the lists. Your text is not kept."],
  save: ["保存", "Save"],
  cancel: ["取消", "Cancel"],
  locked: ["这个服务器需要密钥", "This server needs a key"],
  wrongKey: ["密钥不对。", "That key is wrong."],
  key: ["API 密钥", "API key"],
  unlock: ["继续", "Continue"],
};

// The places that a document names, as in "header, paragraph 2".
const PLACES = { header: "页眉", footer: "页脚", footnotes: "脚注", endnotes: "尾注" };

export const SAMPLE = `城南的旧书店

周六一早，天汽很好，我沿着河边走到那家旧书店。店面不大，书却多得惊人，一直堆到天花板。老板姓陈，在这里以经守了三十年。

他说，做这一行最重要的是耐心。每本书收来以后，都要先擦去灰尘，再仔细捡查有没有缺页。遇到破损的，就坐在窗前慢慢修补，一坐就是一个下午。

临走时，他送给我一张书签，上面写着：读书因该像交朋友，不必太多，但要真诚。这句话给我留下了深刻的映象。`;

export let language = recall("language", navigator.language.startsWith("zh") ? "zh" : "en");

export function say(key, ...values) {
  const string = STRINGS[key]?.[language === "zh" ? 0 : 1] ?? key;
  return typeof string === "function" ? string(...values) : string;
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export function place(label) {
  const short = label.replace(/^paragraph |, paragraph \d+$/, "");
  return language === "zh" ? (PLACES[short] ?? short.replace(/^page (\d+)$/, "第 $1 页")) : short;
}

export function translate(chosen = language) {
  if (chosen !== language) remember("language", (language = chosen));
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  for (const node of document.querySelectorAll("[data-text], [data-label], [data-placeholder]")) {
    const { text, label, placeholder, title } = node.dataset;
    if (text) node.textContent = say(text);
    if (label) node.setAttribute("aria-label", say(label));
    if (title) node.title = say(title);
    if (placeholder) node.placeholder = say(placeholder);
  }
}
