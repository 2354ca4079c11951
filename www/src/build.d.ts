// Modules that the build supplies (scripts/build-site.ts), declared here so that the source type-checks without a build.

declare module "handoff-check/lab.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "handoff-check/verifier.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "handoff-check/worker.js" {
  const text: string;
  export default text;
}
