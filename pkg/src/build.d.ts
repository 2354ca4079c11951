// Modules that the build supplies (scripts/build-package.ts), declared here so that the source type-checks without a build.

/** Each sample that the command writes, as a module that is loaded on demand. */
declare module "build:samples" {
  const samples: Record<string, () => Promise<{ default: { name: string; base64: string; isArchive: boolean }[] }>>;
  export default samples;
}

declare module "*.css" {
  const text: string;
  export default text;
}
