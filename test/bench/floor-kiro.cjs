// The floor of a Kiro project: it reads the files of every spec.
const fs = process.getBuiltinModule('node:fs');

for (const spec of fs.readdirSync('.kiro/specs', { withFileTypes: true })) {
  const folder = `.kiro/specs/${spec.name}`;
  for (const name of spec.isDirectory() ? fs.readdirSync(folder) : [])
    if (/^(?:requirements|bugfix|design|tasks)\.md$/.test(name))
      fs.readFileSync(`${folder}/${name}`, 'utf8');
}
