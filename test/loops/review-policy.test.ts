import { expect, test } from 'vitest';
import { Crew, LAMP, READY_LAMP } from './crew';

const planned = (review: string) => `${READY_LAMP}
    === tasks/${LAMP}.1.json
    {"id": "${LAMP}.1", "spec": "${LAMP}", "status": "todo", "review": "${review}"}
    === tasks/${LAMP}.1.md
    ---
    satisfies: [R1, R2]
    ---
    # Build it
    ## Description
    Write the file.
    ## Acceptance
    - [ ] It is there.
    ## Done summary
    TBD
    ## Evidence`;

test.for(['work', 'ralph'])(
  '%s reviews a task that names a reviewer, though the project has none',
  async (loop) => {
    const crew = await Crew.of(planned('critic'), { review: { backend: 'none' } });
    const { output } = await crew.run(loop === 'work' ? [loop, LAMP] : [loop]);
    expect(
      crew.calls.map(({ step }) => step),
      output,
    ).toEqual(['work', 'review']);
  },
);

test.for(['work', 'ralph'])(
  '%s skips the review of a task whose reviewer is none',
  async (loop) => {
    const crew = await Crew.of(planned('none'));
    const { output } = await crew.run(loop === 'work' ? [loop, LAMP] : [loop]);
    const { receipts } = crew.repo.must('receipts') as { receipts: { type: string }[] };
    expect(new Set(receipts.map(({ type }) => type)), output).toEqual(
      new Set(['completion_review']),
    );
  },
);
