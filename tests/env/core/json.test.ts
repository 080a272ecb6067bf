import { expect, test } from "vitest";
import { parseJson } from "../../../env/core/validate.ts";

test.each([
  ['```json\n{"cp": 265}\n```', "line 1 has a code fence"],
  ['{\n"name": "a // b",\n// my legs\n"cp": 265}', "line 3 has a comment"],
  ['{\r\n"cp": 265,\r\n}', "line 2 has a comma after the last item"],
  ["{“cp”: 265}", "line 1 has a single or curly quotation mark"],
  ['{"a": "x\\\\y",\n"course": "C:\\Users\\me\\race.gpx"}', "line 2 has a lone backslash"],
  ['{"mass": 74,5}', "line 1 has a decimal comma"],
  [" \n", "the file is empty"],
  ['{"name": "Bob\'s #1", "cp": }', "not valid JSON, or not saved as UTF-8"],
])("%j is refused with its cause", (text, cause) => {
  expect(() => parseJson(text)).toThrow(cause);
});
