import type { ResolveHook } from "node:module";

/** Gives users' code the derny that runs it, even in a folder with no `node_modules`. Its URL ends in its hash. */
export const resolve: ResolveHook = (specifier, context, next) => {
  const isOurs = /^derny(\/|$)/.test(specifier) && /\?[0-9a-f]{64}$/.test(context.parentURL ?? "");
  return next(specifier, isOurs ? { ...context, parentURL: import.meta.url } : context);
};
