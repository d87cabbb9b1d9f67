import { expect, test } from 'vitest';
import { expectFindings, expectFix } from '../../../test/support/findings';

const SPEC = `
    === GLOSSARY.md
    ## Lamp
    A light for one desk.

    _Avoid_: light fixture, torch, C++ (too loud), 灯具

    _Relates to_: Shade
    ## Torch relay
    An event.
    === specs/fn-1-lamp.md`;

test('each word is marked once, and all its uses can be changed', () => {
  expectFix(
    `${SPEC}
    Torches aside, a torch is a torch. Torch it is; two torchs.
    #                ^^^^^ glossary-avoid`,
    'Change all 4 to "lamp"',
    `
    === specs/fn-1-lamp.md
    Torches aside, a lamp is a lamp. Lamp it is; two lamps.`,
  );
});

test('phrases, symbols and scripts without spaces match', () => {
  expectFindings(`${SPEC}
    A Light  fixture in C++ 是一种灯具吗
    # ^^^^^^^^^^^^^^ glossary-avoid
    #                   ^^^ glossary-avoid
    #                          ^^ glossary-avoid`);
});

test('code, paths, compounds, quotations and longer terms are not uses', () => {
  expectFindings(`${SPEC}
    \`torch\` src/torch torch.ts --torch torch-lit torch() pytorch <!-- torch -->
    The torch relay passes.
    > A torch, she said.`);
});

test('closed specs and tasks are left alone', () => {
  expectFindings(`${SPEC} (done)
    A torch.
    === specs/fn-2-fan.md
    === tasks/fn-2-fan.1.md
    A torch.`);
});

test('the nearest glossary wins', () => {
  const [finding, ...others] = expectFindings(`${SPEC}
    A torch is no bulb.
    #             ^^^^ glossary-avoid
    === .flow/GLOSSARY.md
    ## Lamp
    _Avoid_: bulb`);
  expect([finding?.related?.[0]?.file.path, others]).toEqual(['.flow/GLOSSARY.md', []]);
});

test('a word that the glossary needs to define another term is an everyday word', () => {
  expectFindings(`
    === GLOSSARY.md
    ## Lamp
    A torch for one desk.

    _Avoid_: torch, light
    ## Shade
    It softens the light.
    === specs/fn-1-lamp.md
    The light of a torch.
    #              ^^^^^ glossary-avoid`);
});

test('where many are, only phrases are marked', () => {
  expectFindings(`
    === GLOSSARY.md
    ## Lamp
    _Avoid_: torch, light, bulb, glow, desk fixture
    ## Shade
    It softens the light and the glow of a bulb.
    === specs/fn-1-lamp.md
    A torch is a desk fixture.
    #            ^^^^^^^^^^^^ glossary-avoid`);
});
