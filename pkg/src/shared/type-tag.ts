/** Returns the built-in type name of `value`, such as "Blob". Unlike `instanceof`, it works across realms. */
export function getTypeTag(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
