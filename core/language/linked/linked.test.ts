import { describe, expect, test } from 'vitest';
import { projectOf } from '../../../test/support/findings';
import { FORMATS, KIRO, OPENSPEC, SPEC_KIT } from '../../../test/support/formats';
import { slice } from '../../base/text';
import { NO_HISTORY } from '../../specs/freeze/history';
import type { Place } from '../../workspace/source-file';
import { actionLensesOf } from '../action-lenses';
import { hintsOf, lensesOf } from '../annotations';
import { complete } from '../completion';
import { renderHover } from '../hover';
import { referencesIn, searchReferences } from '../references';
import { documentSymbols } from '../symbols';
import { findDefinition, findReference } from '../targets';

const described = ({ file, span }: Place) =>
  `${file.path.split('/').slice(-2).join('/')}:${file.lines.positionAt(span.start).line + 1} ${slice(file.text, span)}`;

describe.each(['\n', '\r\n'])('with %j line endings', (ending) => {
  const project = projectOf(
    [...FORMATS].map(([path, text]) => [path, text.replaceAll('\n', ending)]),
  );

  /** The caret is at the `‸` of `around`. */
  function at(path: string, around = '‸') {
    const file = project.snapshot.file(path);
    const start = file?.text.indexOf(around.replace('‸', '')) ?? -1;
    if (!file || start < 0) throw new Error(`${path} lacks ${around}`);
    return { project, history: NO_HISTORY, file, offset: start + around.indexOf('‸') };
  }

  function named(path: string, around: string) {
    const reference = findReference(at(path, around));
    if (!reference) throw new Error(`Nothing is named at ${around}`);
    return reference;
  }

  test.each([
    [KIRO.tasks, '1.1-‸1.3', 'login/requirements.md:7 3', '**1.3** · 1 of 3 tasks done · Sign in'],
    [KIRO.tasks, '‸1.1-', 'login/requirements.md:5 1', String.raw`\<b\>right`],
    [KIRO.tasks, ': ‸1_', 'login/requirements.md:1 1', '- **1.2**: WHEN it is wrong'],
    [KIRO.tasks, '‸3. Lock', 'login/tasks.md:5 3', '- **1.3**: WHEN it is wrong thrice'],
    [KIRO.design, '1.‸2', 'login/requirements.md:6 2', '- 2 (todo): Test it'],
    [SPEC_KIT.tasks, 'U‸S1', '001-cart/spec.md:1 1', 'Fill it\n\nA shopper adds things.'],
    [SPEC_KIT.tasks, 'after ‸T001', '001-cart/tasks.md:1 T001', '- **US1**: Fill it'],
    ['specs/002-pay/spec.md', '001/‸FR', '001-cart/spec.md:7 FR-001', 'Adds an item.'],
    [OPENSPEC.delta, 'Ses‸sion', 'auth/spec.md:3 Session expiry', '+ It SHALL end after an hour.'],
    [OPENSPEC.main, 'Ses‸sion', 'auth/spec.md:3 Session expiry', 'modified by shorter'],
  ])('in %s, %j leads to %s', (path, around, place, words) => {
    const reference = named(path, around);
    const definition = findDefinition(reference.targets[0]);
    expect(definition && described(definition)).toBe(place);
    const hover = renderHover(reference, { history: NO_HISTORY, commits: [] });
    expect(hover.replaceAll('\\.', '.')).toContain(words);
    expect(hover).not.toMatch(/frozen|unplanned/i);
  });

  test.each([
    [
      KIRO.requirements,
      '‸2. WHEN',
      ['login/design.md:1 1.2', 'login/tasks.md:2 1.3', 'login/tasks.md:4 1'],
    ],
    [SPEC_KIT.spec, '‸FR-001', ['001-cart/tasks.md:1 FR-001', '002-pay/spec.md:1 FR-001']],
    [SPEC_KIT.spec, 'Story ‸1', ['001-cart/tasks.md:1 US1']],
    [OPENSPEC.main, '‸Session', ['auth/spec.md:3 Session expiry']],
  ])('in %s, the references to %j', (path, around, places) => {
    const [target] = named(path, around).targets;
    expect([...searchReferences(project, target)].flat().map(described).sort()).toEqual(places);
  });

  test('highlights stay in the file', () => {
    const [target] = named(SPEC_KIT.tasks, '‸T001').targets;
    expect(referencesIn(project, at(SPEC_KIT.tasks).file, target)).toHaveLength(2);
  });

  test.each([
    [KIRO.tasks, '1.3, ‸_', ['1.1', '1.2', '1']],
    [KIRO.design, 'Requirements 1.‸2', ['1.1', '1.2', '1.3']],
    [KIRO.tasks, 'see R‸1', undefined],
    [KIRO.tasks, 'fn-‸1', undefined],
    [SPEC_KIT.tasks, 'per FR-‸', ['FR-001', 'FR-002']],
    [SPEC_KIT.tasks, '[‸]', ['US1']],
    [SPEC_KIT.tasks, '- [‸ ]', undefined],
    [SPEC_KIT.spec, '**FR-‸002', undefined],
    [OPENSPEC.delta, 'Requirement: Se‸ssion', ['Session expiry']],
    [OPENSPEC.main, 'Requirement: Se‸ssion', undefined],
  ])('in %s, %j is completed with %j', (path, around, labels) => {
    expect(complete(at(path, around), true)?.suggestions.map(({ label }) => label)).toEqual(labels);
  });

  test('hints, lenses and symbols', () => {
    expect(hintsOf(at(KIRO.requirements)).map(({ label }) => label)).toEqual(['1.1', '1.2', '1.3']);
    expect(hintsOf(at(SPEC_KIT.spec))).toEqual([]);
    expect(lensesOf(at(SPEC_KIT.spec)).map(({ title }) => title)).toEqual([
      '1 of 1 task done · T001',
      '1 of 1 task done · ○ claimed · T001',
    ]);
    expect(documentSymbols(at(SPEC_KIT.spec)).map(({ kind }) => kind)).toEqual([
      'group',
      'criterion',
      'criterion',
      'question',
    ]);
    expect(documentSymbols(at(OPENSPEC.delta))[0]?.name).toContain('auth/Session expiry');
    expect([...FORMATS.keys()].flatMap((path) => actionLensesOf(at(path)))).toEqual([]);
  });
});
