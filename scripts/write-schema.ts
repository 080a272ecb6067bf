import { fileURLToPath } from "node:url";
import { prettyJson, writeWhole } from "../experiments/files.ts";
import { specJsonSchema } from "../experiments/json-schema.ts";

writeWhole(fileURLToPath(new URL("../spec.schema.json", import.meta.url)), prettyJson(specJsonSchema()));
