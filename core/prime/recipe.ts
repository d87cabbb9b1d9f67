/** A command, with what its output must hold, or the reason why there is none to run. */
export type Recipe =
  | { readonly words: readonly string[]; readonly expect?: RegExp; readonly skip?: undefined }
  | { readonly skip: string; readonly words?: undefined };

/** An absent one means that the project claims no such thing. */
export type Recipes = Partial<Record<'build' | 'tests' | 'serve' | 'help', Recipe>>;
