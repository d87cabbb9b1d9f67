import { groupBy } from '../../core/base/collections';

interface Problems {
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
}

export function renderValidation(parts: readonly Problems[], valid: boolean): string {
  return [
    ...grouped(parts.flatMap(({ errors }) => errors)).map((text) => `error: ${text}`),
    ...grouped(parts.flatMap(({ warnings }) => warnings)).map((text) => `warning: ${text}`),
    valid ? 'Valid.' : 'Not valid.',
  ].join('\n');
}

/** What is said of several files is said once, with their paths below it. */
function grouped(problems: readonly string[]): string[] {
  const parsed = problems.map((whole) => {
    const [, path, message = whole] = /^(\.flow\/\S+): (.*)$/s.exec(whole) ?? [];
    return { whole, path, message };
  });
  return [...groupBy(parsed, ({ message }) => message)].flatMap(([message, all]) =>
    all.length > 1 && all.every(({ path }) => path)
      ? [[message, ...all.map(({ path = '' }) => `  ${path}`)].join('\n')]
      : all.map(({ whole }) => whole),
  );
}
