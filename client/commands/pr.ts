import { loadPr } from '../pr-preview';
import type { Previews } from '../previews';
import type { Commands } from './register';

export const prCommands = (previews: Previews): Commands => ({
  async previewPr(invocation) {
    const { root, spec } = await invocation.spec();
    await invocation.saveFirst(root, (each) => each.spec === spec);
    // So that a refusal opens no tab.
    await loadPr(invocation.server, { root, spec });
    previews.show({ kind: 'pr', root, spec });
  },
});
