import { expect, test } from 'vitest';
import { cloneBundle, describeCorpus, FLOW_BUNDLES } from '../support/corpus';
import { isThorough } from '../support/isolate';
import { remarkReading, scannerReading } from '../support/markdown-oracle';
import { readBothWays } from '../support/skimming';

describeCorpus('the scanner agrees with remark, and a skim with the scanner', () => {
  test.for([...FLOW_BUNDLES, 'flow2spec'])(
    `on ${isThorough ? 'every' : 'every tenth'} Markdown file of %s`,
    { timeout: 600_000 },
    (name) => {
      const repo = cloneBundle(name);
      const files = repo.git('ls-files', '-z', '*.md').split('\0').filter(Boolean);
      expect(files.length).toBeGreaterThan(15);
      for (const file of files.filter((_, index) => isThorough || index % 10 === 0)) {
        const text = repo.read(file).replace(/^\uFEFF/, '');
        expect.soft(scannerReading(text), file).toEqual(remarkReading(text));
        const { skimmed, whole } = readBothWays(text);
        expect.soft(skimmed, file).toBe(whole);
      }
    },
  );
});
