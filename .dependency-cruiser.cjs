// The layers of docs/architecture.md. A folder imports only from its own row and the rows above.
const LAYERS = [
  ['base'],
  ['host', 'formats', 'workspace'],
  ['store', 'history', 'config'],
  ['specs'],
  ['dialects'],
  ['session', 'loop-state'],
  ['knowledge', 'trace', 'evidence', 'trackers'],
  ['runs'],
  ['rules'],
  ['pr', 'lenses', 'prime', 'doctor', 'inbox', 'steps', 'search'],
  ['language', 'views', 'overview'],
  ['operations'],
  ['loops'],
];

const folders = (names) => `^core/(?:${names.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from: { path: from }, to });

module.exports = {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) =>
      forbid(`${layer[0]}-imports-upwards`, folders(layer), {
        path: folders(LAYERS.slice(index + 1).flat()),
      }),
    ),
    forbid('dispatch-comes-last', '^core/[^/]+/', { path: '^core/[^/]+\\.ts$' }),
    forbid('core-knows-no-front-end', '^core/', {
      path: '^(?:cli|server|client)/|^vscode$|node_modules/(?:@types/vscode|vscode-|commander|@modelcontextprotocol)',
    }),
    forbid('front-ends-stay-apart', '^(cli|server|client)/', {
      path: '^(?:cli|server|client)/',
      pathNot: '^$1/',
    }),
    forbid('client-takes-only-types-and-messages', '^client/', {
      path: '^core/',
      pathNot: '^core/protocol\\.ts$',
      dependencyTypesNot: ['type-only'],
    }),
    forbid('protocol-takes-only-types', '^core/protocol\\.ts$', {
      // These import nothing: how both ends know a Spec Kit project, and word their advice.
      pathNot: '^core/(?:workspace/spec-kit-text|base/editor-words)\\.ts$',
      dependencyTypesNot: ['type-only'],
    }),
    forbid('only-the-dialect-knows-a-sidecar', '^(?!core/dialects/flow/)', {
      path: '^core/dialects/flow/(?:sidecars|record-plans)\\.ts$',
    }),
    forbid(
      'rules-read-only-the-snapshot',
      '^core/rules/(?!engine/(?:check-saved|check-source|fix-saved|findings-cache|fix-all|validate)\\.ts$)|^core/knowledge/(?:knowledge|citations|manifest|match|names)\\.ts$',
      {
        path: '^(?:node:)?(?:fs|child_process|os|https?|net)(?:/|$)|^core/(?:host|history|session)/|^core/workspace/(?:loose-files|scan)\\.ts$',
        dependencyTypesNot: ['type-only'],
      },
    ),
    // A loop's lease and ledger take the store's lock, and commit nothing.
    // The loops' guard restores files that cannot be read, which no plan can name.
    forbid('only-change-commits', '^(?!core/(?:store|session|loop-state|loops/guard)/)', {
      path: '^core/store/(?:store|journal)\\.ts$',
    }),
    forbid('front-ends-go-through-dispatch', '^(?:cli|server)/', {
      path: [
        folders([
          'operations',
          'loops',
          'store',
          'pr',
          'prime',
          'doctor',
          'evidence/review',
          'trackers/sync',
        ]),
        '^core/(?:session/change|host/replace-file|evidence/gates|lenses/write|overview/write|rules/engine/fix-saved)\\.ts$',
        '^core/runs/(?:guard|change-run|open-run|run-check|hosts/launcher)\\.ts$',
      ],
      pathNot: '^core/operations/contracts\\.ts$',
      dependencyTypesNot: ['type-only'],
    }),
    forbid('source-imports-no-tests', '.', { path: '^test/' }),
    forbid('no-cycles', '.', { circular: true }),
  ],
  options: {
    exclude: '\\.test\\.ts$',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.source.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
