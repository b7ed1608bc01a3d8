// Draw Discord's Markdown. `names` maps each mention to the words that Discord would show for it.
import { element } from "./element.js";

const wrapped = (tag) => (match, names) => element(tag, {}, inline(match[1], names));
const link = (href, ...label) => element("a", { href, target: "_blank", rel: "noreferrer" }, label);
const reference = (match, names) =>
  names[match[0]] ? element(match[1] === "t:" ? "time" : "span.mention", {}, names[match[0]]) : match[0];

// The first pattern that matches is used.
const INLINE = [
  [/\\([^\p{L}\p{N}\s])/uy, (match) => match[1]],
  [/```(?:[\w+-]*\n)?(.+?)\n?```\n?/sy, (match) => element("pre", {}, match[1])],
  [/(``?)(.+?)\1(?!`)/sy, (match) => element("code", {}, match[2])],
  [/<(@|#|t:)\d+(?::[a-z])?>/iy, reference],
  [/<(\/[\w -]+):\d+>/y, (match) => element("button.mention.command", {}, match[1])],
  [/\[((?:\\.|[^\]\\])+)\]\(<?(https?:\/\/[^\s)>]+)>?\)/y, (match, names) => link(match[2], inline(match[1], names))],
  [/<(https?:\/\/[^\s>]+)>/y, (match) => link(match[1], match[1])],
  [/https?:\/\/[^\s<]*[^\s<.,:;"')\]]/y, (match) => link(match[0], match[0])],
  [/\*\*((?:\\.|[^\\])+?)\*\*(?!\*)/sy, wrapped("strong")],
  [/__((?:\\.|[^\\])+?)__(?!_)/sy, wrapped("u")],
  [/\*(?=\S)((?:\*\*|\\.|[^\\*])+?)(?<=\S)\*(?!\*)/sy, wrapped("em")],
  [/\b_((?:\\.|[^\\_])+?)_\b/sy, wrapped("em")],
  [/~~((?:\\.|[^\\])+?)~~/sy, wrapped("s")],
  [/\|\|((?:\\.|[^\\])+?)\|\|/sy, (match, names) => element("span.spoiler", { tabIndex: 0 }, inline(match[1], names))],
];

const BLOCKS = [
  [/-# (.+)\n?/y, wrapped("small")],
  [/(#{1,3}) (.+)\n?/y, (match, names) => element(`div.heading-${match[1].length}`, {}, inline(match[2], names))],
  [/>>> (.+)/sy, (match, names) => element("blockquote", {}, markdown(match[1], names))],
  [/(?:> .*\n?)+/y, (match, names) => element("blockquote", {}, markdown(match[0].replace(/^> /gm, ""), names))],
  [/(?: *[-*] .+\n?)+/y, (match, names) => element("ul", {}, items(match[0], names))],
  [/(?= *(\d+))(?: *\d+\. .+\n?)+/y, (match, names) => element("ol", { start: match[1] }, items(match[0], names))],
];

function items(lines, names) {
  return lines.trim().split("\n").map((line) => element("li", {}, inline(line.replace(/^ *\S+ /, ""), names)));
}

function parse(text, names, blocks) {
  const nodes = [];
  for (let at = 0; at < text.length; ) {
    const rules = at === 0 || text[at - 1] === "\n" ? [...blocks, ...INLINE] : INLINE;
    let node = text[at], length = 1;
    for (const [pattern, draw] of rules) {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (match) {
        [node, length] = [draw(match, names), match[0].length];
        break;
      }
    }
    nodes.push(typeof node === "string" && typeof nodes.at(-1) === "string" ? nodes.pop() + node : node);
    at += length;
  }
  return nodes;
}

export const inline = (text, names = {}) => parse(text, names, []);
export const markdown = (text, names = {}) => parse(text, names, BLOCKS);
