import { uncheckedNames } from '../deltas/unknown-names';
import { headOf } from '../engine/files';
import type { Rule } from '../engine/rule';

export const layoutUnknown: Rule = {
  id: 'layout-unknown',
  severity: 'info',
  summary: 'No criterion of a spec can be read, so its citations are not checked.',
  needs: 'nothing',
  inClosedSpecs: true,
  *check({ spec, body }) {
    yield* uncheckedNames(spec);
    if (!spec.supports('numbers') || spec.criteria.all.length > 0) return;
    // Until it has tasks, the criteria may just not be written yet.
    if (body && spec.tasks.length > 0)
      yield {
        file: body,
        span: headOf(body),
        message: `No criterion can be read here, so the citations of ${spec.id} are not checked. Number the criteria as ${spec.dialect.name} does.`,
      };
    const cited = spec.links.find((link) => link.task && !link.isLoose && link.spec === spec);
    if (cited && !spec.body)
      yield {
        file: cited.file,
        span: cited.span,
        message: `${spec.id} has no file of requirements, so its citations are not checked. Add one beside this file.`,
      };
  },
};
