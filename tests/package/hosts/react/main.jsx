import "handoff-check/element";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";

function Example() {
  const [sample, setSample] = useState("honest-handoff");
  const [verdicts, setVerdicts] = useState([]);
  return (
    <>
      <button type="button" onClick={() => setSample("altered-message")}>
        Alter it
      </button>
      <output>{verdicts.join(" ")}</output>
      <handoff-check
        sample={sample}
        onhandoff-report={({ detail }) => setVerdicts((previousVerdicts) => [...previousVerdicts, detail.verdict])}
      />
    </>
  );
}

createRoot(document.getElementById("root")).render(
  <StrictMode>
    <Example />
  </StrictMode>,
);
