import anyAscii from 'any-ascii';

// The entry of dist/transliterate.js, which keeps half a megabyte of tables out of the other
// bundles. Reach it only through `import()`.

/** Chinese has no spaces, so each character becomes a word. */
export const transliterateLetters = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{Script=Han}/gu, ' $& ')
    .replace(/[\p{L}\p{M}\p{N}]+/gu, (word) => anyAscii(word));

/** "rocket" for 🚀. */
export const nameSymbols = (text: string): string =>
  text.replace(/\p{So}/gu, (symbol) => ` ${anyAscii(symbol)} `);
