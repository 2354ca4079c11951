// The esbuild options shared by the package and site builds.
import { readFileSync } from "node:fs";
import { type BuildOptions, type OnLoadResult, type OnResolveResult, type Plugin, transform } from "esbuild";
import manifest from "../package.json" with { type: "json" };

interface ModuleOverrides {
  /** Module contents by exact import path. */
  virtualModules?: Record<string, OnLoadResult>;
  /** Resolves any other import path. `undefined` selects esbuild's default resolution. */
  resolveImport?: (path: string) => OnResolveResult | undefined;
}

/** The browser baseline, converted from browserslist's "chrome >= 144" to esbuild's "chrome144". */
export const BROWSER_TARGETS = manifest.browserslist.map((query) => query.replace(" >= ", ""));

/** Imports a stylesheet as its minified text. */
const cssTextPlugin: Plugin = {
  name: "css-text",
  setup(build) {
    build.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const css = readFileSync(path, "utf8");
      const { code } = await transform(css, { loader: "css", minify: true, target: BROWSER_TARGETS });
      return { contents: code, loader: "text" };
    });
  },
};

function createOverridePlugin({ virtualModules = {}, resolveImport }: ModuleOverrides): Plugin {
  return {
    name: "module-overrides",
    setup(build) {
      build.onResolve({ filter: /./ }, ({ path }) =>
        path in virtualModules ? { path, namespace: "virtual" } : resolveImport?.(path),
      );
      build.onLoad({ filter: /./, namespace: "virtual" }, ({ path }) => virtualModules[path]);
    },
  };
}

export function createBundleOptions(overrides: ModuleOverrides) {
  return {
    bundle: true,
    target: BROWSER_TARGETS,
    charset: "utf8",
    logLevel: "warning",
    // Ignore `paths` in tsconfig.json, so that "handoff-check" resolves to the built package.
    tsconfigRaw: {},
    plugins: [createOverridePlugin(overrides), cssTextPlugin],
  } satisfies BuildOptions;
}
