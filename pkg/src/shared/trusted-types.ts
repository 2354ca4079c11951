// The package's Trusted Types policy, which lets it start the worker and display reports under a host that enforces them.

const POLICY_NAME = "handoff-check";

/** A real policy returns objects, but TypeScript's DOM library types every sink as a string. */
interface Policy {
  createHTML(html: string): string;
  createScriptURL(url: string): string;
}

declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy };

let policy: Policy | undefined;

/** Returns the policy. It sanitizes nothing, so its arguments must be constants or the output of the renderer. */
export function getTrustedTypesPolicy(): Policy {
  if (policy) return policy;
  policy = { createHTML: (html) => html, createScriptURL: (url) => url };
  try {
    policy = trustedTypes.createPolicy(POLICY_NAME, policy);
  } catch {
    // The browser has no Trusted Types, or the host disallows `POLICY_NAME`. Sinks then receive strings.
  }
  return policy;
}

/** Prepares `html` for a sink. It must come from the wasm module's renderer, which escapes all text from evidence. */
export function trustHtml(html: string): string {
  return getTrustedTypesPolicy().createHTML(html);
}
