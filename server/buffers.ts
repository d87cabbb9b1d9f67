import path from 'node:path';
import { readContent } from '../core/host/files';
import { Snapshot } from '../core/workspace/snapshot';
import { SourceFile } from '../core/workspace/source-file';

interface OpenBuffer {
  readonly file: SourceFile;
  /** Its text when it last agreed with the disk. The protocol does not say which buffers are modified. */
  savedText?: string;
  isDeleted?: boolean;
}

/** One project's open buffers. One whose file is gone counts only while it has unsaved edits. */
export class Buffers {
  private readonly open = new Map<string, OpenBuffer>();

  constructor(private readonly root: string) {}

  /** Opens, changes or, without `text`, closes a buffer. Returns it if it counts. */
  set(name: string, text: string | undefined): SourceFile | undefined {
    const known = this.open.get(name);
    if (text === undefined) return void this.open.delete(name);
    const buffer = { ...known, file: SourceFile.of(name, text) };
    this.open.set(name, buffer);
    if (!known) this.compare(buffer);
    return counts(buffer) ? buffer.file : undefined;
  }

  /** Reads the buffers' files, and tells whether that changes which buffers count. */
  compareWithDisk(): boolean {
    let changed = false;
    for (const buffer of this.open.values()) {
      const counted = counts(buffer);
      this.compare(buffer);
      changed ||= counted !== counts(buffer);
    }
    return changed;
  }

  /** The snapshot with exactly the buffers that count. */
  layOver(snapshot: Snapshot): Snapshot {
    const files = [...this.open.values()].filter(counts).map(({ file }) => file);
    const { layout, saved, buffers } = snapshot;
    return files.length === buffers.size && files.every((file) => buffers.has(file.path))
      ? snapshot
      : new Snapshot(layout, saved, new Map(files.map((file) => [file.path, file])));
  }

  private compare(buffer: OpenBuffer): void {
    const { text, problem } = readContent(path.resolve(this.root, buffer.file.path));
    buffer.isDeleted = problem?.kind === 'missing';
    // An editor gives a file with mixed line endings one kind.
    if (!problem && text.replaceAll('\r', '') === buffer.file.text.replaceAll('\r', ''))
      buffer.savedText = buffer.file.text;
  }
}

const counts = ({ file, savedText, isDeleted }: OpenBuffer) =>
  !isDeleted || file.text !== savedText;
