import type { Host } from './hook-payload';

// What a host's entries run, as `node -e`. It is the same on every machine, and needs no file that
// could be missing, which some hosts would answer by blocking every tool.
// It stands in double quotes for sh, fish, cmd and PowerShell, so it has none of " $ ` \ % and !.
// Codex trusts a hook by its text: after any change here, everyone must trust it again.

export const NOT_INSTALLED =
  'Specrill is not installed here, so its guard and tools are off. To get them, install the Specrill extension for VS Code or the specrill CLI.';

/**
 * Runs the project's own Specrill, or the one on the PATH, or the launcher, in this process.
 * A wrapper on the PATH, such as pnpm's, costs a second process, so it comes last.
 */
const startOr = (otherwise: string) =>
  [
    'const {argv, env} = process,',
    "bin = (env.PATH || '').split(path.delimiter).map(d => d + '/specrill').filter(fs.existsSync),",
    "cli = [...module.paths.map(d => d + '/specrill/dist/cli.js'),",
    "...bin.map(f => fs.realpathSync(f)).filter(f => f.endsWith('cli.js')),",
    "(env.XDG_DATA_HOME || (env.HOME || os.homedir()) + '/.local/share') + '/specrill/cli.js'].find(fs.existsSync);",
    // While `execArgv` holds -e, commander would read the arguments one place early.
    'if (cli) { process.execArgv = []; argv.splice(1, 0, cli); require(cli) }',
    "else if (bin[0]) process.exitCode = child_process.spawnSync('specrill', argv.slice(1), {stdio: 'inherit', shell: path.sep > '/'}).status;",
    `else { const line = '${NOT_INSTALLED}'; ${otherwise} }`,
  ].join(' ');

export const SERVER = {
  command: 'node',
  args: ['-e', startOr('console.error(line); process.exitCode = 1'), 'mcp'],
};

/** Without Specrill the tool call goes ahead. An empty folder marks a session that has been told. */
export function hookCommand(host: Host): string {
  const [reply, key] =
    host === 'cursor' ? ["{permission: 'allow'}", 'user_message'] : ['{}', 'systemMessage'];
  const mark = "os.tmpdir() + '/specrill-told-' + JSON.parse(fs.readFileSync(0)).session_id";
  const tell = `const reply = ${reply}; try { fs.mkdirSync(${mark}); reply.${key} = line } catch {} console.log(JSON.stringify(reply))`;
  return `node -e "${startOr(tell)}" hook ${host}`;
}

/** Ours, as this release or an earlier one wrote it. */
export const isOurHook = (command: unknown): command is string =>
  typeof command === 'string' && /specrill\/cli\.js.*" hook \w+/.test(command);
