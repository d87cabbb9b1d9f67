import path from 'node:path';
import type { Health } from '../core/protocol';

/** Tasks, tabs and tests name a project as the views do. */
export class ProjectNames {
  constructor(private readonly projects: Health['projects'] = []) {}

  /** Nothing where there is no other project to tell it from. */
  of(root: string): string | undefined {
    if (this.projects.every((project) => project.root === root)) return undefined;
    return this.projects.find((project) => project.root === root)?.name ?? path.basename(root);
  }

  /** For something that each project has one of. */
  label(thing: string, root: string): string {
    const name = this.of(root);
    return name ? `${thing} (${name})` : thing;
  }
}
