/** A project's folder, with as many of its parents as tell it from the others. */
export function projectName(root: string, roots: readonly string[]): string {
  const end = (folder: string, depth: number) => folder.split(/[\\/]/).slice(-depth).join('/');
  const others = roots.filter((other) => other !== root);
  for (let depth = 1; depth < root.length; depth++)
    if (others.every((other) => end(other, depth) !== end(root, depth))) return end(root, depth);
  return root;
}
