import { findSpan, spanAt } from '../../base/text';
import type { Criteria } from '../../specs/criteria/criteria';
import type { Group } from '../../specs/criteria/criterion';
import type { Link } from '../../specs/project';
import type { TaskEntry } from '../../specs/task-entry';
import type { SourceFile } from '../../workspace/source-file';
import { FolderSpec, type FolderDialect } from '../folders/folder-spec';
import { citedIdsOf, type CitedId } from './citations';
import { requirementsOf, titleOf } from './requirements';
import { findSlot } from './slot';
import { entriesOf } from './tasks';

/** Kiro's and cc-sdd's `.kiro/specs/`. */
export const kiro: FolderDialect = {
  format: 'kiro',
  name: 'Kiro',
  firstFile: 'requirements.md',
  features: ['numbers', 'standalone', 'coverage', 'positions'],
  findSlot,
  homeOf(path) {
    const [, folder, name] = /^(\.kiro\/specs\/([^/]+))\/[^/]+$/.exec(path) ?? [];
    return folder && name ? { folder, name } : undefined;
  },
  openSpec: (project, home) => new KiroSpec(project, home),
};

class KiroSpec extends FolderSpec {
  readonly body: SourceFile | undefined = this.file('requirements.md') ?? this.file('bugfix.md');

  override get title(): string {
    return titleOf(this.body) ?? this.id;
  }

  get criteria(): Criteria {
    return requirementsOf(this.body).criteria;
  }

  override get groups(): readonly Group[] {
    return requirementsOf(this.body).groups;
  }

  get entries(): readonly TaskEntry[] {
    return entriesOf(this.file('tasks.md'));
  }

  get links(): readonly Link[] {
    return this.derive(readLinks);
  }
}

function readLinks(spec: KiroSpec): Link[] {
  const tasks = spec.tasks.map((task) => ({ ...task.entry.span, task }));
  const list = spec.file('tasks.md');
  return [list, spec.file('design.md')].flatMap((file) => {
    if (!file) return [];
    const links = new Map<CitedId | undefined, Link>();
    for (const cited of citedIdsOf(file)) {
      const task = file === list ? findSpan(tasks, cited.span.start)?.task : undefined;
      links.set(cited, {
        ...withoutPart(spec, cited),
        file,
        spec,
        task,
        from: links.get(cited.from),
      });
    }
    return [...links.values()];
  });
}

/** `2.3.1` is a part of criterion 2.3, and cites it. */
function withoutPart(spec: KiroSpec, cited: CitedId): CitedId {
  const { id, span } = cited;
  const whole = /^\d+\.\d+(?=\.)/.exec(id)?.[0];
  return whole && span.end - span.start === id.length && spec.criteria.byId.has(whole)
    ? { ...cited, id: whole, span: spanAt(span.start, whole.length) }
    : cited;
}
