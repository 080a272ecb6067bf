import { InputError } from "./errors.ts";

/**
 * Property descriptors for a view that a policy may read, spread and print, but not change. A write throws an error
 * that names the field, even in code that is not strict.
 *
 * @param owner What a policy calls the view, for that error.
 * @param getters One for each field. They are shared by all views of one kind, so that V8 can inline them.
 */
export function exposeReadOnly<View>(
  owner: string,
  getters: Record<string, (this: View) => unknown>,
): PropertyDescriptorMap {
  const descriptors = Object.entries(getters).map(([field, get]) => {
    const set = (): never => {
      throw new InputError(`it wrote to ${owner}.${field}, which a policy may only read; change a copy`);
    };
    return [field, { get, set, enumerable: true }];
  });
  return Object.fromEntries(descriptors);
}
