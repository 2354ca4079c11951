// Type-checked against the packed JSX declarations.
import "handoff-check/jsx";

export const card = (
  <handoff-check
    scenario="handoff"
    switches="alter"
    view="card"
    part="ceiling"
    className="example"
    ref={(element) => console.log(element?.report?.verdict)}
    onhandoff-report={({ detail }) => detail.findings[0]?.code}
    onhandoff-error={({ detail }) => detail.code}
  />
);

// @ts-expect-error `view` is a union of string literals.
export const invalidView = <handoff-check view="tile" />;
// @ts-expect-error There is no such attribute.
export const invalidAttribute = <handoff-check smaple="honest-handoff" />;
