import type { Row, Subject } from '../core/views/row';

type Field = Exclude<keyof Subject, 'root'>;

export type SubjectWith<Name extends Field> = Subject & Required<Pick<Subject, Name>>;
export type SpecSubject = SubjectWith<'spec'>;
export type TaskSubject = SubjectWith<'spec' | 'task'>;

export const hasFields = <Name extends Field>(
  subject: Subject | undefined,
  ...names: [Name, ...Name[]]
): subject is SubjectWith<Name> => names.every((name) => subject?.[name] !== undefined);

/** The subject of a row from a list whose rows all have these fields. */
export function subjectOfRow<Name extends Field>(
  { subject, label }: Row,
  ...names: [Name, ...Name[]]
): SubjectWith<Name> {
  if (hasFields(subject, ...names)) return subject;
  throw new Error(`"${label}" has no ${names.join(' or ')}.`);
}
