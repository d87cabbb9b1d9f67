import { expect, test } from 'vitest';
import { followLine } from './follow-line';

// One letter for each line. The line to follow is the capital.
test.for([
  ['abXc', 'nnabXc', 4],
  ['abXc', 'Xc', 0],
  ['abXc', 'abXcnn', 2],
  ['Xabcd', 'abcdX', 4],
  ['abXc', 'nab^c', 3],
  ['abXc', 'nabc', 3],
  ['abX', 'ab', 1],
  ['axbXc', 'nnaxbxc', 5],
  ['abXc', 'xnabxc', 4],
] as const)('from %s to %s it is on line %i', ([before, after, line]) => {
  const text = (letters: string, joint: string) => letters.toLowerCase().split('').join(joint);
  for (const joint of ['\n', '\r\n', '\n  '])
    expect(followLine(text(before, '\n'), text(after, joint), before.indexOf('X'))).toBe(line);
});
