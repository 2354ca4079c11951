import "handoff-check/element";

export { default } from "vitepress/theme";
