import fs from 'node:fs';
import path from 'node:path';

/** A rule's texts for SARIF, from its page, which both packages hold beside `dist`. */
export function describeRule(id: string) {
  const page = fs.readFileSync(path.join(__dirname, '..', 'docs', 'rules', `${id}.md`), 'utf8');
  const [, ...blocks] = page
    .replaceAll('\r', '')
    // The examples are in a notation of their own, and links into the manual lead nowhere on GitHub.
    .replace(/\n(?:## |\[All rules)[^]*/, '')
    .replace(/\[([^[\]]+)\]\((?:\.\.\/)?[\w-]+\.md[^)]*\)/g, '$1')
    .trim()
    .split('\n\n');
  const markdown = blocks.join('\n\n');
  const plain = (text: string) => text.replace(/\*\*(\w+:)\*\*/g, '$1');
  return {
    fullDescription: { text: plain(blocks[0] ?? '') },
    help: { text: plain(markdown), markdown },
  };
}
