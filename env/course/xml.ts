import { SaxesParser } from "saxes";
import { InputError } from "../core/errors.ts";

interface XmlVisitor {
  open(element: string, attributes: Record<string, string>): void;
  close(element: string, parent: string | undefined, text: string): void;
}

const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Visits every element by its local name, without building a tree. */
export function walkXml(bytes: Uint8Array, root: string, visitor: XmlVisitor): void {
  const source = new TextDecoder().decode(bytes);
  const document = source.trimStart();
  const skippedLines = source.slice(0, source.length - document.length).split("\n").length - 1;
  const parser = new SaxesParser();
  const ancestors: string[] = [];
  let text = "";
  const addText = (more: string): void => {
    text += more;
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ name, attributes }) => {
    const element = withoutPrefix(name);
    if (ancestors.length === 0 && element !== root) throw new InputError(`the file holds <${element}>, not <${root}>`);
    ancestors.push(element);
    text = "";
    visitor.open(element, attributes);
  });
  parser.on("closetag", () => {
    visitor.close(ancestors.pop() as string, ancestors.at(-1), text);
    text = "";
  });
  parser.on("error", ({ message }) => {
    throw new InputError(`not valid UTF-8 XML on line ${parser.line + skippedLines}: ${message.replace(/^\S+ /, "")}`);
  });
  parser.write(document);
  if (ancestors.length > 0) {
    throw new InputError(`the file ends early, inside <${ancestors.at(-1)}>; export or download it again`);
  }
  parser.close();
}

/** NaN for an empty value. XML has no thousands separator, so a comma can only be a locale's decimal mark. */
export const xmlNumber = (text = ""): number => (text.trim() ? Number(text.replace(",", ".")) : NaN);

/** A time with no zone is read as UTC, so that the machine's zone cannot change a course. */
export function xmlSeconds(text: string): number {
  const time = text.trim();
  return Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(time) ? time : `${time}Z`) / 1000;
}
