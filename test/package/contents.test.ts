import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import JSZip from 'jszip';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { LAMP } from '../support/lamp';
import { PACKAGE, Repo } from '../support/repo';
import { packExtension, vsce } from '../support/vsix';

const packed = () => vsce('ls', '--no-dependencies').trim().split('\n');

test('the package holds every file that the manifest names, and no source or node_modules', () => {
  const named = [
    ...JSON.stringify(manifest).matchAll(/"(?:\.\/)?((?:dist|media|schemas|syntaxes)\/[^"]+)"/g),
  ].map(([, file]) => file);
  const files = packed();
  expect(files).toEqual(
    expect.arrayContaining([...named, 'dist/server.js', 'docs/rules/rid-gap.md', 'LICENSE']),
  );
  expect(files.filter((file) => /node_modules|\.ts$|\.map$|^examples/.test(file))).toEqual([]);
});

test("the extension's page has its pictures at the origin's address, without the origin's token", async () => {
  const file = new Repo().path('specrill.vsix');
  const origin = new Repo();
  origin.git('init', '-q');
  origin.git('remote', 'add', 'origin', 'https://me:secret@github.com/example/specrill.git');
  packExtension(file, { ...process.env, GIT_DIR: origin.path('.git') });
  const archive = await JSZip.loadAsync(fs.readFileSync(file));
  const page = (await archive.file('extension/readme.md')?.async('string')) ?? '';
  const raw = 'https://raw.githubusercontent.com/example/specrill/HEAD/';
  expect([...page.matchAll(/!\[.*\]\((.*)\)/g)].map(([, url]) => url)).toEqual(
    ['broken-link', 'proof', 'overview'].map((name) => `${raw}docs/images/${name}.png`),
  );
  expect(page).toContain('(https://github.com/example/specrill/tree/HEAD/docs/tutorial.md)');
  expect(page).not.toContain('secret');
});

test('the packed CLI runs with no node_modules near it', () => {
  const unpacked = new Repo();
  for (const file of packed()) unpacked.write(file, fs.readFileSync(path.join(PACKAGE, file)));
  const { root: cwd } = Repo.of(LAMP);
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [unpacked.path(manifest.bin.specrill), ...args], {
      cwd,
      encoding: 'utf8',
    }).stdout;
  expect(run('check')).toContain('No findings in 1 spec and 2 tasks.');
  expect(run('lens', 'spec', 'fn-1')).toContain('Wrote .flow/artifacts/fn-1-lamp/spec.html');
  expect(run('lens', 'project')).toContain('Wrote .flow/artifacts/project.html');
});

test("only the bundles of the pages and of Jira's markup hold remark or dagre", () => {
  const holders = packed().filter(
    (file) =>
      /^dist\/(?!page-)/.test(file) &&
      /ranksep|micromark/.test(fs.readFileSync(path.join(PACKAGE, file), 'utf8')),
  );
  expect(holders.sort()).toEqual(['dist/lenses.js', 'dist/overview.js', 'dist/wiki.js']);
});

test("Atlassian's library comes without the client of its feature flags", () => {
  expect(fs.readFileSync(path.join(PACKAGE, 'dist/wiki.js'), 'utf8')).not.toMatch(
    /statsig|api\.atlassian\.com|\bfetch\(/i,
  );
});

test('the tables for transliteration are in one bundle, with their licence', () => {
  const read = (file: string) => fs.readFileSync(path.join(PACKAGE, file), 'utf8');
  const holders = packed().filter(
    (file) => file.startsWith('dist/') && read(file).includes(':rocket:'),
  );
  expect(holders).toEqual(['dist/transliterate.js']);
  expect(read('dist/transliterate.js')).toContain('ISC License');
});

test('npm start prints the planted mistakes, and opens the example where there is a "code"', () => {
  const bin = new Repo().write('code', '#!/bin/sh\necho "code got $*"\n');
  fs.chmodSync(bin.path('code'), 0o755);
  const start = (...folders: string[]) =>
    spawnSync(process.execPath, ['scripts/start.mjs'], {
      cwd: PACKAGE,
      encoding: 'utf8',
      env: { ...process.env, PATH: [...folders, process.env.PATH].join(path.delimiter) },
    });

  const { status, stdout } = start(bin.root);
  expect(status).toBe(0);
  expect(stdout).toMatch(/R1 {2}passing[^]*R2 {2}claimed[^]*R3 {2}failing/);
  expect(stdout).toContain('2 errors, 2 warnings and 1 note in 2 specs and 3 tasks.');
  expect(stdout).toContain(
    `code got --new-window --extensionDevelopmentPath=${PACKAGE} ${PACKAGE}/examples/tool-library`,
  );
  expect(start()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('put "code" on your PATH') as string,
  });
});
