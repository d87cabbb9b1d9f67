import { describe, expect, test } from 'vitest';
import { baseFields } from '../../core/dialects/flow/tracker-link';
import { projectionOf } from '../../core/trackers/sync/units';
import { SIDECAR, SPEC } from '../support/lamp';
import { GITHUB } from './github';
import { JIRA_CLOUD, JIRA_DATA_CENTER, shownInJira } from './jira';
import { LAMP, Mirror, VENDORS } from './mirror';

/** As if the last sync had been another version's, which sent `body`. */
function rebase(mirror: Mirror, body: string): void {
  mirror.card.body = mirror.board.vendor.rewrite(body).trimEnd();
  const { tracker, ...rest } = mirror.sidecar;
  const base = baseFields(mirror.spec, mirror.card.body, '2026-01-01T00:00:00Z');
  mirror.repo.write(SIDECAR, JSON.stringify({ ...rest, tracker: { ...tracker, ...base } }));
}

describe.for(VENDORS)('$name', (vendor) => {
  test('a criterion that is edited in the checklist keeps its R-ID, whichever side is kept', async () => {
    const mirror = await Mirror.linked(vendor);
    expect(mirror.card.body.replaceAll('\\', '')).toMatch(
      /^[-*] \[ \] Lamp turns on\. \[user\] \[R1\]\s+[-*] \[ \] Lamp dims\. \[R2\]/m,
    );
    const { spec } = mirror;
    mirror.editIssue('Lamp dims.', 'Lamp dims slowly.');
    expect([(await mirror.sync()).ok, mirror.spec]).toEqual([
      true,
      spec.replace('dims.', 'dims slowly.'),
    ]);
    for (const [side, from, kept] of [
      ['tracker', 'slowly', 'gently'],
      ['flow', 'gently', 'fast'],
    ] as const) {
      mirror.editIssue(from, side === 'tracker' ? kept : 'never');
      mirror.repo.edit(SPEC, `dims ${from}`, 'dims fast');
      expect([(await mirror.sync()).ok, (await mirror.sync(side)).ok]).toEqual([false, true]);
      expect(mirror.spec).toContain(
        `- **R1:** Lamp turns on. [user]\n- **R2:** Lamp dims ${kept}.\n`,
      );
    }
  });

  test('a base in plain Markdown, as the first release stored it, raises no conflict', async () => {
    const mirror = await Mirror.linked(vendor);
    rebase(mirror, projectionOf(mirror.spec));
    const [before, { spec }] = [mirror.state, mirror];
    expect([(await mirror.sync()).message, mirror.state]).toEqual([`${LAMP}: up to date.`, before]);
    mirror.editIssue('Lamp dims.', 'Lamp dims slowly.');
    mirror.repo.edit(SPEC, 'needs light', 'needs warm light');
    expect([(await mirror.sync()).ok, mirror.spec]).toEqual([
      true,
      spec.replace('dims.', 'dims slowly.').replace('needs', 'needs warm'),
    ]);
    expect(mirror.card.body).toMatch(/warm[^]*slowly\. \\?\[R2/);
  });
});

test("flowctl's issue is linked, or merged against its base, with no criterion twice", async () => {
  const body =
    '# Lamp\n\n## Goal\nA room needs light.\n\n## Acceptance Criteria\n- [ ] Lamp turns on. [user] [R1]\n- [x] Lamp dims. [R2]';
  const mirror = await Mirror.of(GITHUB);
  mirror.repo.edit(SPEC, '## Goal', '## Goal <!-- Source: 60% [user] / 40% [inferred] -->');
  const { spec } = mirror;
  mirror.board.add({ body });
  expect((await mirror.run('tracker.link', { spec: LAMP, issue: '#1' })).ok).toBe(true);
  expect([mirror.spec, mirror.card.body]).toEqual([spec, body]);
  expect(mirror.sidecar.tracker.mergeBaseTracker).toBe(body);
  mirror.editIssue('turns on.', 'turns on at dusk.');
  mirror.repo.edit(SPEC, 'needs light', 'needs shade');
  await mirror.sync('tracker');
  expect(mirror.spec).toBe(spec.replace('on.', 'on at dusk.').replace('light', 'shade'));
  expect(mirror.card.body).toMatch(/shade[^]*- \[x\] Lamp dims\. \[R2\]/);
});

test.for([JIRA_CLOUD, JIRA_DATA_CENTER])(
  '$name shows headings, lists and code, and an edit there changes nothing else',
  async (vendor) => {
    const mirror = await Mirror.of(vendor);
    const goal =
      'A __room__ needs `light_on`, --now :) <br>\n\n7. See [the plan](docs/a.md "Plan").\n8. Wire it.\n\n~~~ts\non();\n~~~';
    mirror.repo.edit(SPEC, 'A room needs light.', goal);
    const { spec } = mirror;
    await mirror.sync();
    expect(shownInJira(mirror.card.body)).toMatch(
      /^doc\(heading\("Lamp"\), heading\("Goal"\), paragraph\("A ", strong\("room"\), " needs ", code\("light_on"\), ", --now :\) <br>"\), orderedList\(.*codeBlock\("on\(\);"\).*bulletList\(listItem\(paragraph\("\[ \] Lamp turns on\. \[user\] \[R1\]"/,
    );
    mirror.editIssue('Lamp', 'Lamp');
    expect([(await mirror.sync()).ok, mirror.spec]).toEqual([true, spec]);
    mirror.editIssue('needs', 'badly needs');
    mirror.editIssue('on();', 'on(1);');
    mirror.card.body += '\n\nh2. Risks\n\n* A *hot* {{bulb}}, see [this|https://example.test].';
    await mirror.sync();
    expect(mirror.spec).toBe(
      `${spec.replace('needs', 'badly needs').replace('on()', 'on(1)')}\n## Risks\n\n- A **hot** \`bulb\`, see [this](https://example.test).\n`,
    );
    const settled = mirror.state;
    await mirror.sync();
    expect(mirror.state).toEqual(settled);
  },
);

test("Jira's own issue becomes a spec in Markdown, and our comments there are no one else's", async () => {
  const mirror = await Mirror.linked(JIRA_CLOUD);
  mirror.board.add({ title: 'Night', body: 'h1. Night mode\n\nh2. Steps\n# Dim _all_\n## Lamps' });
  await mirror.run('tracker.pull', { spec: 'WOR-2' });
  expect(mirror.repo.read('.flow/specs/wor-2-night.md')).toMatch(
    /^# Night mode\n+## Steps\n+1\. Dim \*all\*\n {3}1\. Lamps\n$/,
  );
  const { id } = await mirror.run('question.ask', { spec: LAMP, text: 'Which `bulb_id` [a]?' });
  expect(shownInJira(mirror.card.comments[0]?.body ?? '')).toContain('code("bulb_id"), " [a]?"');
  await mirror.run('question.answer', { spec: LAMP, id, answer: 'Use `small`.' });
  const { spec } = mirror;
  await mirror.sync();
  expect([mirror.card.comments.length, mirror.spec]).toEqual([2, spec]);
});
