/** Of a run's file and its claims. Apart from the schema, so that the hook need not load zod. */
export const RUN_VERSION = 2;
