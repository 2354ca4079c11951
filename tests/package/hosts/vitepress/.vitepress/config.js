export default {
  base: "/docs/",
  vue: { template: { compilerOptions: { isCustomElement: (tag) => tag === "handoff-check" } } },
  vite: { optimizeDeps: { exclude: ["handoff-check"] } },
};
