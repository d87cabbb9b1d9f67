import { editBetween } from '../../base/edits';
import { locateValue } from '../../formats/json';
import { withValueAt } from '../../formats/json-edits';
import { readMatcherFile } from '../../knowledge/manifest';
import type { Rule } from '../engine/rule';
import { withManifest } from './knowledge-fixes';

export const matcherInvalid: Rule = {
  id: 'matcher-invalid',
  severity: 'error',
  summary: "A route's matcher is absent, unreadable, or has another id.",
  ...withManifest(function* (knowledge) {
    const { routes } = knowledge.manifest;
    for (const route of routes) {
      const { matcherPath, matcherId, task } = route;
      if (!matcherPath?.text.trim() || knowledge.isOutside(matcherPath.text)) continue;
      const file = knowledge.matcherOf(route);
      if (!file) {
        yield { ...matcherPath, message: `This file does not exist, so ${task} never matches.` };
        continue;
      }
      const { raw, problems } = readMatcherFile(file);
      const isFirst =
        routes.find((other) => other.matcherPath?.text === matcherPath.text) === route;
      for (const { span, message } of isFirst ? problems : [])
        yield {
          file,
          span,
          message: `${message}. The route ${task} is skipped until this is fixed.`,
        };
      if (!raw || !matcherId || raw.id === matcherId.text) continue;
      const fixed = () => withValueAt(file.text, ['id'], matcherId.text);
      yield {
        file,
        span: locateValue(file.text, ['id']),
        message: `The route ${task} expects the id ${matcherId.text} here.`,
        related: [{ ...matcherId, message: 'The route' }],
        fixes: () => [
          {
            title: `Change to ${matcherId.text}`,
            safe: raw.id === undefined,
            changes: [file.edit([editBetween(file.text, fixed())])],
          },
        ],
      };
    }
  }),
};
