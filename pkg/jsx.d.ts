// Declares `<handoff-check>` for React's JSX. It is outside pkg/src, which is type-checked without React's types.
import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { HandoffCheckAttributes, HandoffCheckElement } from "./element.js";

interface HandoffCheckProps
  extends DetailedHTMLProps<HTMLAttributes<HandoffCheckElement>, HandoffCheckElement>,
    HandoffCheckAttributes {
  "onhandoff-report"?: ((event: GlobalEventHandlersEventMap["handoff-report"]) => void) | undefined;
  "onhandoff-error"?: ((event: GlobalEventHandlersEventMap["handoff-error"]) => void) | undefined;
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "handoff-check": HandoffCheckProps;
    }
  }
}
