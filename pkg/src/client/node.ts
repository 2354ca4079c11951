// A separate module, so that the package's public declarations do not depend on @types/node.

/** Defined only in Node. Built-in modules are resolved at run time, so that bundlers see no `node:` import. */
export const getBuiltinModule: NodeJS.Process["getBuiltinModule"] | undefined = globalThis.process?.getBuiltinModule;
