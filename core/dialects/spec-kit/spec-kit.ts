import type { Criteria } from '../../specs/criteria/criteria';
import type { Group } from '../../specs/criteria/criterion';
import type { Link, Project } from '../../specs/project';
import type { Question } from '../../specs/questions/questions';
import type { TaskEntry } from '../../specs/task-entry';
import type { SourceFile } from '../../workspace/source-file';
import { SPEC_KIT_HOME } from '../../workspace/spec-folders';
import { isSpecKitText } from '../../workspace/spec-kit-text';
import { FolderSpec, type FolderDialect } from '../folders/folder-spec';
import { headingsOf } from '../folders/prose';
import { clarificationsOf } from './clarifications';
import { criteriaOf, storiesOf } from './definitions';
import { readLinks } from './links';
import { findSlot } from './slot';
import { entriesOf } from './tasks';

/** Spec Kit's `specs/<number>-<name>/`. Its tasks need not cite requirements, so it has no coverage. */
export const specKit: FolderDialect = {
  format: 'spec-kit',
  name: 'Spec Kit',
  tick: 'X',
  features: ['numbers', 'fixed-numbers'],
  findSlot,
  homeOf(path) {
    const [, folder, name] = /^(specs\/(\d[^/]*))\/[^/]+$/.exec(path) ?? [];
    return folder && name ? { folder, name } : undefined;
  },
  openSpec: (project, home) => new SpecKitSpec(project, home),
};

class SpecKitSpec extends FolderSpec {
  readonly body: SourceFile | undefined = this.file('spec.md');

  override get exists(): boolean {
    return this.body !== undefined && this.project.derive(usesSpecKit);
  }

  override get title(): string {
    const [first] = this.body ? headingsOf(this.body) : [];
    const title = first?.level === 1 ? first.title : '';
    return title.replace(/^(?:Feature Specification|機能仕様書?)\s*[:：]\s*/i, '') || this.id;
  }

  get criteria(): Criteria {
    return criteriaOf(this.body);
  }

  override get groups(): readonly Group[] {
    return storiesOf(this.body);
  }

  override get questions(): readonly Question[] {
    return this.exists ? clarificationsOf(this.body) : [];
  }

  get entries(): readonly TaskEntry[] {
    return this.exists ? entriesOf(this.file('tasks.md')) : [];
  }

  get links(): readonly Link[] {
    return this.exists ? this.derive(readLinks) : [];
  }
}

const usesSpecKit = ({ snapshot }: Project): boolean =>
  snapshot.listing.paths.some(
    (path) =>
      /^specs\/[^/]+\/spec\.md$/i.test(path) && isSpecKitText(snapshot.file(path)?.text ?? ''),
  ) || snapshot.otherFiles.exists(SPEC_KIT_HOME);
