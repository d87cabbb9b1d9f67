// Loaded before the CLI. It kills the process just after a rename, once the file `KILL_AFTER` exists.
const fs = process.getBuiltinModule('node:fs');

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (fs.existsSync(process.env.KILL_AFTER)) process.kill(process.pid, 'SIGKILL');
};
