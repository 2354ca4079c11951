// Prints seeded pairs of lines: JSON in a random serialization, then its canonical form according to JSON.stringify.
let randomState = 0x8785;
function getRandomInteger(upperBound) {
  randomState ^= randomState << 13;
  randomState ^= randomState >>> 17;
  randomState ^= randomState << 5;
  return (randomState >>> 0) % upperBound;
}
const pickRandom = (choices) => choices[getRandomInteger(choices.length)];
const generateArray = (maxLength, generateItem) =>
  Array.from({ length: getRandomInteger(maxLength + 1) }, generateItem);
const generateDigits = (maxLength) =>
  `${getRandomInteger(10)}${generateArray(maxLength, () => getRandomInteger(10)).join("")}`;

function generateNumber() {
  const randomDouble = new Float64Array(
    new Uint32Array([getRandomInteger(2 ** 32), getRandomInteger(2 ** 32)]).buffer,
  )[0];
  const integerPart = generateDigits(22).replace(/^0+(?=.)/, "");
  const numberText = pickRandom([
    randomDouble.toExponential(getRandomInteger(21)),
    String(randomDouble),
    `${pickRandom(["", "-"])}${integerPart}`,
    `${integerPart}.${generateDigits(25)}${pickRandom(["", `e${getRandomInteger(30)}`, `E-${getRandomInteger(330)}`, `e+${getRandomInteger(9)}`])}`,
    pickRandom(["-0", "0.0", "1e21", "1e-7", "0.000001", "5e-324", "9007199254740993", "999999999999999900000"]),
  ]);
  return Number.isFinite(Number(numberText)) ? numberText : "0";
}

// Each is [first code point, count]. UTF-16 order differs from code point order across the last three.
const CODE_POINT_RANGES = [
  [0, 0x23],
  [0x2f, 2],
  [0x5b, 0x26],
  [0x2027, 3],
  [0xd7fe, 2],
  [0xe000, 0x2000],
  [0x10000, 0x100000],
];
const generateCharacter = () =>
  pickRandom(
    CODE_POINT_RANGES.map(([firstCodePoint, count]) => String.fromCodePoint(firstCodePoint + getRandomInteger(count))),
  );
const escapeCodeUnits = (text) =>
  text.replace(/./gs, (codeUnit) => `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, "0")}`);
const serializeString = (text) =>
  `"${[...text].map((character) => pickRandom([escapeCodeUnits(character), JSON.stringify(character).slice(1, -1)])).join("")}"`;
const generateWhitespace = () => pickRandom(["", " ", "\t "]);

function generateValue(depth) {
  const generateKeys = () => [...new Set(generateArray(7, () => generateArray(2, generateCharacter).join("")))];
  const scalarGenerators = [
    generateNumber,
    generateNumber,
    () => serializeString(generateArray(20, generateCharacter).join("")),
    () => pickRandom(["true", "false", "null"]),
  ];
  const containerGenerators = [
    () => `[${generateArray(4, () => generateValue(depth - 1)).join()}${generateWhitespace()}]`,
    () =>
      `{${generateKeys().map((name) => `${generateWhitespace()}${serializeString(name)}${generateWhitespace()}:${generateValue(depth - 1)}`)}}`,
  ];
  return (
    generateWhitespace() +
    pickRandom(depth > 0 ? [...scalarGenerators, ...containerGenerators, ...containerGenerators] : scalarGenerators)() +
    generateWhitespace()
  );
}

function canonicalize(value) {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalize)}]`;
  const sortedKeys = Object.keys(value).sort();
  return `{${sortedKeys.map((name) => `${JSON.stringify(name)}:${canonicalize(value[name])}`)}}`;
}

const jsonTexts = Array.from({ length: 4000 }, () => generateValue(3));
console.log(jsonTexts.map((text) => `${text}\n${canonicalize(JSON.parse(text))}`).join("\n"));
