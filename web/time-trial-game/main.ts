/** One script serves the page and its workers, since a page on disk may not load a second file as a worker. */
import { startPage } from "./start.ts";
import { serveJob } from "./worker.ts";

if (typeof document === "undefined") serveJob();
else startPage();
