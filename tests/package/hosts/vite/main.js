import { check } from "handoff-check";
import "handoff-check/element";

document.querySelector("input").onchange = async ({ target }) => {
  document.querySelector("output").textContent = (await check(target.files)).verdict;
};
